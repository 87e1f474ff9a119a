package eksreconciler.run.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.Json;
import eksreconciler.spec.Text;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one shape of an execution's output, of {@code --json} and of notifications.
 *
 * @param summary one line for people
 * @param continuedIn the ARN of the execution that has the work now, after a hand-over
 * @param requests in a status, what people asked for that is not done yet
 */
public record Result(
        Outcome outcome,
        @Nullable String cluster,
        @Nullable Long generation,
        @Nullable String planId,
        String summary,
        List<StepView> steps,
        List<Finding> findings,
        List<ResourceView> resources,
        boolean truncated,
        @Nullable String continuedIn,

        @Internal @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<RequestView> requests) {
    /** Leaves room for the escaping that SNS's message structure adds, within its 256 KiB. */
    private static final int MOST_BYTES = 100_000;

    private static final int LONGEST_TEXT = 8_000;

    public Result {
        findings = findings.stream()
                .distinct()
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
        requests = Json.listOrEmpty(requests);
    }

    public Result(
            Outcome outcome,
            @Nullable String cluster,
            @Nullable Long generation,
            @Nullable String planId,
            String summary,
            List<StepView> steps,
            List<Finding> findings,
            List<ResourceView> resources,
            boolean truncated,
            @Nullable String continuedIn) {
        this(
                outcome,
                cluster,
                generation,
                planId,
                summary,
                steps,
                findings,
                resources,
                truncated,
                continuedIn,
                List.of());
    }

    public static Result of(Outcome outcome, @Nullable String cluster, String summary, List<Finding> findings) {
        return new Result(outcome, cluster, null, null, summary, List.of(), findings, List.of(), false, null);
    }

    public static Result rejected(@Nullable String cluster, List<Finding> findings) {
        return of(Outcome.REJECTED, cluster, rejection(findings), findings);
    }

    public static String rejection(List<Finding> findings) {
        return "Rejected with "
                + Text.count(findings.stream().filter(Finding::blocks).count(), "error") + ". Nothing was written.";
    }

    public int exitCode() {
        return switch (outcome) {
            case CONVERGED -> 0;
            case PLANNED -> steps.isEmpty() ? 0 : 2;
            case WAITING, DRIFTED, SUPERSEDED -> 2;
            case FAILED -> 1;
            case REJECTED -> 3;
        };
    }

    public Result continuingIn(String executionArn) {
        return new Result(
                outcome,
                cluster,
                generation,
                planId,
                summary,
                steps,
                findings,
                resources,
                truncated,
                executionArn,
                requests);
    }

    @Internal
    public Result withRequests(List<RequestView> pending) {
        return new Result(
                outcome,
                cluster,
                generation,
                planId,
                summary,
                steps,
                findings,
                resources,
                truncated,
                continuedIn,
                pending);
    }

    public Result adding(List<Finding> more) {
        return new Result(
                outcome,
                cluster,
                generation,
                planId,
                summary,
                steps,
                Stream.concat(findings.stream(), more.stream()).toList(),
                resources,
                truncated,
                continuedIn,
                requests);
    }

    /** Small enough for a state's output, an item and a notification. Errors are the last to go. */
    public Result fitted() {
        Result fitted = this;
        for (int most = 512;
                most > 0 && Json.write(fitted).getBytes(StandardCharsets.UTF_8).length > MOST_BYTES;
                most /= 2) {
            int limit = most;
            fitted = new Result(
                    outcome,
                    cluster,
                    generation,
                    planId,
                    summary,
                    steps.stream()
                            .limit(limit)
                            .map(step -> step.shortened(Math.max(1, limit / 8)))
                            .toList(),
                    findings.stream()
                            .limit(limit)
                            .map(finding -> limit > 8 ? finding : finding.shortened())
                            .toList(),
                    resources.stream()
                            .sorted(Comparator.comparing(view -> view.state() == ResourceView.State.MATCHES))
                            .limit(limit)
                            .toList(),
                    true,
                    continuedIn,
                    requests.stream().limit(limit).toList());
        }
        return fitted;
    }

    /** For a Fail state's cause and for mail: plain lines that say what is wrong and what to do. */
    public String text() {
        StringBuilder text = new StringBuilder(Text.plain((cluster == null ? "" : cluster + ": ") + summary));
        List<Finding> shown = findings.stream()
                .filter(finding -> outcome.bad() ? finding.blocks() : finding.severity() != Finding.Severity.NOTE)
                .toList();
        int count = 0;
        for (Finding finding : shown) {
            if (text.length() > LONGEST_TEXT) {
                return text.append("\n\n... and ")
                        .append(Text.count(shown.size() - count, "more finding"))
                        .append(". eksr plan and eksr status show them all.")
                        .toString();
            }
            count++;
            String place = (finding.resource() == null ? "" : " " + finding.resource())
                    + (finding.line() == null ? "" : " (line " + finding.line() + ")");
            text.append("\n\n").append(Text.cut(Text.plain(finding.code() + place + ": " + finding.message()), 3000));
            text.append("\nFix: ").append(Text.cut(Text.plain(finding.fix()), 1000));
            if (finding.approval() != null) {
                text.append("\nApproval: ")
                        .append(Text.cut(Text.plain(finding.approval().toString()), 1000));
            }
        }
        return text.toString();
    }
}
