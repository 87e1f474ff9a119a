package eksreconciler.run.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.Run;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.Text;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * One notification. Its text shows only what it is about, and its JSON the run's whole result.
 *
 * @param event the change of state, such as "failed"
 */
record Notification(String event, Result result, Run run, List<Finding> findings, List<StepView> steps) {
    private static final int MOST_STEPS = 20;
    /** SNS takes 256 KiB, for the text and the JSON together, once both are escaped. */
    private static final int MOST_BYTES = 240_000;

    /** Smaller, so that several fit into the one item in which they wait. */
    private static final int MOST_BYTES_DELAYED = 60_000;

    /** A notification as it is published. */
    record Message(String subject, String text, String json) {
        void send(Notifier notifier) {
            notifier.tell(subject, text, json);
        }
    }

    void send(Notifier notifier, String cluster) {
        message(cluster).send(notifier);
    }

    Message message(String cluster) {
        return message(cluster, text(cluster), MOST_BYTES);
    }

    /** It says when it was due, as the cluster may have moved on by the time that it arrives. */
    Message delayed(String cluster, Instant due) {
        String note = "Delayed: SNS did not take this message at " + due.truncatedTo(ChronoUnit.SECONDS) + ".";
        return message(cluster, note + "\n\n" + text(cluster), MOST_BYTES_DELAYED);
    }

    private Message message(String cluster, String text, int mostBytes) {
        ObjectNode json = Json.MAPPER.valueToTree(result.fitted());
        json.put("event", event).put("by", run.by()).put("text", text);
        if (Json.write(List.of(text, json.toString())).getBytes(StandardCharsets.UTF_8).length > mostBytes) {
            List.of("steps", "findings", "resources").forEach(json::putArray);
            json.put("truncated", true);
        }
        return new Message("eks-reconciler: " + Text.cut(cluster, 60) + " " + event, text, json.toString());
    }

    private String text(String cluster) {
        // Under an outcome that is not bad, a result's text shows warnings as well as errors.
        List<String> paragraphs = new ArrayList<>(List.of(
                Result.of(Outcome.WAITING, cluster, result.summary(), findings).text()));
        if (!steps.isEmpty()) {
            paragraphs.add(
                    steps.stream().limit(MOST_STEPS).map(Notification::line).collect(Collectors.joining("\n"))
                            + (steps.size() > MOST_STEPS
                                    ? "\n... and " + Text.count(steps.size() - MOST_STEPS, "more step")
                                    : ""));
        }
        paragraphs.add("Asked by: " + Text.plain(run.by() + (run.source() == null ? "" : " (" + run.source() + ")"))
                + "\nNext: eksr " + (findings.isEmpty() ? "history " : "status ") + cluster);
        return String.join("\n\n", paragraphs);
    }

    private static String line(StepView step) {
        String line = step.state().name().toLowerCase(Locale.ROOT) + ": " + step.action() + " " + step.resource()
                + (step.changedBy() == null ? "" : ", last changed by " + step.changedBy())
                + (step.changes().isEmpty() ? "" : " (" + Text.some(step.changes(), 3) + ")");
        return Text.cut(Text.plain(line), 500);
    }
}
