package eksreconciler.run.state;

import eksreconciler.plan.Action;
import eksreconciler.plan.Attempts;
import eksreconciler.plan.Consent;
import eksreconciler.plan.Generation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import java.util.Set;

/** The format that an item is stamped with: the oldest one whose readers understand all of it. */
final class Formats {
    private Formats() {}

    static int of(Object value) {
        return fitsFormat1(value) ? 1 : 2;
    }

    /** A type that is not named here is new. */
    private static boolean fitsFormat1(Object value) {
        if (value instanceof ResourceRecord record) {
            return fitsFormat1(record);
        } else if (value instanceof Consent consent) {
            return consent.requests() == null;
        } else if (value instanceof Generation generation) {
            return generation.spec().podIdentityAssociations().stream()
                    .noneMatch(association -> "".equals(association.targetRoleArn()));
        } else if (value instanceof HistoryEntry entry) {
            return entry.action() != Action.REFRESH;
        } else if (value instanceof LastRun last) {
            return last.result().steps().stream().noneMatch(step -> step.action() == Action.REFRESH)
                    && last.result().resources().stream()
                            .allMatch(resource -> resource.partOf() == null
                                    && (resource.operation() == null
                                            || resource.operation().action() != Action.REFRESH));
        }
        return Set.of(Managed.class, Lease.class, Mark.class, Pause.class, Run.class)
                .contains(value.getClass());
    }

    private static boolean fitsFormat1(ResourceRecord record) {
        Attempts attempts = record.attempts();
        return attempts.failedCreate() == null
                && attempts.updatesRead().isEmpty()
                && attempts.newestRelease() == null
                && (attempts.deferral() == null || attempts.deferral().action() != Action.REFRESH)
                && (record.operation() == null || record.operation().intent().action() != Action.REFRESH)
                && Set.of("preserve").containsAll(record.memo().keySet());
    }
}
