package eksreconciler.run.observe;

import eksreconciler.plan.Action;
import eksreconciler.plan.Generation;
import eksreconciler.plan.Kind;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Planner;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.Verdict;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An alias such as {@code latest} keeps the meaning that it had at the last apply. This reports newer meanings, and takes newer AMI releases where {@code policy.autoPatch} allows it. */
final class AutoPatch {
    private AutoPatch() {}

    static List<Finding> availableUpdates(Planner planner, World world) {
        boolean autoPatch = world.spec().policy().patches();
        List<Finding> notes = new ArrayList<>();
        planner.resolve(world)
                .forEach((key, meaning) -> world.pin(key)
                        .filter(pin -> !pin.equals(meaning))
                        .ifPresent(pin -> notes.add(Finding.note(
                                "UPDATE_AVAILABLE",
                                resource(key),
                                "The alias in " + key.split(" ", 2)[1] + " now means " + meaning
                                        + "; it was applied as " + pin + ".",
                                autoPatch
                                                && release(key)
                                                && Versions.compare(meaning, pin) > 0
                                                && !wentBackFrom(meaning, resource(key), world)
                                        ? "Nothing: policy.autoPatch takes it in the roll window."
                                        : "To take it, apply the spec again."))));
        return notes;
    }

    /**
     * Inside the window, {@code releaseVersion: latest} moves on to a newer release, and each group's roll to it is
     * requested once, unless someone has made that roll already. So a release that someone goes back from is not tried again.
     */
    static World patched(Planner planner, World world) {
        if (!world.stance().run().automatic()
                || world.stance().halt().isPresent()
                || !world.spec().policy().patchesAt(world.now())) {
            return world;
        }
        Map<String, String> moved = new TreeMap<>(planner.resolve(world));
        moved.entrySet()
                .removeIf(pin -> !release(pin.getKey())
                        || world.pin(pin.getKey())
                                .filter(old -> Versions.compare(pin.getValue(), old) <= 0)
                                .isPresent());
        if (moved.isEmpty()) {
            return world;
        }
        Set<ResourceId> behind = heldByDrift(world, planner.next(pinning(moved, world)));
        moved.keySet().removeIf(key -> behind.contains(resource(key)));
        return pinning(moved, world);
    }

    /** A canary is not patched if its roll would also undo drift. It then tests nothing, so its followers are not patched either. */
    private static Set<ResourceId> heldByDrift(World world, Plan plan) {
        Set<ResourceId> behind = plan.decisions().stream()
                .filter(decision -> decision.verdict() instanceof Verdict.Left
                        && decision.step().action() == Action.ROLL)
                .map(decision -> decision.step().id())
                .collect(Collectors.toCollection(TreeSet::new));
        // The release of a group that is being changed is unknown, so it is patched at a later sweep.
        world.owned(ResourceKind.NODEGROUP).stream()
                .filter(live -> !world.settled(live.id()))
                .map(world::nameOf)
                .forEach(behind::add);
        List<ResourceId> followers;
        do {
            followers = world.spec().nodegroups().stream()
                    .filter(group -> Json.listOrEmpty(group.rollAfter()).stream()
                            .anyMatch(first -> behind.contains(new ResourceId(ResourceKind.NODEGROUP, first))))
                    .map(NodegroupSpec::id)
                    .toList();
        } while (behind.addAll(followers));
        return behind;
    }

    private static World pinning(Map<String, String> moved, World world) {
        Map<String, String> pins = new TreeMap<>(world.generation().pins());
        pins.putAll(moved);
        List<RequestedChange> requests = new ArrayList<>(world.consent().pending());
        moved.forEach((key, release) -> request(requests, key, release, world));
        return world.with(new Generation(world.generation().number(), world.spec(), pins))
                .with(world.consent().withPending(requests));
    }

    /** Puts the new release after a pending request for the old one, or else first, and lets later requests start from it. */
    private static void request(List<RequestedChange> requests, String key, String release, World world) {
        // A group that is still to be created will get the new release, so its later requests start from that.
        requests.replaceAll(later -> later.resource().equals(resource(key))
                        && Field.RELEASE.equals(later.field())
                        && later.from() != null
                        && world.pin(key).equals(Optional.of(later.from()))
                        && world.live().find(later.target()).isEmpty()
                        && world.settled(later.target())
                ? later.withValues(release, later.to())
                : later);
        for (Live group : world.owned(ResourceKind.NODEGROUP)) {
            ResourceId id = world.nameOf(group);
            if (!id.equals(resource(key))) {
                continue;
            }
            Predicate<RequestedChange> ofRelease =
                    request -> request.target().equals(group.id()) && Field.RELEASE.equals(request.field());
            int after = IntStream.range(0, requests.size())
                    .filter(i -> ofRelease.test(requests.get(i))
                            && world.pin(key)
                                    .equals(Optional.ofNullable(requests.get(i).to())))
                    .max()
                    .orElse(-1);
            String from = after < 0
                    ? group.fields().text(Field.RELEASE)
                    : Objects.requireNonNull(requests.get(after).to());
            boolean runsThatVersion = group.version()
                    .filter(version -> key.equals(Kind.pinKey(id, Field.RELEASE, version)))
                    .isPresent();
            if ((after >= 0 || runsThatVersion)
                    && Versions.compare(from, release) < 0
                    && !world.record(group.id()).attempts().hasRun(release)) {
                requests.replaceAll(later -> ofRelease.test(later) && from.equals(later.from())
                        ? later.withValues(release, later.to())
                        : later);
                requests.add(
                        after + 1,
                        new RequestedChange(
                                id,
                                group.id(),
                                group.arn(),
                                Action.ROLL,
                                Field.RELEASE,
                                from,
                                release,
                                group.fields().number(Field.DESIRED_SIZE),
                                List.of(),
                                null,
                                RequestedChange.AUTO_PATCH,
                                world.now()));
            }
        }
    }

    private static boolean wentBackFrom(String release, ResourceId id, World world) {
        return world.owned(ResourceKind.NODEGROUP).stream()
                .anyMatch(group -> world.nameOf(group).equals(id)
                        && world.record(group.id()).attempts().hasRun(release)
                        && Versions.compare(group.fields().text(Field.RELEASE), release) < 0);
    }

    private static ResourceId resource(String pinKey) {
        return ResourceId.parse(pinKey.split(" ", 2)[0]);
    }

    private static boolean release(String pinKey) {
        return pinKey.contains(" " + Field.RELEASE + " ");
    }
}
