package eksreconciler.demo;

/** One line of an act's output. */
public record Line(Kind kind, String text) {
    public enum Kind {
        NARRATION,
        COMMAND,
        OUTPUT,
        PASSED,
        FAILED
    }
}
