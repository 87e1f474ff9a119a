package eksreconciler.cli.view;

import eksreconciler.cli.term.Line;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan as a pull-request comment. Text that could be markup, a mention or a link only ever appears as code. */
public final class Markdown {
    private static final Pattern ORDINARY_WORD = Pattern.compile(
            "(?i)(?!.*www\\.|.*gh-\\d)[('\"]*-{0,2}[\\p{L}\\p{N}]++(?:[-./',][\\p{L}\\p{N}]++)*+[)'\".,;:?]*");
    private static final Pattern BACKTICKS = Pattern.compile("`+");
    private static final int LONGEST_OPEN_DIFF = 60;

    private Markdown() {}

    public static List<Line> plan(Result plan, @Nullable String file) {
        List<String> lines = new ArrayList<>();
        lines.add("### " + (plan.outcome().bad() ? "Rejected plan" : "Plan")
                + (plan.cluster() == null ? "" : " for " + code(plan.cluster())));
        lines.add("");
        lines.add(prose(plan.summary())
                + Diff.nodeTotals(plan.steps())
                        .map(totals -> " **" + totals + "**")
                        .orElse(""));
        if (!plan.findings().isEmpty()) {
            lines.add("");
            plan.findings().forEach(finding -> lines.addAll(finding(finding, file)));
        }
        List<String> diff = Diff.lines(plan.steps()).stream()
                .map(line -> line.toString().replaceFirst("^~", "!"))
                .toList();
        if (!diff.isEmpty()) {
            List<String> block = fenced("diff", diff.subList(0, diff.size() - 1));
            lines.addAll(
                    diff.size() > LONGEST_OPEN_DIFF
                            ? folded(Text.count(plan.steps().size(), "step"), block)
                            : block);
        }
        List<String> unmanaged = Reports.unmanaged(plan);
        if (!unmanaged.isEmpty()) {
            lines.addAll(folded("Not in the spec, and left alone: " + unmanaged.size(), fenced("text", unmanaged)));
        }
        if (plan.planId() != null && !plan.outcome().bad()) {
            lines.add("");
            lines.add("To apply exactly this plan, pass " + code("--expect-plan " + plan.planId()) + ".");
        }
        return lines.stream().map(Line::of).toList();
    }

    private static List<String> finding(Finding finding, @Nullable String file) {
        List<String> lines = new ArrayList<>();
        lines.add("- **" + Words.lower(finding.severity()) + "** " + code(finding.code())
                + (finding.resource() == null
                        ? ""
                        : " " + code(finding.resource().toString()))
                + Findings.place(finding, file)
                        .map(place -> " at " + code(place))
                        .orElse("")
                + ": " + prose(finding.message()));
        lines.add("  - Fix: " + prose(finding.fix()));
        Findings.approval(finding).ifPresent(flag -> lines.add("  - Approval: " + code(flag)));
        return lines;
    }

    private static List<String> fenced(String language, List<String> content) {
        String fence = "`".repeat(Math.max(3, longestRun(String.join(" ", content)) + 1));
        List<String> lines = new ArrayList<>(List.of("", fence + language));
        lines.addAll(content);
        lines.add(fence);
        return lines;
    }

    private static List<String> folded(String title, List<String> block) {
        List<String> lines = new ArrayList<>(List.of("", "<details><summary>" + title + "</summary>"));
        lines.addAll(block);
        lines.addAll(List.of("", "</details>"));
        return lines;
    }

    /** Escaping would not do: GitHub finds mentions and issue numbers after it has rendered the text. */
    private static String prose(String text) {
        return Stream.of(text.split(" "))
                .map(word -> word.isEmpty() || ORDINARY_WORD.matcher(word).matches() ? word : code(word))
                .collect(Collectors.joining(" "));
    }

    private static String code(String text) {
        int run = longestRun(text);
        String ticks = "`".repeat(run + 1);
        return run == 0 ? ticks + text + ticks : ticks + " " + text + " " + ticks;
    }

    private static int longestRun(String text) {
        return BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(match -> match.group().length())
                .max()
                .orElse(0);
    }
}
