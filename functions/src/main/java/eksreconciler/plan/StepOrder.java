package eksreconciler.plan;

import static eksreconciler.spec.ResourceKind.ACCESS;
import static eksreconciler.spec.ResourceKind.ADDON;
import static eksreconciler.spec.ResourceKind.CLUSTER;
import static eksreconciler.spec.ResourceKind.NODEGROUP;

import eksreconciler.plan.live.Field;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The order of steps across resources: which unfinished work a step must wait for. */
final class StepOrder {
    /** Nodes need these to become ready, and these need no nodes. */
    private static final Set<String> NETWORK = Set.of("vpc-cni", "kube-proxy", "eks-pod-identity-agent");

    private static final Set<Action> MAKES =
            EnumSet.of(Action.ADOPT, Action.CREATE, Action.REPLACE, Action.CLEAN_UP, Action.REPAIR);
    private static final Set<Action> NEW_NODES = with(MAKES, Action.ROLL);
    private static final Set<Action> INSTALLS = with(MAKES, Action.UPDATE);
    private static final Set<Action> GRANTS = with(INSTALLS, Action.ASSOCIATE, Action.RELEASE);
    private static final Set<Action> BEFORE_UPGRADE = EnumSet.complementOf(EnumSet.of(Action.TAG, Action.CONFIGURE));

    /**
     * All that is left to do on one resource.
     *
     *
     * @param moving whether it is being changed now, by us or by anyone else
     *
     * @param running our action that is under way
     */
    record Work(ResourceId id, Set<Action> actions, boolean moving, Optional<Action> running) {
        boolean has(Set<Action> some) {
            return !Collections.disjoint(actions, some);
        }

        boolean runs(Action action) {
            return running.equals(Optional.of(action));
        }
    }

    /** Steps are decided in this order, so each sees the ones before it as started. */
    static final Comparator<ResourceId> SEQUENCE = Comparator.comparingInt(
                    (ResourceId id) -> id.is(ADDON) && !network(id) ? 2 : id.is(NODEGROUP) ? 1 : 0)
            .thenComparing(Comparator.naturalOrder());

    private final World world;
    private final Map<ResourceKind, Map<ResourceId, Work>> unfinished = new EnumMap<>(ResourceKind.class);

    private final Set<ResourceId> driftedCanaries = new TreeSet<>();

    StepOrder(World world) {
        this.world = world;
    }

    void put(Work work) {
        unfinished
                .computeIfAbsent(work.id().kind(), kind -> new LinkedHashMap<>())
                .put(work.id(), work);
    }

    /** Drift that is only reported holds up nothing, except the groups that roll after a drifted canary. */
    void leftAsDrift(Step step) {
        if (step.id().is(NODEGROUP) && NEW_NODES.contains(step.action())) {
            driftedCanaries.add(step.id());
        }
    }

    /** A canary on another minor than the spec's cannot take its pinned release, so it has not tested that release. */
    void noteCanaryOffItsRelease(Finding finding) {
        ResourceId id = finding.resource();
        if (id != null && Set.of("NODEGROUP_AHEAD", Plan.VERSION_UNREACHABLE).contains(finding.code())) {
            world.spec()
                    .nodegroup(id.name())
                    .map(NodegroupSpec::releaseVersion)
                    .filter(release -> !release.equals("latest"))
                    .ifPresent(pinned -> driftedCanaries.add(id));
        }
    }

    static boolean revokes(Step step) {
        return step.id().is(ACCESS) && (step.action() == Action.DELETE || step.action() == Action.DISASSOCIATE);
    }

    /** Why the step cannot start yet. */
    Optional<String> hold(Step step) {
        return step.notYet().or(() -> waitFor(step, CLUSTER, Work::moving)).or(() -> switch (step.id()
                .kind()) {
            case CLUSTER -> holdCluster(step);
            case ACCESS -> holdAccess(step);
            case PODIDENTITY -> Optional.empty();
            case NODEGROUP -> holdNodegroup(step);
            case ADDON -> holdForAssociations(step).or(() -> holdAddon(step));
        });
    }

    private Optional<String> holdCluster(Step step) {
        if (step.action().lineage() == Action.UPGRADE) {
            Predicate<Work> pending = work -> work.moving() || work.has(BEFORE_UPGRADE);
            return waitFor(step, NODEGROUP, pending).or(() -> waitFor(step, ADDON, pending));
        }
        boolean lastHop = step.action() == Action.AUTHENTICATE && world.live().hasAccessEntries();
        // EKS may refuse a cluster update while a group or an add-on is updating, and a roll lasts longer than any
        // back-off.
        return waitFor(step, ACCESS, work -> lastHop)
                .or(() -> waitFor(step, NODEGROUP, Work::moving))
                .or(() -> waitFor(step, ADDON, Work::moving));
    }

    private Optional<String> holdAccess(Step step) {
        if (!world.live().hasAccessEntries()) {
            return Optional.of("waits for the cluster to accept access entries");
        }
        // Access is taken away after the grants that are running. A grant that has failed must not delay that.
        return waitFor(step, ACCESS, work -> revokes(step) && work.moving() && work.has(GRANTS));
    }

    private Optional<String> holdNodegroup(Step step) {
        return switch (step.action()) {
            case DELETE -> waitFor(step, NODEGROUP, work -> work.has(MAKES));
            case CREATE -> holdNewNodes(step);
            case REPLACE ->
                holdNewNodes(step)
                        .or(() -> holdForCanaries(step))
                        .or(() -> waitFor(step, NODEGROUP, this::midReplacement));
            case ROLL -> holdNewNodes(step).or(() -> holdForCanaries(step)).or(this::holdForParallelLimit);
            default -> Optional.empty();
        };
    }

    private Optional<String> holdNewNodes(Step step) {
        String role = world.spec()
                .nodegroup(step.id().name())
                .map(NodegroupSpec::nodeRole)
                .orElse("");
        return waitFor(step, ADDON, work -> network(work.id()) && (work.moving() || work.has(INSTALLS)))
                // EKS would make the role's entry itself, and ours would then clash with it.
                .or(() -> waitFor(step, ACCESS, work -> work.id().name().equals(role) && work.has(MAKES)));
    }

    private Optional<String> holdForCanaries(Step step) {
        Set<String> first = world.spec().canariesOf(step.id().name());
        return waitFor(
                        step,
                        NODEGROUP,
                        work -> first.contains(work.id().name()) && (work.moving() || work.has(NEW_NODES)))
                .or(() -> driftedCanaries.stream()
                        .filter(canary -> first.contains(canary.name()))
                        .findFirst()
                        .map(canary -> "waits for " + canary + ", whose nodes do not run what the spec says"));
    }

    private Optional<String> holdForParallelLimit() {
        long rolling = of(NODEGROUP).filter(work -> work.runs(Action.ROLL)).count();
        return rolling >= world.spec().policy().rollLimit()
                ? Optional.of("waits for a turn under policy.maxParallelRolls")
                : Optional.empty();
    }

    /** A retire that is queued behind a roll which waits for other groups does not count, or the groups could deadlock. */
    private boolean midReplacement(Work work) {
        boolean queued = !work.moving()
                && work.actions().contains(Action.ROLL)
                && !world.spec().canariesOf(work.id().name()).isEmpty();
        return work.runs(Action.REPLACE) || (work.actions().contains(Action.RETIRE) && !queued);
    }

    /** An add-on cannot take over a service account's association, so one that is to be deleted goes first. */
    private Optional<String> holdForAssociations(Step step) {
        Set<String> accounts = Change.set(step.changes(), Field.POD_IDENTITIES).keySet();
        return waitFor(
                step,
                ResourceKind.PODIDENTITY,
                work -> work.actions().contains(Action.DELETE)
                        && accounts.stream()
                                .anyMatch(account -> work.id().name().endsWith("/" + account)));
    }

    /** A stuck group holds up an add-on only if the cluster has no other nodes to run it on. */
    private Optional<String> holdAddon(Step step) {
        if (network(step.id())
                || !Set.of(Action.CREATE, Action.REPAIR, Action.UPDATE).contains(step.action())) {
            return Optional.empty();
        }
        boolean noNodes = !world.live().hasNodes();
        return waitFor(step, ADDON, work -> network(work.id()) && work.moving())
                .or(() -> waitFor(
                        step, NODEGROUP, work -> work.moving() ? work.has(NEW_NODES) : noNodes && work.has(MAKES)));
    }

    private Optional<String> waitFor(Step step, ResourceKind kind, Predicate<Work> first) {
        return of(kind).filter(work -> first.test(work) && !work.id().equals(step.id()))
                .findFirst()
                .map(work -> "waits for " + work.id());
    }

    private Stream<Work> of(ResourceKind kind) {
        return unfinished.getOrDefault(kind, Map.of()).values().stream();
    }

    private static boolean network(ResourceId addon) {
        return NETWORK.contains(addon.name());
    }

    private static Set<Action> with(Set<Action> actions, Action... more) {
        Set<Action> all = EnumSet.copyOf(actions);
        all.addAll(List.of(more));
        return all;
    }
}
