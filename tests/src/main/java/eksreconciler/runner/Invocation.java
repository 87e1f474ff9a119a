package eksreconciler.runner;

import java.time.Instant;

/** One run of a handler. Numbers count up from 1 in each stack. */
public record Invocation(int number, Functions.Name function, String payload, Instant startedAt) {
    public Instant deadline() {
        return startedAt.plus(function.timeout);
    }

    /** Accept, Plan, Apply, Report, HandOver or Trigger. */
    public String task() {
        return switch (function) {
            case RECONCILE -> member("task");
            case APPLY -> "Apply";
            case TRIGGER -> "Trigger";
        };
    }

    /** Empty for the Trigger. */
    public String execution() {
        return function == Functions.Name.TRIGGER ? "" : member("execution");
    }

    @Override
    public String toString() {
        return (execution() + " " + task() + "#" + number).strip();
    }

    /** The definition puts these members first and they need no escapes, so there is no need to parse a whole spec. */
    private String member(String key) {
        int start = payload.indexOf('"' + key + "\":\"") + key.length() + 4;
        return payload.substring(start, payload.indexOf('"', start));
    }
}
