package eksreconciler.run;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why the trigger reads a cluster. If there are several causes, the one declared last wins. */
public enum Cause {
    EVENT,
    /** A second read, a little after an event or the end of an execution. */
    RECHECK,
    SWEEP;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
