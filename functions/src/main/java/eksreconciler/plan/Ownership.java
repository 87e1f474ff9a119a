package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.EksRequest;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.UntagResourceRequest;

/** The steps that are the same for every kind: adopting, tagging, and letting go. */
public final class Ownership {
    private static final int MOST_TAGS = 50;

    private Ownership() {}

    /** The declared tags and ours, for a create call. */
    public static Map<String, String> tags(World world, @Nullable Map<String, String> declared) {
        Map<String, String> tags = new TreeMap<>(Objects.requireNonNullElse(declared, Map.of()));
        tags.put(Field.OWNER_TAG_KEY, world.installation().name());
        return tags;
    }

    public static Step adopt(World world, Live live) {
        Change owner = new Change(
                Field.OWNER,
                live.fields().get(Field.OWNER),
                world.installation().name(),
                Risk.NONE);
        String why = live.id() + " already exists in EKS, and this installation does not own it."
                + (owner.from() == null || owner.from().equals(owner.to())
                        ? ""
                        : " It is tagged as owned by " + owner.from() + ".");
        return tagging(live.id(), live, Action.ADOPT, List.of(owner))
                .needing(Optional.of(new Need(Approval.Verb.ADOPT, live.id(), live.arn(), why)));
    }

    public static void retag(World world, Proposals out, Live live, @Nullable Map<String, String> declared) {
        List<Change> changes = out.diffShared(live, Field.TAGS, declared);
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
                // If another installation has adopted it since, the tag is theirs and keeps its value.
                String tag = live.fields().get(Field.OWNER);
                Change owner = new Change(Field.OWNER, tag, world.installation().made(live) ? null : tag, Risk.NONE);
                out.add(tagging(id, live, Action.RELEASE, List.of(owner)).needing(Optional.of(release)));
            } else if (stillborn(world, live)) {
                out.add(Step.of(id, live.id(), Action.CLEAN_UP, delete.apply(live), List.of()));
            } else {
                String why = id
                        + " is no longer in the spec, so it would be deleted. To leave it running, unmanaged, approve "
                        + world.consent().approval(release) + " instead.";
                out.add(refine.apply(
                        live,
                        Step.of(id, live.id(), Action.DELETE, delete.apply(live), List.of())
                                .with(Risk.DISRUPTIVE)
                                .needing(Optional.of(new Need(Approval.Verb.DELETE, id, live.arn(), why)))));
            }
        }
    }

    /** Its creation failed, and perhaps the clean-up after that. */
    public static boolean stillborn(World world, Live live) {
        return live.is(Live.CREATE_FAILED)
                || (live.is(Live.DELETE_FAILED)
                        && world.record(live.id())
                                .attempts()
                                .setback(Action.CREATE)
                                .isPresent());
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
