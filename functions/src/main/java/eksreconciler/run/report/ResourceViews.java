package eksreconciler.run.report;

import eksreconciler.plan.Action;
import eksreconciler.plan.Operation;
import eksreconciler.plan.Plan;
import eksreconciler.plan.Verdict;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every resource that is declared or in EKS, with how it stands against the spec. */
final class ResourceViews {
    private ResourceViews() {}

    static List<ResourceView> of(World world, Plan plan) {
        Set<ResourceId> declared = world.spec().declared();
        SortedMap<ResourceId, ResourceId> names = new TreeMap<>();
        world.live().resources().values().forEach(live -> names.put(live.id(), world.nameOf(live)));
        world.records().values().stream()
                .filter(record -> record.operation() != null)
                .forEach(record -> names.put(record.id(), record.declaredAs()));

        Map<ResourceId, ResourceView.State> states = new HashMap<>();
        plan.stuckBehind().forEach(id -> states.put(id, ResourceView.State.DRIFTED));
        Set<ResourceId> adopted = new HashSet<>();
        for (Plan.Decision decision : plan.decisions()) {
            if (decision.step().action() == Action.ADOPT) {
                adopted.add(decision.step().target());
                names.put(decision.step().target(), decision.step().id());
            }
            states.put(
                    decision.step().id(),
                    decision.verdict() instanceof Verdict.Left
                            ? ResourceView.State.DRIFTED
                            : ResourceView.State.PENDING);
        }
        plan.findings().stream()
                .filter(Finding::blocks)
                .forEach(finding -> states.put(finding.resource(), ResourceView.State.FAILED));

        Set<ResourceId> present = Set.copyOf(names.values());
        declared.stream().filter(id -> !present.contains(id)).forEach(id -> names.putIfAbsent(id, id));
        List<ResourceView> views = new ArrayList<>();
        names.forEach((physical, name) -> {
            Optional<Live> live = world.live().find(physical);
            Optional<ResourceId> addon = live.flatMap(found -> owningAddon(world, found));
            ResourceId subject = addon.filter(id -> !declared.contains(physical) && managesPodIdentity(world, id))
                    .orElse(physical);
            ResourceId subjectName = names.getOrDefault(subject, subject);
            boolean unowned = world.live()
                            .find(subject)
                            .filter(found -> !world.owns(found))
                            .isPresent()
                    && !adopted.contains(subject)
                    && !(declared.contains(subject) && states.containsKey(subjectName));
            ResourceView.State state = plan.moving().contains(subject)
                    ? ResourceView.State.CHANGING
                    : unowned
                            ? ResourceView.State.UNMANAGED
                            : states.getOrDefault(subjectName, ResourceView.State.MATCHES);
            Fields fields = live.map(Live::fields).orElse(Fields.NONE);
            views.add(new ResourceView(
                    name,
                    StepView.physical(name, physical.name()),
                    state,
                    live.map(Live::status).orElse(null),
                    fields.get(Field.VERSION),
                    fields.has(Field.DESIRED_SIZE) ? fields.number(Field.DESIRED_SIZE) : null,
                    live.map(Live::issues).orElse(List.of()),
                    operation(world.record(physical).operation()),
                    addon.orElse(null)));
        });
        return views;
    }

    private static Optional<ResourceId> owningAddon(World world, Live association) {
        return Optional.ofNullable(association.fields().get(Field.OWNING_ADDON))
                .flatMap(arn -> world.live().all(ResourceKind.ADDON).stream()
                        .filter(addon -> addon.arn().equals(arn))
                        .findFirst())
                .map(Live::id);
    }

    /** An add-on that is declared without podIdentityAssociations leaves those that it has alone. */
    private static boolean managesPodIdentity(World world, ResourceId addon) {
        return world.spec().addons().stream()
                .noneMatch(declared -> declared.id().equals(addon) && declared.podIdentityAssociations() == null);
    }

    private static ResourceView.@Nullable Running operation(@Nullable Operation open) {
        if (open == null) {
            return null;
        }
        Operation.Start start = open.start();
        return new ResourceView.Running(
                open.intent().action(),
                open.intendedAt(),
                start != null && open.intent().call().startsUpdate() ? start.reference() : null);
    }
}
