package eksreconciler.run.accept;

import eksreconciler.plan.Consent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.World;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.Approval;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The requests and approvals that are stored when a plan is accepted. They take the place of all earlier ones. */
final class AcceptedConsent {
    private AcceptedConsent() {}

    /** {@code ledger} was read after the preview, and {@code world} is what the preview saw. */
    static Consent of(Consent previewed, World world, Ledger ledger) {
        Consent stored = ledger.consent().requests() == null ? world.consent() : ledger.consent();
        List<RequestedChange> requests = new ArrayList<>();
        Set<String> granted = new TreeSet<>(previewed.granted());
        // The requests behind running operations stay pending, so that one which fails can be retried.
        for (ResourceRecord record : ledger.records().values()) {
            Operation open = record.operation();
            if (open != null) {
                requests.addAll(stored.carriedOutBy(record.id(), open.intent()));
                // Approvals end with the generation that they were given for, even if their operation is still open.
                Optional.ofNullable(open.intent().approval())
                        .filter(grant ->
                                open.origin().generation() == world.generation().number())
                        .ifPresent(granted::add);
            }
        }
        requests.addAll(previewed.pending());

        Consent next = new Consent(previewed.round(), List.of(), granted, stored.spent(), stored.pending())
                .spending(previewed.spent())
                .withPending(requests);
        // A fingerprint that stays in a spec after its change has gone must not match that change if it comes back.
        return next.spending(world.spec().approve().stream()
                .map(Approval::fingerprint)
                .filter(Objects::nonNull)
                .filter(fingerprint -> Stream.concat(
                                requests.stream().map(RequestedChange::approval), next.spent().stream())
                        .noneMatch(approval -> approval != null && approval.startsWith(fingerprint)))
                .toList());
    }
}
