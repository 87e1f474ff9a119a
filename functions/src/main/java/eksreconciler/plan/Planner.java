package eksreconciler.plan;

import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The one pure function behind preview, apply, resume and drift repair. */
public final class Planner {
    private final List<Kind> kinds;

    public Planner(List<Kind> kinds) {
        this.kinds = List.copyOf(kinds);
    }

    public Plan next(World world) {
        return pass(world, false);
    }

    /** Plans, assumes success, and plans again, so that a problem several steps away shows before any write. */
    public Preview preview(World start) {
        List<Step> steps = new ArrayList<>();
        Set<Finding> findings = new LinkedHashSet<>();
        Set<String> granted = new TreeSet<>();
        List<Approval> needed = new ArrayList<>();
        World world = Forecast.atRest(start);
        Set<List<Object>> seen = new HashSet<>();
        while (true) {
            Plan plan = pass(world, true);
            findings.addAll(plan.findings());
            List<Step> round = plan.active()
                    ? plan.ready()
                    : plan.decisions().stream().map(Plan.Decision::step).toList();
            for (Step step : round) {
                if (!seen.add(List.of(step.target(), step.action(), step.changes()))) {
                    throw new IllegalStateException(
                            "The " + step.action() + " of " + step.target() + " makes no progress");
                }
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
        start.stance().request().stream()
                .flatMap(request -> request.offered().stream())
                .filter(offer -> needed.stream().noneMatch(offer::covers))
                .forEach(offer -> findings.add(Finding.note(
                        "APPROVAL_UNUSED",
                        offer.resource(),
                        "No step in this plan takes the approval " + offer + ".",
                        "Remove it; it does nothing.")));
        List<String> asks =
                steps.stream().flatMap(step -> Restraint.asks(step).stream()).toList();
        return new Preview(
                steps,
                List.copyOf(findings),
                new Consent(
                        start.stance().run().id(),
                        asks,
                        granted,
                        start.consent().spent()));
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
        return new Pass(world, proposals, previewing).plan();
    }
}
