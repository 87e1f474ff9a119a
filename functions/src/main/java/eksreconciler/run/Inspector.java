package eksreconciler.run;

import eksreconciler.plan.Generation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Run;
import eksreconciler.plan.Stance;
import eksreconciler.plan.World;
import eksreconciler.run.operation.Settler;
import eksreconciler.run.port.Eks;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.RequestView;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Lease;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Managed;
import eksreconciler.run.state.Mark;
import eksreconciler.run.state.Slot;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Looks at a managed cluster as an automatic run would, and changes nothing. */
public final class Inspector {
    record Look(World world, Plan plan) {
        /** Whether there is something to do, or to say beyond what people were {@code told}. */
        boolean callsForARun(String told) {
            // A halted run could only watch someone else's update end.
            return plan.active()
                    ? world.stance().halt().isEmpty()
                    : !Trouble.after(told, plan).equals(told);
        }

        boolean unsettled(ResourceId physical) {
            return plan.moving().contains(physical)
                    || plan.decisions().stream()
                            .anyMatch(decision -> decision.step().target().equals(physical));
        }
    }

    private final Ports ports;

    public Inspector(Ports ports) {
        this.ports = ports;
    }

    public Result status(String cluster) {
        Ledger ledger = ports.load(cluster);
        Optional<Managed> managed = ledger.get(Slot.CLUSTER);
        if (managed.isEmpty()) {
            return Result.rejected(cluster, List.of(notManaged(cluster)));
        }
        try {
            return look(ledger, false, () -> {})
                    .map(look -> status(look, ledger, managed.get()))
                    .orElseGet(() -> gone(ledger));
        } catch (Eks.ReadDenied e) {
            return Result.rejected(cluster, List.of(denied(new ResourceId(ResourceKind.CLUSTER, cluster), e)));
        }
    }

    /** Empty if the cluster that was applied to no longer exists. What it learns is staged in the ledger, and {@code between} runs after each record. */
    Optional<Look> look(Ledger ledger, boolean patching, Runnable between) {
        Run run = new Run("look", true, "look", null, ports.now());
        Generation generation = ledger.get(Slot.SPEC).orElseThrow();
        Settler.Round round = Settler.settle(ports, ledger, run.id(), open -> true, () -> {});
        Observer observer = new Observer(ports);
        Stance stance = new Stance(
                run,
                Optional.empty(),
                Observer.halt(
                        ledger, ledger.get(Slot.LEASE).filter(Lease::stopped).isPresent()));
        return observer.read(generation.spec(), ledger, round.readings())
                .filter(live -> ledger.get(Slot.CLUSTER).orElseThrow().is(live.cluster()))
                .map(live -> observer.world(
                        generation, live, ledger, stance, ports.catalogs().get()))
                .map(world -> observer.reviewed(world, ledger, between))
                .map(world -> patching ? Aliases.patched(ports.planner(), world) : world)
                .map(world -> new Look(world, ports.planner().next(world)));
    }

    private Result status(Look look, Ledger ledger, Managed managed) {
        Plan plan = look.plan();
        boolean onlyDrift = !plan.failed()
                && plan.moving().isEmpty()
                && !plan.decisions().isEmpty()
                && plan.decisions().stream().allMatch(decision -> StepViews.drift(decision, look.world()));
        List<Finding> more = new ArrayList<>(Aliases.updates(ports.planner(), look.world()));
        look.world().stance().halt().ifPresent(more::add);
        ledger.get(Slot.LEASE)
                .map(Lease::holder)
                .ifPresent(holder -> more.add(Finding.note(
                        "RUN_OPEN",
                        look.world().spec().id(),
                        "The execution " + holder + " has the cluster.",
                        "Nothing. If it has died, the next sweep takes over.")));
        return Views.result(
                        onlyDrift && !plan.parked() ? Outcome.DRIFTED : Views.outcome(plan),
                        look.world(),
                        plan,
                        managed.hearing(ledger.get(Slot.MARK).orElse(Mark.ANONYMOUS)),
                        List.of(),
                        more)
                .withRequests(look.world().consent().pending().stream()
                        .map(request -> RequestView.of(request, look.world().consent()))
                        .toList());
    }

    static Result gone(Ledger ledger) {
        ResourceId id = new ResourceId(ResourceKind.CLUSTER, ledger.cluster());
        String who = ledger.get(Slot.CLUSTER)
                .map(managed -> managed.actors().get(id))
                .map(actor -> " Its name was last used by " + actor + ".")
                .orElse("");
        return new Result(
                Outcome.FAILED,
                ledger.cluster(),
                ledger.get(Slot.SPEC).map(Generation::number).orElse(null),
                null,
                "The cluster has been deleted." + who,
                List.of(),
                List.of(replaced(id)),
                List.of(),
                false,
                null);
    }

    static Finding replaced(ResourceId cluster) {
        return Finding.error(
                "CLUSTER_GONE",
                cluster,
                "The cluster that the spec was applied to has been deleted. Nothing is written, even to a new cluster of its name.",
                "Apply the spec to the new cluster, or run: eksr forget " + cluster.name());
    }

    static Finding notManaged(String cluster) {
        return Finding.error(
                "NOT_MANAGED",
                new ResourceId(ResourceKind.CLUSTER, cluster),
                "No spec has been applied to " + cluster + " through this stack.",
                "Check the name with eksr status, or apply a spec first.");
    }

    static Finding denied(ResourceId cluster, Eks.ReadDenied denial) {
        return Finding.error(
                "ACCESS_DENIED",
                cluster,
                "EKS refused a read: " + denial.getMessage(),
                "Use credentials with the stack's plan policy, and check its AllowedClusters.");
    }
}
