package eksreconciler.plan;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The one pure function behind preview, apply, resume and drift repair. */
public final class Planner {
    private final List<Kind> kinds;

    public Planner(List<Kind> kinds) {
        this.kinds = List.copyOf(kinds);
    }

    /** The world without the requests and approvals that its read of EKS has ended. This comes before every plan. */
    @Internal
    public World review(World stored) {
        World migrated = Format1Requests.migrate(stored, this::preview);
        World world = migrated.with(migrated.consent().withPending(RequestReview.stillPending(migrated)));
        Consent consent = world.consent();
        return world.with(consent.spending(consent.pending().stream()
                .filter(request ->
                        request.approval() != null && consent.granted().contains(request.approval()))
                .filter(request -> !kinds.stream().allMatch(kind -> kind.approvalHolds(request, world)))
                .map(RequestedChange::approval)
                .toList()));
    }

    public Plan next(World world) {
        return pass(Format1Requests.migrate(world, this::preview), false);
    }

    /** Plans, assumes success, and plans again, so that a problem several steps away shows before any write. */
    public Preview preview(World start) {
        List<Step> steps = new ArrayList<>();
        Set<Finding> findings = new LinkedHashSet<>();
        Set<String> granted = new TreeSet<>();
        List<Approval> needed = new ArrayList<>();
        List<RequestedChange> requests = new ArrayList<>();
        World settled = Forecast.afterRunningOperations(start);
        World world = settled;
        Set<List<Object>> seen = new HashSet<>();
        while (true) {
            Plan plan = pass(world, true);
            findings.addAll(plan.findings());
            List<Step> round = plan.active()
                    ? plan.ready()
                    : plan.decisions().stream().map(Plan.Decision::step).toList();
            Optional<Step> repeated = round.stream()
                    .filter(step -> !seen.add(List.of(step.target(), step.action(), step.changes())))
                    .findFirst();
            if (repeated.isPresent()) {
                findings.add(noProgress(repeated.get()));
                break;
            }
            for (Step step : round) {
                requests.addAll(RequestedChange.of(step, world));
                if (step.need().isPresent()) {
                    needed.add(world.consent().approval(step.need().get()));
                    if (world.approved(step.need().get())) {
                        granted.add(world.consent().grant(step.need().get()));
                    }
                }
            }
            steps.addAll(round);
            if (!plan.active()) {
                break;
            }
            world = Forecast.after(round, world);
        }
        CapacityWarning.between(settled, world, steps).ifPresent(findings::add);
        start.stance().request().stream()
                .flatMap(request -> request.offered().stream())
                .filter(offer -> needed.stream().noneMatch(offer::covers))
                .forEach(offer -> findings.add(Finding.note(
                        "APPROVAL_UNUSED",
                        offer.resource(),
                        "No step in this plan takes the approval " + offer + ".",
                        "Remove it; it does nothing.")));
        return new Preview(
                steps,
                List.copyOf(findings),
                new Consent(
                        start.stance().run().id(),
                        List.of(),
                        granted,
                        start.consent().spent(),
                        requests));
    }

    /** What the spec's aliases mean now. */
    public Map<String, String> resolve(World world) {
        Map<String, String> pins = new TreeMap<>();
        kinds.forEach(kind -> pins.putAll(kind.resolve(world)));
        return pins;
    }

    private Plan pass(World world, boolean previewing) {
        Proposals proposals = new Proposals(world);
        kinds.forEach(kind -> kind.propose(world, proposals));
        return new StepScheduler(world, proposals, previewing).plan();
    }

    private static Finding noProgress(Step step) {
        return Finding.error(
                "NO_PROGRESS",
                step.id(),
                "The " + step.action() + " of " + step.target().name()
                        + " would not bring it closer to the spec, so the plan ends there.",
                "Fix the other errors first. If there are none, leave this resource as it is in the spec and report a bug.");
    }
}
