package eksreconciler.run.notify;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Action;
import eksreconciler.plan.Run;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NotificationTextTest {
    private static final ResourceId GROUP = ResourceId.parse("nodegroup/a");
    private static final Result RESULT = Result.of(Outcome.CONVERGED, "prod", "Done.", List.of());
    private static final Run RUN = new Run("run", false, "ada", null, Instant.EPOCH);
    private static final StepView BARE = step(List.of(), null);

    private record Message(String subject, String text, JsonNode json) {}

    @Test
    void itSaysWhatChangedWhoAskedAndWhereToLookNext() {
        StepView repair = step(List.of(new StepView.FieldChange("tags.team", "web", "data")), "alice");

        Message message = sent(new Notification(
                "drift repaired",
                RESULT,
                new Run("run", false, "ada", "4f2a", Instant.EPOCH),
                List.of(),
                List.of(repair, BARE)));

        assertThat(message.subject()).isEqualTo("eks-reconciler: prod drift repaired");
        assertThat(message.text()).isEqualTo("""
                prod: Done.

                succeeded: tag nodegroup/a, last changed by alice (tags.team: web -> data)
                succeeded: tag nodegroup/a

                Asked by: ada (4f2a)
                Next: eksr history prod""");
    }

    @Test
    void manyStepsAreCounted() {
        assertThat(sent(new Notification("slow", RESULT, RUN, List.of(), Collections.nCopies(20, BARE)))
                        .text())
                .doesNotContain("more");
        assertThat(sent(new Notification("slow", RESULT, RUN, List.of(), Collections.nCopies(23, BARE)))
                        .text())
                .contains("... and 3 more steps");
    }

    @Test
    void aResultThatEscapingWouldMakeTooLargeLosesItsLists() {
        List<Finding> findings = List.of(Finding.error("BAD", GROUP, "\"".repeat(49_000), ""));
        Result result = Result.of(Outcome.FAILED, "prod", "", findings);
        List<Finding> shown = IntStream.range(0, 3)
                .mapToObj(i -> Finding.error("BAD" + i, GROUP, "\"".repeat(3000), "\"".repeat(1000)))
                .toList();

        JsonNode fits = sent(new Notification("failed", result, RUN, List.of(), List.of()))
                .json();
        JsonNode cut =
                sent(new Notification("failed", result, RUN, shown, List.of())).json();

        assertThat(fits.path("findings")).hasSize(1);
        assertThat(cut.path("findings")).isEmpty();
        assertThat(cut.path("truncated").asBoolean()).isTrue();
    }

    private static StepView step(List<StepView.FieldChange> changes, String changedBy) {
        return new StepView(GROUP, null, Action.TAG, changes, false, null, StepView.State.SUCCEEDED, null, changedBy);
    }

    private static Message sent(Notification notification) {
        List<Message> sent = new ArrayList<>();
        notification.send(
                (subject, text, json) -> sent.add(new Message(subject, text, Json.read(json, JsonNode.class))), "prod");
        return sent.get(0);
    }
}
