package eksreconciler.plan;

import static eksreconciler.plan.ScriptedSituation.step;
import static eksreconciler.plan.Situation.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.Taint;

/** A step as it is stored, and as a later run recognises it. */
class IntentTest {
    private final ScriptedSituation eks = new ScriptedSituation();

    @Test
    void aStoredRequestComesBackWholeButForItsToken() {
        CreateNodegroupRequest request = CreateNodegroupRequest.builder()
                .nodegroupName("a")
                .subnets(List.of())
                .labels(Map.of("a", "b"))
                .scalingConfig(sizes -> sizes.minSize(0))
                .taints(Taint.builder().key("k").effect("NEWER_THAN_THE_SDK").build())
                .build();
        JsonNode stored =
                SdkJson.write(request.toBuilder().clientRequestToken("token").build());

        assertThat(SdkJson.read(stored, CreateNodegroupRequest.builder()).build())
                .isEqualTo(request);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # change                      | EKS shows                   | the change shows | the intent is shown
            t=1>2                         | t=2                         | true             | true
            t=1>2                         | t=3                         | false            | false
            t=1>                          | u=1                         | true             | true
            scalingConfig.desiredSize=1>2 | scalingConfig.desiredSize=3 | true             | true
            scalingConfig.desiredSize=1>2 | scalingConfig.desiredSize=1 | false            | true
            """)
    void aReadConfirmsAChangeThoughAnAutoscalerMovesOn(String change, String fields, boolean shows, boolean confirmed) {
        Live group = eks.ours("nodegroup/a", "ACTIVE " + fields);
        Intent intent = Intent.of(step("configure nodegroup/a " + change), eks.world());

        assertThat(Change.allShowIn(intent.changes(), group.fields())).isEqualTo(shows);
        assertThat(intent.shownBy(group)).isEqualTo(confirmed);
    }

    @ParameterizedTest
    @CsvSource({"roll, 2", "create, 1"})
    void aResendKeepsItsTokenAndItsAge(String action, int patientHours) {
        eks.ours("nodegroup/a", "ACTIVE");
        Operation first = eks.operation(step(action + " nodegroup/a"));
        Operation again = first.sending(NOW)
                .refused(new Operation.Refusal(500, new Problem("Oops", "", List.of())))
                .knowing(Set.of("old"))
                .markedSlow()
                .rearmed(first.intent(), first.origin())
                .joinedBy("next");
        Instant limit = NOW.plus(Duration.ofHours(patientHours));

        assertThat(again)
                .extracting(Operation::token, Operation::sends, Operation::progress, Operation::slow, Operation::known)
                .containsExactly("token", 2, Operation.Progress.UNSENT, true, Set.of("old"));
        assertThat(again.origin().round()).isEqualTo("next");
        assertThat(again.overdue(limit)).isFalse();
        assertThat(again.overdue(limit.plusSeconds(1))).isTrue();
    }

    @Test
    void whatTakesSomethingAwayOrMovesTheClusterNeedsAFullRead() {
        assertThat(Stream.of(Action.values()).filter(Action::needsFullRead))
                .containsExactlyInAnyOrder(
                        Action.DELETE,
                        Action.RETIRE,
                        Action.DISASSOCIATE,
                        Action.AUTHENTICATE,
                        Action.UPGRADE,
                        Action.REFRESH);
    }

    @Test
    void onlyClustersGroupsAndAddonsAnswerWithAnUpdate() {
        assertThat(Stream.of(Call.values()).filter(Call::startsUpdate))
                .containsExactlyInAnyOrder(
                        Call.UpdateClusterConfig,
                        Call.UpdateClusterVersion,
                        Call.UpdateNodegroupConfig,
                        Call.UpdateNodegroupVersion,
                        Call.UpdateAddon);
    }
}
