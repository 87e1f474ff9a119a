package eksreconciler.spec.read;

/** Bounds on the time and memory that any input can take. */
public final class Limits {
    public static final int FILE_BYTES = 1024 * 1024;
    static final int SPEC_BYTES = 200 * 1024;
    static final int DEPTH = 64;
    static final int VALUES = 40_000;
    static final int SCHEMA_PROBLEMS = 500;
    static final int ALIASED_BYTES = 1024 * 1024;

    private Limits() {}

    static void checkFile(int bytes) throws Unreadable {
        if (bytes > FILE_BYTES) {
            throw new Unreadable("TOO_LARGE", 0, "The file is larger than 1 MiB.", "Check that it is the right file.");
        }
    }

    static void checkSpec(long bytes, String when) throws Unreadable {
        if (bytes > SPEC_BYTES) {
            throw new Unreadable(
                    "TOO_LARGE",
                    0,
                    "The spec is larger than 200 KiB as compact JSON" + when + ".",
                    "Shorten the largest configurationValues, labels or tags, or declare fewer resources.");
        }
    }

    static void checkDepth(int depth, int line) throws Unreadable {
        if (depth > DEPTH) {
            throw new Unreadable(
                    "TOO_DEEP",
                    line,
                    "Values are nested more than " + DEPTH + " levels deep.",
                    "Check the brackets and the indentation.");
        }
    }

    static void checkValues(int count, int line) throws Unreadable {
        if (count > VALUES) {
            throw new Unreadable(
                    "TOO_LARGE",
                    line,
                    "There are more than 40,000 values, counting those that aliases stand for.",
                    "Check that it is the right file, and use fewer aliases inside other anchors.");
        }
    }

    static void checkAliased(long bytes, int line) throws Unreadable {
        if (bytes > ALIASED_BYTES) {
            throw new Unreadable(
                    "TOO_LARGE",
                    line,
                    "The YAML aliases expand to more than 1 MiB.",
                    "Use fewer aliases, above all inside other anchors.");
        }
    }
}
