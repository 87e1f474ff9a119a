package eksreconciler.plan;

import eksreconciler.plan.live.Admins;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.EksRequest;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.UntagResourceRequest;

/** The steps that are the same for every kind: adopt, tag, release and delete. */
public final class Ownership {
    private static final int MOST_TAGS = 50;

    private Ownership() {}

    /** The declared tags and ours, for a create call. */
    public static Map<String, String> tags(World world, @Nullable Map<String, String> declared) {
        Map<String, String> tags = new TreeMap<>(Objects.requireNonNullElse(declared, Map.of()));
        tags.put(Field.OWNER_TAG_KEY, world.installation().name());
        return tags;
    }

    /** The tag with a node group's name in the spec, unless its other tags and our owner tag leave no room for it. */
    @Internal
    public static Optional<Change> nameTag(ResourceId id, Fields fields) {
        Set<String> others = new TreeSet<>(fields.family(Field.TAGS).keySet());
        others.removeAll(Set.of(Spec.OWNER_TAG_KEY, Spec.NAME_TAG_KEY));
        return Optional.of(new Change(Field.SPEC_NAME, fields.get(Field.SPEC_NAME), id.name(), Risk.NONE))
                .filter(tag -> id.is(ResourceKind.NODEGROUP)
                        && !id.name().equals(tag.from())
                        && others.size() + 2 <= MOST_TAGS);
    }

    public static Step adopt(World world, Live live) {
        return adopt(world, live.id(), live);
    }

    /** {@code id} is the resource's name in the spec. */
    @Internal
    public static Step adopt(World world, ResourceId id, Live live) {
        Change owner = new Change(
                Field.OWNER,
                live.fields().get(Field.OWNER),
                world.installation().name(),
                Risk.NONE);
        String why = live.id() + " already exists in EKS, and this installation does not own it."
                + (owner.from() == null || owner.from().equals(owner.to())
                        ? ""
                        : " It is tagged as owned by " + owner.from() + ".");
        if (!id.equals(live.id())) {
            why += " It was made as the successor of " + id.name() + ", so it is adopted under that name.";
        }
        return tagging(
                        id,
                        live,
                        Action.ADOPT,
                        Stream.concat(Stream.of(owner), nameTag(id, live.fields()).stream())
                                .toList())
                .needing(Optional.of(new Need(Approval.Verb.ADOPT, id, live.arn(), why)));
    }

    public static void retag(World world, Proposals out, Live live, @Nullable Map<String, String> declared) {
        retag(world, out, live, declared, change -> true);
    }

    @Internal
    public static void retag(
            World world, Proposals out, Live live, @Nullable Map<String, String> declared, Predicate<Change> which) {
        List<Change> changes = new ArrayList<>(out.diffShared(live, Field.TAGS, declared).stream()
                .filter(which)
                .toList());
        // AWS allows 50 tags. If the declared ones need the room, our name tag is removed.
        Fields after = Change.apply(changes, live.fields());
        if (after.has(Field.SPEC_NAME) && after.family(Field.TAGS).size() == MOST_TAGS + 1) {
            changes.add(new Change(Field.SPEC_NAME, after.get(Field.SPEC_NAME), null, Risk.NONE));
        }
        // Removals go first, as they make room.
        List<Change> removals =
                changes.stream().filter(change -> change.to() == null).toList();
        ResourceId id = world.nameOf(live);
        out.split(
                live, Action.TAG, removals.isEmpty() ? changes : removals, part -> tagging(id, live, Action.TAG, part));
    }

    /**
     * Releases or deletes what we own and the spec no longer holds.
     *
     * @param refine adds the kind's own holds and checks to a delete
     */
    public static void drop(
            World world,
            Proposals out,
            ResourceKind kind,
            Function<Live, EksRequest> delete,
            BiFunction<Live, Step, Step> refine) {
        Set<ResourceId> declared = world.spec().declared();
        for (Live live : world.owned(kind)) {
            ResourceId id = world.nameOf(live);
            if (declared.contains(id)) {
                continue;
            }
            Need release = releaseOf(id, live);
            if (world.approved(release)) {
                release(world, id, live, release).forEach(out::add);
            } else if (stillborn(world, live) && createdByUs(world, live)) {
                out.add(Step.of(id, live.id(), Action.CLEAN_UP, delete.apply(live), List.of()));
            } else {
                String why = id
                        + " is no longer in the spec, so it would be deleted. To leave it running, unmanaged, approve "
                        + world.consent().approval(release) + " instead.";
                out.add(refine.apply(
                        live,
                        Step.of(id, live.id(), Action.DELETE, delete.apply(live), List.of())
                                .with(Risk.GUARDED)
                                .needing(Optional.of(new Need(Approval.Verb.DELETE, id, live.arn(), why)))));
            }
        }
    }

    /** Whether its creation failed. Our clean-up of it may have failed too. */
    public static boolean stillborn(World world, Live live) {
        return live.is(Live.CREATE_FAILED)
                || (live.is(Live.DELETE_FAILED)
                        && world.record(live.id())
                                .attempts()
                                .setback(Action.CREATE)
                                .isPresent());
    }

    /** Deletes a resource whose creation failed, so that it can be created again. One that we adopted takes an approval. */
    @Internal
    public static Step cleanUp(World world, Live live, EksRequest delete) {
        ResourceId id = world.nameOf(live);
        Step step = Step.of(id, live.id(), Action.CLEAN_UP, delete, List.of());
        if (createdByUs(world, live)) {
            return step;
        }
        String why = live.id() + " is " + live.status()
                + ", and was not created by this installation. It would be deleted and created again.";
        Need replace = new Need(Approval.Verb.REPLACE, id, live.arn(), why);
        return step.with(Risk.GUARDED)
                .needing(Optional.of(
                        world.approved(replace) ? replace : new Need(Approval.Verb.DELETE, id, live.arn(), why)));
    }

    /** On leaving CONFIG_MAP, EKS makes an admin entry for whoever created the cluster. One made later is someone else's. */
    @Internal
    public static boolean madeForClusterCreator(World world, Live entry) {
        Landed hop = world.record(world.spec().id()).landed();
        return Admins.includes(entry) && (hop == null || !entry.createdAt().isAfter(hop.at()));
    }

    /** Format 1 has no failedCreate, only the failure itself. */
    private static boolean createdByUs(World world, Live failed) {
        Attempts attempts = world.record(failed.id()).attempts();
        return failed.arn().equals(attempts.failedCreate())
                || attempts.setback(Action.CREATE)
                        .filter(setback -> setback.action() == Action.CREATE || setback.action() == Action.REPLACE)
                        .isPresent();
    }

    /** A successor keeps its name tag, or gets it first, so that it is known when it is adopted again. */
    private static List<Step> release(World world, ResourceId id, Live live, Need need) {
        boolean successor = !id.equals(live.id());
        boolean tagged = world.installation().made(live);
        Stream<Step> naming = nameTag(id, live.fields()).filter(any -> successor && tagged).stream()
                .map(name -> tagging(id, live, Action.TAG, List.of(name)));
        // If another installation has adopted it since, the tags are theirs and keep their values.
        String tag = live.fields().get(Field.OWNER);
        List<Change> changes = new ArrayList<>(List.of(new Change(Field.OWNER, tag, tagged ? null : tag, Risk.NONE)));
        if (tagged && !successor && live.fields().has(Field.SPEC_NAME)) {
            changes.add(new Change(Field.SPEC_NAME, live.fields().get(Field.SPEC_NAME), null, Risk.NONE));
        }
        return Stream.concat(
                        naming,
                        Stream.of(tagging(id, live, Action.RELEASE, changes).needing(Optional.of(need))))
                .toList();
    }

    private static Need releaseOf(ResourceId id, Live live) {
        return new Need(Approval.Verb.RELEASE, id, live.arn(), id + " would be left running, unmanaged.");
    }

    /** The changes all set tags, or all remove them. */
    private static Step tagging(ResourceId id, Live live, Action action, List<Change> changes) {
        Map<String, String> set = Change.set(changes, Field.TAGS);
        EksRequest request = set.isEmpty()
                ? UntagResourceRequest.builder()
                        .resourceArn(live.arn())
                        .tagKeys(changes.stream()
                                .map(change -> change.field().substring(Field.TAGS.length()))
                                .toList())
                        .build()
                : TagResourceRequest.builder().resourceArn(live.arn()).tags(set).build();
        return Step.of(id, live.id(), action, request, changes).checking(findings -> {
            int total = Change.apply(changes, live.fields()).family(Field.TAGS).size();
            if (!set.isEmpty() && total > MOST_TAGS) {
                findings.accept(Finding.error(
                                "TOO_MANY_TAGS",
                                id,
                                "With the tags that it has in EKS, it would have " + total + "; the limit is "
                                        + MOST_TAGS + ".",
                                "Remove some tags, from the spec or in EKS.")
                        .at("tags"));
            }
        });
    }
}
