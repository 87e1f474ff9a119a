package eksreconciler.run;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a cluster is looked at. Of several reasons, the one declared last stands for all. */
public enum Cause {
    EVENT,
    /** A second look, a little after an event or an execution's end. */
    RECHECK,
    SWEEP;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
