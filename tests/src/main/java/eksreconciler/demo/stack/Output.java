package eksreconciler.demo.stack;

import eksreconciler.run.result.Result;
import eksreconciler.spec.Json;

/** What a command printed, and how it ended. */
public record Output(int exitCode, String stdout, String stderr) {
    public String text() {
        return stderr + stdout;
    }

    /** For a command that was given {@code --json}. */
    public Result result() {
        if (!stdout.startsWith("{")) {
            throw new IllegalStateException("Expected JSON, but the command " + this);
        }
        return Json.read(stdout, Result.class);
    }

    public Output orFail() {
        if (exitCode != 0) {
            throw new IllegalStateException("A command " + this);
        }
        return this;
    }

    @Override
    public String toString() {
        return "exited with " + exitCode + ":\n" + text();
    }
}
