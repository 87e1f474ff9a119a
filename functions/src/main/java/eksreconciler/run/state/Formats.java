package eksreconciler.run.state;

import eksreconciler.plan.Consent;
import eksreconciler.plan.ResourceRecord;
import java.util.Set;

/** The format that an item is stamped with: the oldest one whose readers understand all of it. */
final class Formats {
    private Formats() {}

    static int of(Object value) {
        return usesFormat2(value) ? 2 : 1;
    }

    private static boolean usesFormat2(Object value) {
        if (value instanceof ResourceRecord record) {
            return record.attempts().failedCreate() != null
                    || !record.attempts().updatesRead().isEmpty()
                    || !Set.of("preserve").containsAll(record.memo().keySet());
        }
        return value instanceof Consent consent && consent.requests() != null;
    }
}
