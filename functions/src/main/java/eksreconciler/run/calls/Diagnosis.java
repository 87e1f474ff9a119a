package eksreconciler.run.calls;

import eksreconciler.plan.live.Problem;
import java.util.List;

/** What went wrong with a call, and what to do about it. */
record Diagnosis(Remedy remedy, List<Problem> problems, String fix) {
    enum Remedy {
        /** There was nothing to change. A read must still confirm that. */
        CONFIRM,
        /** The service is busy or throttling. This does not count as an attempt. */
        WAIT,
        /** A few quick retries, and then the sweep's hourly ones. */
        RETRY,
        /** Only the sweep's hourly retries. */
        RETRY_SLOWLY,
        /** No automatic retry. */
        PERSON
    }
}
