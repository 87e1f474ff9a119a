package eksreconciler.cli.view;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Findings, each led by FILE:LINE so that an editor can jump to it. */
public final class Findings {
    private Findings() {}

    /** Each is followed by a blank line. */
    public static List<Line> lines(List<Finding> findings, @Nullable String file) {
        List<Line> lines = new ArrayList<>();
        for (Finding finding : findings) {
            Style style = switch (finding.severity()) {
                case ERROR -> Style.RED;
                case WARNING -> Style.YELLOW;
                case NOTE -> Style.CYAN;
            };
            lines.add(Line.of(
                            Style.BOLD,
                            place(finding, file).map(place -> place + ": ").orElse(""))
                    .add(style, Words.lower(finding.severity()) + " " + finding.code())
                    .add(finding.resource() == null ? "" : " " + finding.resource()));
            lines.add(Line.of("    " + finding.message()));
            lines.add(Line.of(Style.DIM, "    Fix: ").add(finding.fix()));
            approval(finding).ifPresent(flag -> lines.add(Line.of(Style.BOLD, "    " + flag)));
            lines.add(Line.BLANK);
        }
        return lines;
    }

    static Optional<String> place(Finding finding, @Nullable String file) {
        return file == null || finding.line() == null ? Optional.empty() : Optional.of(file + ":" + finding.line());
    }

    static Optional<String> approval(Finding finding) {
        return Optional.ofNullable(finding.approval()).map(needed -> "--approve " + Words.quoted(needed.toString()));
    }
}
