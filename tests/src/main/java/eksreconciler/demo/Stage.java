package eksreconciler.demo;

import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Output;
import eksreconciler.demo.stack.Shell;
import eksreconciler.simulator.Control;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where an act runs the real CLI against its cluster, and says what it does and finds. */
public final class Stage {
    private final Cluster cluster;
    private final Consumer<Line> story;

    public Stage(Cluster cluster, Consumer<Line> story) {
        this.cluster = cluster;
        this.story = story;
    }

    public Cluster cluster() {
        return cluster;
    }

    public Control simulator() {
        return cluster.cloud().simulator();
    }

    public void say(String narration) {
        story.accept(new Line(Line.Kind.NARRATION, narration));
    }

    public Output apply(String body, String... approvals) {
        return startApply(body, approvals).await();
    }

    public Shell.Job startApply(String body, String... approvals) {
        return start(Stream.concat(
                        Stream.of("apply", "-f", cluster.save(body), "--yes"),
                        Stream.of(approvals).flatMap(approval -> Stream.of("--approve", approval)))
                .toArray(String[]::new));
    }

    public Output eksr(String... arguments) {
        return start(arguments).await();
    }

    private Shell.Job start(String... arguments) {
        story.accept(new Line(Line.Kind.COMMAND, "eksr " + String.join(" ", arguments)));
        return cluster.cloud().shell().startEksr(arguments);
    }

    /** Checks the exit code, and shows for each pattern the last line that has it. There must be one. */
    public void expect(Output output, int exitCode, String... patterns) {
        if (output.exitCode() != exitCode) {
            throw new IllegalStateException("Expected exit code " + exitCode + ", but the command " + output);
        }
        show(output.text(), patterns);
    }

    public void show(String text, String... patterns) {
        List<String> lines = text.lines().toList();
        Stream.of(patterns)
                .map(Pattern::compile)
                .mapToInt(pattern -> IntStream.range(0, lines.size())
                        .filter(index -> pattern.matcher(lines.get(index)).find())
                        .max()
                        .orElseThrow(() -> new IllegalStateException("Expected /" + pattern + "/ in:\n" + text)))
                .distinct()
                .sorted()
                .forEach(index -> story.accept(new Line(Line.Kind.OUTPUT, lines.get(index))));
    }

    /** Ends the act unless the claim holds. */
    public void check(String claim, Object actual, Object expected) {
        if (!actual.equals(expected)) {
            throw new IllegalStateException(claim + ": expected " + expected + ", but found " + actual);
        }
        story.accept(new Line(Line.Kind.PASSED, claim));
    }

    public void checkWrites(String claim, String... operations) {
        check(claim, cluster.writes(), List.of(operations));
    }
}
