package eksreconciler.spec.eksctl;

import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.read.Source;
import eksreconciler.spec.rules.Quoted;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Maps the keys of an eksctl managed node group that a live group shows too, and that can therefore be compared. */
final class ManagedNodeGroup {
    private ManagedNodeGroup() {}

    static Source convert(Section group, Source vpcSubnets) {
        group.describes(ResourceKind.NODEGROUP, group.peek("name").text());
        Source instanceTypes = instanceTypes(group);
        Source scaling = group.copy("minSize", "maxSize", "desiredSize=desiredCapacity");
        return group.copy(
                        "name",
                        "launchTemplate",
                        "releaseVersion",
                        "labels",
                        "tags",
                        "updateConfig",
                        "nodeRepairConfig")
                .with("instanceTypes", instanceTypes)
                .with("capacityType", capacityType(group))
                .with("subnets", subnets(group, vpcSubnets))
                .with("scalingConfig", scaling)
                .with("taints", taints(group.take("taints")))
                .with("onCreate", CreationSettings.of(group, instanceTypes, scaling));
    }

    private static Source instanceTypes(Section group) {
        Source many = group.take("instanceTypes");
        Source one = group.take("instanceType");
        if (one.isAbsent()) {
            return many.isList() && many.items().isEmpty() ? Source.ABSENT : many;
        }
        if (!many.items().isEmpty()) {
            group.ignore("instanceType", " beside instanceTypes", "Remove one of them.");
            return many;
        }
        return Source.list(one.line(), List.of(one));
    }

    private static Source capacityType(Section group) {
        // With instanceMarketOptions, a group that is not Spot is a capacity block.
        return group.takeFlag("spot")
                .filter(spot -> spot || !group.has("instanceMarketOptions"))
                .map(spot -> group.peek("spot").withText(spot ? "SPOT" : "ON_DEMAND"))
                .orElse(Source.ABSENT);
    }

    /** A subnet is given by its id, or by its name under {@code vpc.subnets}. */
    private static Source subnets(Section group, Source vpc) {
        Source subnets = group.take("subnets");
        if (!subnets.isList()) {
            return subnets;
        }
        List<Source> ids = new ArrayList<>();
        for (Source subnet : subnets.items()) {
            Source named = Stream.of("private", "public")
                    .map(kind -> vpc.get(kind).get(subnet.text()))
                    .filter(Source::isMap)
                    .findFirst()
                    .orElse(Source.ABSENT);
            if (named.isMap() && named.get("id").isAbsent()) {
                group.ignore(
                        "subnets",
                        ", as vpc.subnets gives no id for " + Quoted.of(subnet.text()),
                        "Write the subnets' ids.");
                return Source.ABSENT;
            }
            ids.add(named.isMap() ? named.get("id") : subnet);
        }
        return ids.isEmpty() ? Source.ABSENT : Source.list(subnets.line(), ids);
    }

    /** Besides a list, eksctl takes a map from key to "value:Effect". */
    private static Source taints(Source taints) {
        if (!taints.isMap()) {
            return taints;
        }
        List<Source> list = new ArrayList<>();
        taints.fields().forEach((key, rest) -> {
            int colon = rest.text().lastIndexOf(':');
            list.add(Source.map(rest.line(), Map.of())
                    .with("key", rest.withText(key))
                    .with("value", colon > 0 ? rest.withText(rest.text().substring(0, colon)) : Source.ABSENT)
                    .with("effect", rest.withText(rest.text().substring(colon + 1))));
        });
        return Source.list(taints.line(), list);
    }
}
