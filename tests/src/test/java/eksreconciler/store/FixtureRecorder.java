package eksreconciler.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Action;
import eksreconciler.plan.Intent;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Table;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Slot;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Simulator;
import eksreconciler.simulator.Target;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/**
 * Records the {@link Fixture} of the newest format. A build never does: once a format is released, a fixture that no longer opens means that
 * the code must change. It must be asked for twice, or running this package's tests would overwrite the fixture.
 *
 * <pre>mvn -Dquick -pl tests -am test -Dtest=FixtureRecorder -Drecord=format-2 -Dsurefire.failIfNoSpecifiedTests=false</pre>
 */
class FixtureRecorder {
    private static final String SPEC = """
            cluster: prod
            version: "1.32"
            authenticationMode: API_AND_CONFIG_MAP
            logging: [api]
            accessEntries:
              - principalArn: arn:aws:iam::000000000000:role/admin
                type: STANDARD
                username: admin
                kubernetesGroups: [ops]
                tags: {team: ops}
                accessPolicies: [{policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy", accessScope: {type: namespace, namespaces: [data]}}]
            podIdentityAssociations:
              - {namespace: data, serviceAccount: loader, roleArn: "arn:aws:iam::000000000000:role/admin", targetRoleArn: "arn:aws:iam::111122223333:role/data", disableSessionTags: true, tags: {team: data}}
            nodegroupDefaults:
              nodeRole: arn:aws:iam::000000000000:role/nodes
              subnets: [subnet-0a1b2c3d, subnet-0e4f5a6b]
            nodegroups:
              - {name: workers, launchTemplate: {name: workers, version: "%1$d"}, scalingConfig: {minSize: 1, maxSize: 9, desiredSize: 3}, updateConfig: {maxUnavailable: 2}}
              - {name: kafka, instanceTypes: [%2$s], amiType: AL2023_x86_64_STANDARD, capacityType: SPOT, diskSize: 50, version: "1.32", releaseVersion: latest, rollAfter: [refused]}
              - {name: in-doubt, labels: {step: %3$s}, taints: [{key: batch, value: "yes", effect: NO_SCHEDULE}], tags: {team: data}}
              - {name: refused, labels: {step: %3$s}, nodeRepairConfig: {enabled: true}, warmPoolConfig: {enabled: false}, manageDesiredSize: true, scalingConfig: {minSize: 1, maxSize: 3, desiredSize: 2}}
              - {name: unsent, labels: {step: %3$s}, remoteAccess: {ec2SshKey: ops, sourceSecurityGroups: [sg-0a1b2c3d]}, onCreate: {privateNetworking: true, nodeRole: "arn:aws:iam::000000000000:role/nodes", amiType: AL2023_x86_64_STANDARD, diskSize: 30, instanceTypes: [m6i.large], remoteAccess: {ec2SshKey: ops}, scalingConfig: {minSize: 1, maxSize: 2}}}
            addons:
              - {name: eks-pod-identity-agent}
              - {name: vpc-cni, podIdentityAssociations: [{serviceAccount: aws-node, roleArn: "arn:aws:iam::000000000000:role/admin"}]}
              - {name: kube-proxy, preserve: false, serviceAccountRoleArn: null}
              - {name: coredns, version: default, resolveConflicts: OVERWRITE, namespaceConfig: {namespace: kube-system}, preserve: true, tags: {team: ops}, configurationValues: {corefile: "%4$s"}}
            policy: {drift: repair, maxParallelRolls: 3, autoRetries: 1, autoPatch: true, rollWindow: {days: [Mon, Tue], start: "00:00", hours: 24, timezone: Europe/Berlin}}
            approve: ["delete:nodegroup/spent@3f9a1c"]
            """;
    private static final String EDIT = """
            {"source": "aws.eks", "detail": {"eventName": "UpdateNodegroupConfig", "userIdentity": {"arn": "arn:aws:iam::000000000000:user/ops"},
             "requestParameters": {"name": "prod", "nodegroupName": "unsent"}}}""";

    private final Stack stack = new Stack(1);
    private final Simulator eks = stack.simulator;
    private final List<Table.Put> puts = new ArrayList<>();
    private final Set<String> payloads = new LinkedHashSet<>();
    private final List<Fixture.Write> writes = new ArrayList<>();
    private final Set<String> interrupted = new HashSet<>();
    private final FieldCoverage fill = new FieldCoverage();
    private boolean interrupting;
    private boolean crashing;
    private boolean snsDown;
    private int lagging;

    @Test
    @EnabledIfSystemProperty(named = "record", matches = "format-2")
    void record() throws IOException {
        play().write();
        System.out.println("Fields that the fixture leaves empty: " + fill.unfilled());
    }

    /** Every item that {@link #play} has stored. */
    List<Table.Put> puts() {
        return puts;
    }

    Fixture play() {
        eks.seedCluster("prod", "1.32", AuthenticationMode.API_AND_CONFIG_MAP);
        Fixture.arrange(eks);
        stack.table.onCommit(all -> all.stream()
                .filter(Table.Put.class::isInstance)
                .map(Table.Put.class::cast)
                .forEach(puts::add));
        stack.functions.intercept(this::around);

        history();
        int earlier = payloads.size();
        interruptARun();
        List<Fixture.Write> accepted = List.copyOf(writes);
        List<JsonNode> inputs =
                payloads.stream().map(text -> Json.read(text, JsonNode.class)).toList();

        List<JsonNode> table = new ArrayList<>();
        stack.table
                .items()
                .forEach((partition, items) -> items.forEach(item -> table.add(Fixture.encode(partition, item))));
        table.forEach(item -> fill.add(Fixture.open(Fixture.decode(item))));
        aftermath();
        List<JsonNode> samples = puts.stream()
                .filter(put -> fill.add(Fixture.open(new Table.Put(put.partition(), put.item(), null))))
                .map(put -> Fixture.encode(put.partition(), put.item()))
                .toList();
        List<JsonNode> kept = IntStream.range(0, inputs.size())
                .filter(i -> fill.add(Fixture.open(inputs.get(i))) || i >= earlier)
                .mapToObj(inputs::get)
                .toList();
        assertThat(table)
                .extracting(item -> item.at("/sk/S").asText())
                .containsAll(Fixture.fixedSlots()
                        .filter(slot -> !slot.equals(Slot.LOOKING))
                        .map(Slot::key)
                        .toList());

        return new Fixture(table, samples, kept, accepted);
    }

    /** A create, a repair, a successor, and a roll that is slow and fails. */
    private void history() {
        eks.disturb(Disturbance.THROTTLED, "CreateAddon", 1);
        apply(Outcome.CONVERGED, SPEC.formatted(1, "m6i.large", "one", "."));
        eks.setup()
                .updateNodegroupConfig(request -> request.clusterName("prod")
                        .nodegroupName("unsent")
                        .labels(labels -> labels.removeLabels("step")));
        stack.queue.send(EDIT);
        stack.sweep();
        eks.failRolls("prod", "workers", "PodEvictionFailure", 1);
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofHours(4));
        apply(Outcome.FAILED, SPEC.formatted(2, "r6i.large", "one", "."), "replace:nodegroup/kafka");
        stack.scheduler.runFor(Duration.ofHours(1));
        eks.failRolls("prod", "workers", "PodEvictionFailure", 1);
        stack.sweep();
        // Rolls that failed are left out, as they changed nothing that EKS shows.
        writes.removeIf(write -> write.intent().action() == Action.ROLL);
    }

    /** Leaves one operation started, one in doubt, one refused and one unsent, with a requeue flag and a pause. */
    private void interruptARun() {
        interrupting = true;
        Execution run = start(Map.of(
                "spec",
                SPEC.formatted(2, "r6i.large", "two", "# large ".repeat(5_000)),
                "approve",
                List.of("retire:nodegroup/kafka"),
                "source",
                "3f9a1c"));
        stack.until(
                () -> interrupted.containsAll(List.of("workers", "in-doubt", "refused", "unsent")) || !run.running());
        assertThat(run.running()).as(run.cause()).isTrue();
        stack.functions.invoke(Functions.Name.TRIGGER, Json.write(Map.of("message", EDIT)));
        stack.functions.invoke(
                Functions.Name.RECONCILE,
                Json.write(Map.of(
                        "task",
                        "Accept",
                        "execution",
                        "pause",
                        "state",
                        Map.of("cluster", "prod", "action", "pause", "reason", "An incident"))));
    }

    /** For the samples alone: a stop, a crash, a retry, a confirmation that lags, a deletion and forgetting. */
    private void aftermath() {
        interrupting = false;
        stack.workflow.all().forEach(Execution::stop);
        stack.sweep();
        lagging = 2;
        eks.degradeNodegroup("prod", "refused", "AsgInstanceLaunchFailures");
        eks.failAddon("prod", "coredns", "ClusterUnreachable", 1);
        stack.await(start(Map.of("cluster", "prod", "action", "resume")));
        Execution doomed = start(Map.of("spec", SPEC.formatted(2, "r6i.large", "three", ".")));
        crashing = true;
        stack.until(() -> !doomed.running());
        crashing = false;
        stack.sweep();
        upgradeWhileSnsIsDown();
        stack.await(start(Map.of("cluster", "prod", "action", "forget")));
    }

    /** Also a foreign update, a failed create, a delete that waits for it, and a target role that is cleared. */
    private void upgradeWhileSnsIsDown() {
        snsDown = true;
        eks.clearFaults();
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofMinutes(5));
        eks.startForeignUpdate(Target.ofNodegroup("prod", "workers"), Duration.ofHours(3));
        String upgraded = SPEC.formatted(2, "r6i.large", "three", ".")
                .replace("\"1.32\"", "\"1.33\"")
                .replace("\"arn:aws:iam::111122223333:role/data\"", "null")
                .replace("kube-proxy,", "kube-proxy, version: default,")
                .replace("vpc-cni,", "vpc-cni, version: default,")
                .replace("agent}", "agent, version: default}");
        apply(Outcome.CONVERGED, upgraded);
        eks.failNodegroupCreates("prod", "renamed", "NodeCreationFailure", 1);
        apply(Outcome.FAILED, upgraded.replace("name: unsent", "name: renamed"), "delete:nodegroup/unsent");
        snsDown = false;
    }

    private void apply(Outcome expected, String spec, String... approve) {
        Result result = stack.await(start(Map.of("spec", spec, "approve", List.of(approve), "source", "0b5e77")));
        assertThat(result.outcome()).as(result.text()).isEqualTo(expected);
    }

    /** Under a name that no execution of a test will have. */
    private Execution start(Map<String, ?> input) {
        String name = "prod-apply-" + stack.workflow.all().size();
        stack.workflow.start(name, Json.write(input));
        return stack.workflow.find(name).orElseThrow();
    }

    private @Nullable Object around(Functions.Site site, Supplier<@Nullable Object> call) {
        if (snsDown && site.port() == Notifier.class) {
            throw new IllegalStateException("SNS is down");
        }
        JsonNode payload = Json.read(site.payload(), JsonNode.class);
        if (payload.has("send") || payload.path("state").has("next")) {
            payloads.add(site.payload());
        }
        String victim = interrupting ? payload.at("/send/resource").asText().replace("nodegroup/", "") : "";
        interrupted.add(victim);
        if (victim.equals("unsent")
                || (crashing && payload.path("task").asText().equals("Plan"))) {
            throw new Functions.Killed();
        }
        if (site.method().equals("describe")
                && lagging > 0
                && site.arguments().get(1).toString().endsWith("/unsent")
                && payload.at("/state/wokeAt").isTextual()) {
            lagging--;
            return Optional.empty();
        }
        if (site.port() != Eks.class || !site.method().equals("send")) {
            return call.get();
        }
        if (victim.equals("refused")) {
            eks.disturb(Disturbance.THROTTLED, "UpdateNodegroupConfig", 1);
        }
        Object answer = call.get();
        if (answer instanceof Eks.Accepted accepted) {
            writes.add(new Fixture.Write(
                    stack.scheduler.instant(),
                    (Intent) site.arguments().get(0),
                    (String) site.arguments().get(1),
                    accepted.reference()));
        }
        if (victim.equals("in-doubt")) {
            throw new Functions.Killed();
        }
        return answer;
    }
}
