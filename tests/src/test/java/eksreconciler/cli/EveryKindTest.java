package eksreconciler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.permissions.Audit;
import eksreconciler.run.Ports;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.run.state.Slot;
import eksreconciler.run.trigger.TriggerTask;
import eksreconciler.runner.Checkout;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Event;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.read.SpecReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Takes each kind of resource through every feature. For a new kind, its failure lists all that is still missing. */
class EveryKindTest {
    private static final String ROLE = Arns.role("team");

    private static final Map<ResourceKind, String> EXAMPLES = Map.of(
            ResourceKind.NODEGROUP,
            "nodegroups: [{name: example}]",
            ResourceKind.ADDON,
            "addons: [{name: kube-proxy}]",
            ResourceKind.ACCESS,
            "accessEntries: [{principalArn: '" + ROLE + "'}]",
            ResourceKind.PODIDENTITY,
            "podIdentityAssociations: [{namespace: data, serviceAccount: example, roleArn: '" + ROLE + "'}]");

    private final CliHarness cli = new CliHarness();

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CLUSTER")
    void nothingIsMissing(ResourceKind kind) throws IOException {
        assertThat(missing(kind, EXAMPLES.getOrDefault(kind, ""))).isEmpty();
    }

    @Test
    void aKindThatDoesNothingIsMissingEverythingThatItsExampleWouldShow() throws IOException {
        assertThat(missing(ResourceKind.ADDON, "")).hasSize(8);
    }

    private List<String> missing(ResourceKind kind, String example) throws IOException {
        cli.simulator.account().addRole(ROLE);
        Audit audit = new Audit(cli.stack);
        List<Event> events = new ArrayList<>();
        cli.simulator.onEvent(events::add);
        String spec = CliHarness.HEAD + example;
        Map<String, Boolean> has = new LinkedHashMap<>();

        has.put("an example in EveryKindTest.EXAMPLES", !example.isEmpty());
        has.put(
                "its key in Spec and spec.schema.json, and a Kind in Wiring.planner",
                hasStep(cli.runOn(spec, "plan --json").json(), kind, StepView.State.PLANNED));
        boolean created = hasStep(cli.runOn(spec, "apply --yes --json").json(), kind, StepView.State.SUCCEEDED);
        has.put("its calls in Call, its KindAdapter and its support in the simulator", created);
        has.put("its permissions in template.yaml", created && audit.denied().isEmpty());
        has.put(
                "its Apply state in the workflow",
                kind == ResourceKind.ACCESS
                        || kind == ResourceKind.PODIDENTITY
                        || Files.readString(Checkout.root().resolve("statemachine/reconcile.asl.json"))
                                .contains('"' + kind.name() + '"'));
        has.put("its CloudTrail fields in EksEvents", actors(events).stream().anyMatch(id -> id.is(kind)));
        has.put(
                "its declaration in the Exporter",
                SpecReader.read(cli.run("export prod").out()).spec().orElseThrow().declared().stream()
                        .anyMatch(SpecReader.read(spec).spec().orElseThrow().declared().stream()
                                .filter(id -> id.is(kind))
                                .toList()::contains));
        has.put(
                "its Terraform address in Import",
                cli.run("forget prod --yes").out().contains("import {"));
        has.put(
                "its list in FindingLocator",
                cli.runOn(spec, "plan --json").json().findings().stream()
                        .anyMatch(finding ->
                                finding.resource() != null && finding.resource().is(kind) && finding.line() != null));
        has.values().removeIf(Boolean::booleanValue);
        return List.copyOf(has.keySet());
    }

    private static boolean hasStep(Result result, ResourceKind kind, StepView.State state) {
        return result.steps().stream().anyMatch(step -> step.resource().is(kind) && step.state() == state);
    }

    /** The resources that the events name, when they come from someone else. */
    private Set<ResourceId> actors(List<Event> events) {
        Ports ports = cli.stack.ports(CliHarness.ALICE);
        for (Event event : List.copyOf(events)) {
            new TriggerTask(ports)
                    .run(Map.of(
                            "id",
                            event.toJson().toString().replace(ports.settings().applyRole(), "someone-else")));
        }
        return ports.open("prod").get(Slot.CLUSTER).orElseThrow().actors().keySet();
    }
}
