package eksreconciler.cli.export;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceKind;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.ResourceNotFoundException;

/** Finds what CloudFormation owns. Our usual reads leave out aws: tags, so each resource is described once more. */
record CloudFormationOwners(EksClient eks, String cluster) {
    Optional<Finding> check(Live live) {
        Map<String, String> tags = tags(live);
        Optional<String> stack = Optional.ofNullable(tags.get("aws:cloudformation:stack-name"))
                .or(() -> Optional.ofNullable(tags.get("aws:cloudformation:stack-id")))
                .map(name -> "The CloudFormation stack " + name);
        // eksctl makes clusters and node groups through stacks, which do not always leave their own tags.
        boolean eksctl = tags.containsKey("alpha.eksctl.io/nodegroup-name")
                || (live.id().is(ResourceKind.CLUSTER) && tags.containsKey("alpha.eksctl.io/cluster-name"));
        return stack.or(() ->
                        Optional.of("One of eksctl's CloudFormation stacks").filter(any -> eksctl))
                .map(owner -> Finding.warning(
                        "CLOUDFORMATION_OWNED",
                        live.id(),
                        owner + " owns this. Updating that stack may undo changes, and deleting it deletes this.",
                        "Give it DeletionPolicy: Retain and take it out of that stack, or leave the stack alone."));
    }

    private Map<String, String> tags(Live live) {
        String name = live.id().name();
        try {
            return switch (live.id().kind()) {
                case CLUSTER ->
                    eks.describeCluster(request -> request.name(name)).cluster().tags();
                case NODEGROUP ->
                    eks.describeNodegroup(
                                    request -> request.clusterName(cluster).nodegroupName(name))
                            .nodegroup()
                            .tags();
                case ADDON ->
                    eks.describeAddon(request -> request.clusterName(cluster).addonName(name))
                            .addon()
                            .tags();
                case ACCESS ->
                    eks.describeAccessEntry(
                                    request -> request.clusterName(cluster).principalArn(name))
                            .accessEntry()
                            .tags();
                case PODIDENTITY ->
                    eks.describePodIdentityAssociation(request -> request.clusterName(cluster)
                                    .associationId(live.fields().get(Field.ASSOCIATION_ID)))
                            .association()
                            .tags();
            };
        } catch (ResourceNotFoundException e) {
            return Map.of();
        }
    }
}
