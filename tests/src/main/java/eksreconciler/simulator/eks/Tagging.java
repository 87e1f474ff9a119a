package eksreconciler.simulator.eks;

import eksreconciler.simulator.Arns;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.ListTagsForResourceRequest;
import software.amazon.awssdk.services.eks.model.ListTagsForResourceResponse;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.TagResourceResponse;
import software.amazon.awssdk.services.eks.model.UntagResourceRequest;
import software.amazon.awssdk.services.eks.model.UntagResourceResponse;

/** Tags, on anything with an ARN. They change at once, even on a busy resource. */
record Tagging(Cloud cloud) {
    private record Tagged(Map<String, String> tags, Consumer<Map<String, String>> replace) {}

    TagResourceResponse tag(TagResourceRequest request) {
        Tagged resource = find(request.resourceArn());
        Map<String, String> tags = new TreeMap<>(resource.tags());
        tags.putAll(request.tags());
        Optional<String> problem = request.tags().isEmpty()
                ? Optional.of("At least one tag must be specified")
                : problem(request.tags(), tags.keySet(), cloud.isSetup());
        if (problem.isPresent()) {
            throw Refusals.badRequest(problem.get());
        }
        resource.replace().accept(tags);
        return TagResourceResponse.builder().build();
    }

    UntagResourceResponse untag(UntagResourceRequest request) {
        Tagged resource = find(request.resourceArn());
        if (request.tagKeys().isEmpty()
                || request.tagKeys().size() > 50
                || request.tagKeys().stream().anyMatch(Tagging::isReserved)) {
            throw Refusals.badRequest("Between 1 and 50 tag keys must be specified, and none may start with aws:");
        }
        Map<String, String> tags = new TreeMap<>(resource.tags());
        request.tagKeys().forEach(tags::remove);
        resource.replace().accept(tags);
        return UntagResourceResponse.builder().build();
    }

    ListTagsForResourceResponse list(ListTagsForResourceRequest request) {
        return ListTagsForResourceResponse.builder()
                .tags(find(request.resourceArn()).tags())
                .build();
    }

    /** For the tags of a create call. */
    static void validate(Map<String, String> tags) {
        Optional<String> problem = problem(tags, tags.keySet(), false);
        if (problem.isPresent()) {
            throw Refusals.invalidParameter(problem.get());
        }
    }

    /** Only AWS's own services may set {@code aws:} tags, and those do not count against the limit. */
    private static Optional<String> problem(Map<String, String> added, Set<String> allKeys, boolean byAws) {
        if (allKeys.stream().filter(key -> !isReserved(key)).count() > 50) {
            return Optional.of("A resource can have at most 50 tags");
        }
        if (!byAws && added.keySet().stream().anyMatch(Tagging::isReserved)) {
            return Optional.of("Tag keys must not start with aws:");
        }
        return added.entrySet().stream()
                .filter(tag -> tag.getKey().isEmpty()
                        || tag.getKey().length() > 128
                        || tag.getValue() == null
                        || tag.getValue().length() > 256)
                .findFirst()
                .map(tag ->
                        "Tag " + tag.getKey() + " is not valid: keys have 1 to 128 characters and values at most 256");
    }

    private static boolean isReserved(String key) {
        return key.regionMatches(true, 0, "aws:", 0, 4);
    }

    private Tagged find(@Nullable String arn) {
        String[] path = arn != null && arn.startsWith(Arns.EKS_PREFIX)
                ? arn.substring(Arns.EKS_PREFIX.length()).split("/")
                : new String[0];
        if (arn == null || path.length < 2) {
            throw Refusals.badRequest("Invalid resource ARN " + arn);
        }
        return Optional.ofNullable(cloud.states.get(path[1]))
                .flatMap(cluster -> find(cluster, path[0], arn))
                .orElseThrow(() -> Refusals.tagTargetNotFound("Resource was not found: " + arn));
    }

    private Optional<Tagged> find(ClusterState cluster, String type, String arn) {
        return switch (type) {
            case "cluster" ->
                Optional.of(cluster.cluster())
                        .filter(each -> each.arn().equals(arn))
                        .map(each -> new Tagged(
                                each.tags(),
                                tags -> cloud.clusters.put(
                                        each.name(), each.toBuilder().tags(tags).build())));
            case "nodegroup" ->
                withArn(cluster.nodegroups, Nodegroup::nodegroupArn, arn)
                        .map(each -> new Tagged(
                                each.tags(),
                                tags -> cluster.nodegroups.put(
                                        each.nodegroupName(),
                                        each.toBuilder().tags(tags).build())));
            case "addon" ->
                withArn(cluster.addons, Addon::addonArn, arn)
                        .map(each -> new Tagged(
                                each.tags(),
                                tags -> cluster.addons.put(
                                        each.addonName(),
                                        each.toBuilder().tags(tags).build())));
            case "access-entry" ->
                withArn(cluster.entries, AccessEntry::accessEntryArn, arn)
                        .map(each -> new Tagged(
                                each.tags(),
                                tags -> cluster.entries.put(
                                        each.principalArn(),
                                        each.toBuilder().tags(tags).build())));
            case "podidentityassociation" ->
                withArn(cluster.associations, PodIdentityAssociation::associationArn, arn)
                        .map(each -> new Tagged(
                                each.tags(),
                                tags -> cluster.associations.put(
                                        each.associationId(),
                                        each.toBuilder().tags(tags).build())));
            default -> Optional.empty();
        };
    }

    private static <T> Optional<T> withArn(LaggingStore<T> store, Function<T, String> arnOf, String arn) {
        return store.all().stream()
                .filter(each -> arnOf.apply(each).equals(arn))
                .findFirst();
    }
}
