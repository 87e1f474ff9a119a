package eksreconciler.cli.view;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.plan.Action;
import eksreconciler.plan.Step;
import eksreconciler.plan.live.Field;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Steps as a diff, in the order in which they are taken, under a heading for each hop of an upgrade. */
final class Diff {
    private Diff() {}

    /** Followed by a blank line, unless there are no steps. */
    static List<Line> lines(List<StepView> steps) {
        long hops = steps.stream().filter(Diff::startsHop).count();
        List<Line> lines = new ArrayList<>();
        int hop = 0;
        for (StepView step : steps) {
            if (startsHop(step)) {
                if (!lines.isEmpty()) {
                    lines.add(Line.BLANK);
                }
                hop++;
                lines.add(Line.of(Style.BOLD, "# Hop " + hop + " of " + hops + ": Kubernetes " + versions(step)));
            } else if (lines.isEmpty() && hops > 0) {
                lines.add(Line.of(Style.BOLD, "# Before the upgrade"));
            }
            lines.add(heading(step));
            step.changes().forEach(change -> lines.add(change(change)));
            if (step.reason() != null) {
                lines.add(Line.of(Style.DIM, "      (" + step.reason() + ")"));
            }
        }
        if (!lines.isEmpty()) {
            lines.add(Line.BLANK);
        }
        return lines;
    }

    /** What all the steps together do to nodes, if anything. */
    static Optional<String> nodeTotals(List<StepView> steps) {
        int replaced = 0;
        int removed = 0;
        for (StepView step : steps) {
            int count = step.nodes() == null ? 0 : step.nodes().count();
            replaced += step.action() == Action.ROLL ? count : 0;
            removed += step.action() == Action.ROLL ? 0 : count;
        }
        List<String> parts = new ArrayList<>();
        if (replaced > 0) {
            parts.add(Text.count(replaced, "node replacement"));
        }
        if (removed > 0) {
            parts.add(Text.count(removed, "node removal"));
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of("The plan includes " + String.join(", ", parts) + ".");
    }

    static Line change(StepView.FieldChange change) {
        if (change.from() == null) {
            return Line.of(Style.GREEN, "+     " + change.field() + ": " + value(change.to()));
        }
        return change.to() == null
                ? Line.of(Style.RED, "-     " + change.field() + ": " + value(change.from()))
                : Line.of(Style.YELLOW, "~     ")
                        .add(change.field() + ": " + value(change.from()) + " -> " + value(change.to()));
    }

    private static Line heading(StepView step) {
        Line mark = switch (step.action()) {
            case CREATE, REPLACE, ASSOCIATE -> Line.of(Style.GREEN, "+ ");
            case DELETE, RETIRE, CLEAN_UP, DISASSOCIATE -> Line.of(Style.RED, "- ");
            default -> Line.of(Style.YELLOW, "~ ");
        };
        String state = switch (step.state()) {
            case PLANNED, SUCCEEDED -> "";
            case RUNNING -> "  [under way]";
            case FAILED -> "  [failed]";
            case LEFT -> "  [drift, left as it is]";
        };
        return mark.add(Style.BOLD, step.action() + " " + Words.name(step.resource(), step.physicalName()))
                .add(Style.RED, disruption(step))
                .add(Style.CYAN, state)
                .add(step.changedBy() == null ? "" : "  changed by " + step.changedBy());
    }

    private static String disruption(StepView step) {
        Step.Nodes nodes = step.nodes();
        if (nodes == null || nodes.count() == 0) {
            return step.disruptive() ? "  disruptive" : "";
        }
        String pace = nodes.atATime() < nodes.count() ? ", " + nodes.atATime() + " at a time" : ", all at once";
        return (step.action() == Action.ROLL ? "  replaces " : "  removes ")
                + Text.count(nodes.count(), "node")
                + (nodes.count() == 1 ? "" : pace);
    }

    private static boolean startsHop(StepView step) {
        return step.action() == Action.UPGRADE;
    }

    private static String versions(StepView upgrade) {
        return upgrade.changes().stream()
                .filter(change -> change.field().equals(Field.VERSION))
                .map(change -> change.from() + " -> " + change.to())
                .collect(Collectors.joining());
    }

    private static String value(@Nullable String text) {
        return text == null || text.isEmpty() ? "\"\"" : text;
    }
}
