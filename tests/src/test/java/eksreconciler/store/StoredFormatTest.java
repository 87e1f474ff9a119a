package eksreconciler.store;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Installation;
import eksreconciler.plan.Intent;
import eksreconciler.run.Flow;
import eksreconciler.run.Settings;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Table;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.runner.Functions;
import eksreconciler.scenario.Scenario;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** Every release must carry on from what each format stored. If this fails, change the code and leave the fixture. */
@ParameterizedClass
@ValueSource(ints = {1, 2})
class StoredFormatTest extends Scenario {
    private final Fixture fixture;

    /** The ids that EKS gave then, and those that it gives now. */
    private final Map<String, String> ids = new HashMap<>();

    StoredFormatTest(int format) {
        fixture = Fixture.read(format);
    }

    @Test
    void everyItemOpensWhole() {
        assertThat(fixture.table()).anyMatch(item -> item.get("body").has("B")).anyMatch(item -> item.has("expires"));
        Stream.concat(fixture.table().stream(), fixture.samples().stream())
                .map(Fixture::decode)
                .forEach(put -> assertThat(leaves(Json.write(Fixture.open(put))))
                        .as(put.key())
                        .containsAll(leaves(put.item().body())));
    }

    @Test
    void everyPayloadOpensWhole() {
        assertThat(fixture.payloads())
                .isNotEmpty()
                .allSatisfy(payload -> assertThat(leaves(Json.write(Fixture.open(payload))))
                        .containsAll(leaves(payload.toString()).stream()
                                // The workflow adds these, and the handler reads them itself.
                                .filter(leaf -> !leaf.matches("/(retries|state/answers)=.*"))
                                .toList()));
    }

    @Test
    void aRunCarriesOnAndRepeatsNothing() {
        restore();
        assertThat(finding(status(), "PAUSED").message()).contains("An incident");

        Result resumed = act("resume");

        assertThat(resumed.outcome()).as(resumed.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(landed(UpdateNodegroupConfigRequest.class))
                .extracting(UpdateNodegroupConfigRequest::nodegroupName)
                .containsExactlyInAnyOrder("refused", "unsent");
        assertThat(landed(UpdateNodegroupVersionRequest.class)).isEmpty();
        assertThat(landed(CreateNodegroupRequest.class)).isEmpty();
        assertThat(group("workers").launchTemplate().version()).isEqualTo("2");
        assertThat(group("in-doubt").labels()).containsEntry("step", "two");
        assertThat(eks.truth().nodegroup(CLUSTER, "kafka"))
                .as("the group that was approved for retiring")
                .isEmpty();
        assertThat(resource(resumed, "nodegroup/kafka").physicalName()).startsWith("kafka-");
    }

    @Test
    void anExecutionUnderWayCallsTheNewCodeWithItsOldPayloads() {
        restore();
        Ledger ledger = stack.ports(Arns.DEFAULT_CALLER).open(CLUSTER);
        ledger.remove(Slot.PAUSE);
        ledger.commit();
        JsonNode send =
                lastPayload(payload -> payload.at("/send/resource").asText().equals("nodegroup/unsent"));

        assertThat(stack.functions.invoke(Functions.Name.APPLY, send.toString()).error())
                .isNull();
        Functions.Reply plan = stack.functions.invoke(
                Functions.Name.RECONCILE,
                lastPayload(payload -> payload.path("task").asText().equals("Plan"))
                        .toString());

        assertThat(landed(UpdateNodegroupConfigRequest.class))
                .extracting(UpdateNodegroupConfigRequest::clientRequestToken)
                .containsExactly(send.at("/send/token").asText());
        assertThat(plan.error()).isNull();
        assertThat(Json.read(plan.payload(), Flow.class).next()).isIn(Flow.Next.WAIT, Flow.Next.APPLY);
    }

    @Test
    void aTableRestoredUnderAnotherNameStillOwnsItsResources() {
        restore();
        Settings old = stack.settings();
        stack.configure(new Settings(
                new Installation("restored", List.of("*"), List.of("*")),
                old.retry(),
                old.handOverEvents(),
                old.sweep(),
                old.applyRole()));
        act("resume");

        Result result = reconcile();

        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(landed(CreateNodegroupRequest.class)).isEmpty();
    }

    @Test
    void aNewerFormatIsRefusedByNameAndNothingIsWritten() {
        stack.table.commit(List.of(Fixture.decode(Json.read("""
                {"pk": {"S": "prod"}, "sk": {"S": "state#spec"}, "format": {"N": "%d"}, "other": {"S": "layout"}}""".formatted(Ledger.FORMAT + 1), JsonNode.class))));

        assertThat(List.of(reject("nodegroups: [{name: a}]"), status(), reconcile(), act("forget")))
                .allSatisfy(result -> assertThat(finding(result, "NEWER_FORMAT").message())
                        .contains("state#spec", "has format " + (Ledger.FORMAT + 1), "Use the release that wrote it"));
        assertThat(stack.table.commits()).isOne();
    }

    /** Puts EKS and the table back as they were, with none of the engine's decisions involved. */
    private void restore() {
        Fixture.arrange(eks);
        Eks earlier = stack.ports(Arns.DEFAULT_CALLER).eks();
        for (Fixture.Write write : fixture.writes()) {
            pass(Duration.between(stack.scheduler.instant(), write.at()));
            Eks.Answer answer =
                    earlier.send(Json.read(renamed(Json.write(write.intent())), Intent.class), write.token());
            assertThat(answer).isInstanceOf(Eks.Accepted.class);
            if (write.reference() != null) {
                ids.put(Arns.lastSegment(write.reference()), Arns.lastSegment(((Eks.Accepted) answer).reference()));
            }
        }
        for (JsonNode json : fixture.table()) {
            Table.Put put = Fixture.decode(json);
            Table.Item item = put.item();
            stack.table.commit(List.of(new Table.Put(
                    put.partition(),
                    new Table.Item(item.key(), item.format(), item.revision(), renamed(item.body()), item.expires()),
                    null)));
        }
    }

    private String renamed(String text) {
        return ids.isEmpty()
                ? text
                : Pattern.compile(String.join("|", ids.keySet())).matcher(text).replaceAll(id -> ids.get(id.group()));
    }

    private JsonNode lastPayload(Predicate<JsonNode> which) {
        return fixture.payloads().stream()
                .filter(which)
                .reduce((first, second) -> second)
                .orElseThrow();
    }

    /** Each value with its path. Positions in lists are left out, as a set has no order. */
    private static List<String> leaves(String json) {
        return leaves("", Json.read(json, JsonNode.class)).toList();
    }

    private static Stream<String> leaves(String path, JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream().flatMap(field -> leaves(path + "/" + field.getKey(), field.getValue()));
        }
        return node.isArray() ? node.valueStream().flatMap(item -> leaves(path, item)) : Stream.of(path + "=" + node);
    }
}
