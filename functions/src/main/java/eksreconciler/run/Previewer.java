package eksreconciler.run;

import eksreconciler.plan.Run;
import eksreconciler.run.accept.Draft;
import eksreconciler.run.accept.RequestPreview;
import eksreconciler.run.port.Eks;
import eksreconciler.run.report.ClusterFindings;
import eksreconciler.run.report.ForgetResults;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import java.util.List;

/** Plans a person's request without storing it. The Accept state and {@code eksr plan} share it. */
public final class Previewer {
    private final Ports ports;

    public Previewer(Ports ports) {
        this.ports = ports;
    }

    public Result preview(Request request) {
        return draft(request, new Run("preview", false, "preview", null, ports.now()))
                .result();
    }

    Draft draft(Request request, Run run) {
        Services services = new Services(ports, ports.open(request.cluster()));
        Ledger ledger = services.ledger();
        if (!services.target().installation().allows(services.target().name())) {
            return Draft.rejected(request.toPlan(), ClusterFindings.notAllowed(ledger.clusterId()));
        }
        try {
            ledger.load();
            return new RequestPreview(request.toPlan(), run, services.tracker(run), services.planner())
                    .draft(() -> request.verb() == Request.Verb.FORGET
                            ? unfinished(request.cluster())
                            : policyChange(request, ledger));
        } catch (Eks.ReadDenied e) {
            return Draft.rejected(request.toPlan(), ClusterFindings.denied(ledger.clusterId(), e));
        }
    }

    private List<Finding> unfinished(String cluster) {
        Ledger ledger = ports.load(cluster);
        return ledger.get(Slot.CLUSTER)
                .flatMap(any -> new Services(ports, ledger).dryRun())
                .map(planned -> ForgetResults.unfinished(planned.world(), planned.plan()))
                .orElse(List.of());
    }

    /** Only in a dry run: a real run repeats its findings at its end, when this one is out of date. */
    private static List<Finding> policyChange(Request request, Ledger ledger) {
        return request
                .spec()
                .flatMap(ParsedSpec::spec)
                .filter(any -> request.dryRun())
                .flatMap(given -> ledger.get(Slot.SPEC).flatMap(stored -> PolicyChange.between(stored.spec(), given)))
                .stream()
                .toList();
    }
}
