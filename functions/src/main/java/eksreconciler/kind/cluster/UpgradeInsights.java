package eksreconciler.kind.cluster;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.InsightsRefresh;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Run;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Lookup;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.model.StartInsightsRefreshRequest;

/** EKS's own checks for the next minor. It renews them only once a day, so each hop starts by refreshing them. */
final class UpgradeInsights {
    /** For this long, insights are taken to describe the cluster as it is. */
    private static final Duration CURRENT_FOR = Duration.ofMinutes(15);

    private static final String SUBJECT = "upgrade insights";

    private final World world;
    private final ResourceId id;
    private final KubernetesVersion to;
    private final Optional<InsightsRefresh> refresh;

    UpgradeInsights(World world) {
        this.world = world;
        id = world.spec().id();
        to = world.live().version().next();
        refresh = InsightsRefresh.last(world).filter(last -> last.wasFor(to));
    }

    /** Reported to the end of the run that it happened in, since the hop itself goes ahead. */
    static Optional<Finding> failedRefresh(World world) {
        return InsightsRefresh.last(world)
                .filter(last -> last.run().equals(world.stance().run().id()))
                .flatMap(last -> last.failure()
                        .map(why -> Finding.warning(
                                        "NOT_CHECKED",
                                        world.spec().id(),
                                        "The upgrade insights for " + last.version()
                                                + " could not be refreshed, so they were stale or missing. " + why,
                                        "Read them in the EKS console.")
                                .at(SUBJECT)));
    }

    /** The step that must come before the upgrade, if one must. */
    Optional<Step> refreshBefore(Step upgrade) {
        if (!InsightsRefresh.upgradeIsDue(upgrade, world)
                || refresh.filter(this::recentEnough).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(Step.of(
                        id,
                        id,
                        Action.REFRESH,
                        StartInsightsRefreshRequest.builder()
                                .clusterName(id.name())
                                .build(),
                        List.of(new Change(InsightsRefresh.FIELD, null, to.toString(), Risk.NONE)))
                .heldBy(upgrade.notYet()));
    }

    /** Whether one is failing, or they cannot be read. */
    boolean mayFail() {
        return lookup().value().isEmpty() || failing();
    }

    /** {@code force} is the approval that would override a failing insight; empty if it has been given. */
    void check(Optional<Approval> force, Consumer<Finding> findings) {
        Finding none = Finding.warning(
                        "NOT_CHECKED",
                        id,
                        "EKS has no upgrade insights for " + to
                                + " so far. Most appear only once the cluster is on the minor before.",
                        "Nothing: they are refreshed and read before that hop, and a failing one stops it.")
                .at(SUBJECT);
        Optional<List<Catalog.Insight>> insights = lookup().orReport(findings, none);
        insights.filter(List::isEmpty).ifPresent(empty -> findings.accept(none));
        for (Catalog.Insight insight : insights.orElse(List.of())) {
            String message = "The upgrade insight \"" + insight.name() + "\" is " + insight.status() + " for " + to
                    + ". " + insight.reason();
            if (insight.status().equals("ERROR") && force.isPresent()) {
                String fix = "Fix the cause and apply again, or approve " + force.get() + " to go to " + to
                        + " anyway. One apply can force one minor version.";
                findings.accept((mayPassAfterRefresh(insight)
                                ? Finding.warning(
                                        "INSIGHT_FAILING",
                                        id,
                                        message,
                                        "The insights are refreshed after any add-on updates, and the upgrade starts only if this one then passes. If not: "
                                                + fix)
                                : Finding.error(
                                        "INSIGHT_FAILING",
                                        id,
                                        message,
                                        fix
                                                + " If it is fixed already, run: aws eks start-insights-refresh --cluster-name "
                                                + id.name()))
                        .settledBy(force.get())
                        .at(Field.VERSION));
            } else if (!insight.status().equals("PASSING")) {
                findings.accept(Finding.warning(
                                "INSIGHT_WARNING", id, message, "Read it in the EKS console before you upgrade.")
                        .at(Field.VERSION));
            }
        }
    }

    /** Whether the last refresh is recent enough. A manual run always refreshes again. While an insight fails, automatic runs refresh only after a change of ours, or else every sweep would. EKS's daily refresh notices any other fix. */
    private boolean recentEnough(InsightsRefresh last) {
        Run run = world.stance().run();
        if (!run.automatic() && !run.id().equals(last.run())) {
            return false;
        }
        return failing() ? !changedSince(last.endedAt()) : current(last.endedAt());
    }

    /** In a preview, the refresh is still to come. So only an insight that is known to be current rejects the plan. */
    private boolean mayPassAfterRefresh(Catalog.Insight insight) {
        if (world.stance().request().isEmpty()) {
            return false;
        }
        Instant at = insight.refreshedAt();
        return world.assumed().stream()
                        .anyMatch(step -> step.id().is(ResourceKind.ADDON)
                                && step.action() != Action.TAG
                                && step.action() != Action.ADOPT)
                || (at != null
                        && (!current(at)
                                || changedSince(at)
                                || refresh.filter(InsightsRefresh::repeated).isPresent()));
    }

    private boolean current(Instant refreshedAt) {
        return world.now().isBefore(refreshedAt.plus(CURRENT_FOR));
    }

    private boolean changedSince(Instant time) {
        return world.records().values().stream()
                .filter(record ->
                        record.id().is(ResourceKind.ADDON) || record.id().is(ResourceKind.NODEGROUP))
                .anyMatch(record ->
                        record.landed() != null && record.landed().at().isAfter(time));
    }

    private boolean failing() {
        return lookup().value().orElse(List.of()).stream()
                .anyMatch(insight -> insight.status().equals("ERROR"));
    }

    private Lookup<List<Catalog.Insight>> lookup() {
        return world.catalog().upgradeInsights(id.name(), to);
    }
}
