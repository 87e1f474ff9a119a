package eksreconciler.spec.read;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.rules.Quoted;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks the spec's {@code approve} list. */
final class Approvals {
    private Approvals() {}

    /** Faulty entries are left out, so that a plan can go on and print the approval that is really needed. */
    static Source usable(Source list, List<Finding> findings) {
        List<Source> usable = new ArrayList<>();
        for (Source item : list.items()) {
            Optional<Finding> fault = fault(item.text());
            fault.ifPresentOrElse(
                    finding -> findings.add(finding.at("approve").onLine(item.line() > 0 ? item.line() : null)),
                    () -> usable.add(item));
        }
        return Source.list(list.line(), usable);
    }

    private static Optional<Finding> fault(String text) {
        try {
            Approval approval = Approval.parse(text);
            return approval.fingerprint() != null
                    ? Optional.empty()
                    : Optional.of(
                            Finding.error(
                                    "APPROVAL_NEEDS_FINGERPRINT",
                                    approval.resource(),
                                    "The approval " + Quoted.of(text)
                                            + " has no fingerprint, so it would approve later changes too.",
                                    "Paste it from the plan, with its '@' and six hex digits, or give it for one run with --approve."));
        } catch (IllegalArgumentException e) {
            return Optional.of(Finding.error(
                    "INVALID_APPROVAL",
                    null,
                    Quoted.escape(String.valueOf(e.getMessage())) + ".",
                    "Paste the approval from the plan, as in replace:nodegroup/kafka@3f9a1c."));
        }
    }
}
