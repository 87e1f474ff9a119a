package eksreconciler.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A {@link Call} as JSON can carry it. The request's keys are the API's member names. */
public record JournalEntry(
        Instant time,
        String caller,
        String service,
        String operation,
        JsonNode request,
        @Nullable String errorCode,
        @Nullable String errorMessage,
        boolean mutation,
        boolean replay) {

    public boolean accepted() {
        return errorCode == null;
    }

    /** Whether this call changed EKS. */
    public boolean landed() {
        return mutation && accepted() && !replay;
    }
}
