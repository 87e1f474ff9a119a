package eksreconciler.demo;

import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.LocalCloud;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What happened when an act was played. */
public record ActResult(String cluster, String title, String elsewhere, String here, boolean passed, List<Line> lines) {
    private static final int WIDTH = 110;

    public static ActResult of(Act act, LocalCloud cloud) {
        Act.Billing billing = act.billing();
        List<Line> lines = new ArrayList<>();
        try {
            act.play(new Stage(Cluster.create(cloud, billing.cluster(), "1.32", act.authenticationMode()), lines::add));
        } catch (RuntimeException e) {
            lines.add(new Line(Line.Kind.FAILED, Objects.requireNonNullElse(e.getMessage(), e.toString())));
        }
        boolean passed = lines.stream().noneMatch(line -> line.kind() == Line.Kind.FAILED);
        return new ActResult(billing.cluster(), billing.title(), billing.elsewhere(), billing.here(), passed, lines);
    }

    public String text() {
        StringBuilder text = new StringBuilder(title + "\n")
                .append(wrap("   Elsewhere: ", "              ", elsewhere))
                .append(wrap("   Here:      ", "              ", here));
        for (Line line : lines) {
            text.append(
                    switch (line.kind()) {
                        case NARRATION -> "\n" + wrap("   ", "   ", line.text());
                        case COMMAND -> "   $ " + line.text() + "\n";
                        case OUTPUT -> wrap("   | ", "   |     ", line.text());
                        case PASSED -> wrap("   ok: ", "       ", line.text());
                        case FAILED -> ("WRONG: " + line.text()).indent(3);
                    });
        }
        return text.toString();
    }

    private static String wrap(String first, String later, String text) {
        StringBuilder lines = new StringBuilder();
        String rest = first + text;
        for (int cut = rest.lastIndexOf(' ', WIDTH);
                rest.length() > WIDTH && cut > later.length();
                cut = rest.lastIndexOf(' ', WIDTH)) {
            lines.append(rest, 0, cut).append('\n');
            rest = later + rest.substring(cut + 1);
        }
        return lines.append(rest).append('\n').toString();
    }
}
