package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Digest;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The successor of a group whose immutable fields differ from the spec. */
final class Replacement {
    private static final int LONGEST_NAME = 63;
    private static final int SUFFIX = 6;

    private Replacement() {}

    /** A group may get its instance type from its launch template, and EKS then describes none. */
    static List<Change> causes(World world, NodegroupSpec group, Live live) {
        Fields.Builder actual = live.fields().toBuilder();
        if (group.instanceTypes() != null && !live.fields().has(Field.INSTANCE_TYPES)) {
            RequestParts.template(live.fields())
                    .flatMap(
                            template -> world.catalog().launchTemplate(template).value())
                    .ifPresent(template -> actual.put(Field.INSTANCE_TYPES, template.instanceType()));
        }
        List<Change> causes = Change.toward(DeclaredFields.immutable(group), actual.build());
        templateMadeAgain(world, group, live).ifPresent(causes::add);
        return causes;
    }

    /** A group holds its template by id, so it cannot use one that was deleted and made again under the same name. */
    static Optional<Change> templateMadeAgain(World world, NodegroupSpec group, Live live) {
        String id = live.fields().get(Field.TEMPLATE_ID);
        return Optional.ofNullable(group.launchTemplate())
                .filter(declared -> id != null
                        && declared.id() == null
                        && live.fields().text(Field.TEMPLATE_NAME).equals(declared.name()))
                .flatMap(declared -> world.catalog()
                        .launchTemplate(new NodegroupSpec.Template(null, declared.name(), null))
                        .value())
                .filter(template -> !template.id().equals(id))
                .map(template -> new Change(Field.TEMPLATE_ID, id, template.id(), Risk.NONE));
    }

    static boolean namesSuccessor(String name, String specName) {
        String stem = stem(specName) + "-";
        return name.startsWith(stem) && name.substring(stem.length()).matches("[0-9a-f]{" + SUFFIX + "}");
    }

    /** {@code ours} are the groups that stand for this name, oldest first; none of them matches the spec. */
    static Step step(World world, Proposals out, NodegroupSpec group, List<Live> ours) {
        Live old = predecessor(ours);
        Fields immutable = DeclaredFields.immutable(group);
        String subject = old.arn() + " " + immutable.values();

        ResourceId successor = IntStream.iterate(0, round -> round + 1)
                .mapToObj(round -> new ResourceId(
                        ResourceKind.NODEGROUP,
                        stem(group.name()) + "-" + Digest.of(subject, round).substring(0, SUFFIX)))
                .filter(name -> world.live().find(name).isEmpty())
                .findFirst()
                .orElseThrow();
        List<Change> cause = causes(world, group, old);
        String why = (cause.isEmpty()
                        ? old.id().name() + " is half deleted."
                        : "EKS cannot change this in place: " + Text.some(cause, 5) + ".")
                + " A successor, " + successor.name() + ", would be created beside "
                + old.id().name() + " at its live size, within the spec's bounds.";
        Need need = new Need(Approval.Verb.REPLACE, group.id(), subject, why);
        // Recreating a failed successor needs no new approval, as it removes nothing.
        boolean again =
                world.record(successor).attempts().setback(Action.CREATE).isPresent() && !world.approved(need);
        return new Creation(world, group, out)
                .successor(successor, old)
                .needing(again ? Optional.empty() : Optional.of(need))
                .checking(findings -> smaller(group, old).ifPresent(findings));
    }

    private static String stem(String specName) {
        return specName.substring(0, Math.min(specName.length(), LONGEST_NAME - SUFFIX - 1));
    }

    private static Optional<Finding> smaller(NodegroupSpec group, Live old) {
        int nodes = old.fields().number(Field.DESIRED_SIZE);
        return Optional.ofNullable(group.scalingConfig())
                .map(NodegroupSpec.Scaling::maxSize)
                .filter(max -> max < nodes)
                .map(max -> Finding.warning(
                                "SCALE_IN",
                                group.id(),
                                "The successor can have at most " + max + " of the " + nodes + " nodes that "
                                        + old.id().name() + " has now.",
                                "Raise maxSize, or check that the workloads fit before you retire the old group.")
                        .at(Field.MAX_SIZE));
    }

    /** The group to inherit from: the oldest one that has not failed, as a later successor was never confirmed. Workloads may be on any of them, so it gets the size of the largest. */
    private static Live predecessor(List<Live> ours) {
        Live old = ours.stream()
                .filter(live -> !live.is(Live.DELETE_FAILED))
                .findFirst()
                .orElse(ours.get(0));
        int nodes = ours.stream()
                .mapToInt(live -> live.fields().number(Field.DESIRED_SIZE))
                .max()
                .orElseThrow();
        return old.with(old.fields().toBuilder().put(Field.DESIRED_SIZE, nodes).build());
    }
}
