package eksreconciler.aws;

import eksreconciler.plan.Intent;
import eksreconciler.plan.live.Live;
import eksreconciler.run.port.Eks;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshResponse;
import software.amazon.awssdk.services.eks.model.InsightsRefreshStatus;
import software.amazon.awssdk.services.eks.model.InvalidParameterException;
import software.amazon.awssdk.services.eks.model.InvalidRequestException;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociationSummary;

/** The {@link Eks} port over the SDK. */
public final class EksAdapter implements Eks {
    private final Supplier<EksClient> reads;
    private final Supplier<EksClient> writes;

    /** The client for {@code writes} must not retry. */
    public EksAdapter(Supplier<EksClient> reads, Supplier<EksClient> writes) {
        this.reads = reads;
        this.writes = writes;
    }

    @Override
    public Optional<Live> describe(String cluster, ResourceId id) {
        EksClient eks = reads.get();
        String name = id.name();
        return switch (id.kind()) {
            case CLUSTER ->
                read(() -> Readings.of(
                        eks.describeCluster(request -> request.name(name)).cluster()));
            case NODEGROUP ->
                read(() -> Readings.of(eks.describeNodegroup(
                                request -> request.clusterName(cluster).nodegroupName(name))
                        .nodegroup()));
            case ADDON ->
                read(() -> addon(
                        eks.describeAddon(
                                        request -> request.clusterName(cluster).addonName(name))
                                .addon(),
                        cluster));
            case ACCESS ->
                read(() -> Readings.of(
                        eks.describeAccessEntry(
                                        request -> request.clusterName(cluster).principalArn(name))
                                .accessEntry(),
                        eks
                                .listAssociatedAccessPoliciesPaginator(
                                        request -> request.clusterName(cluster).principalArn(name))
                                .associatedAccessPolicies()
                                .stream()
                                .toList()));
            case PODIDENTITY -> {
                String[] parts = name.split("/", 2);
                yield Optional.ofNullable(
                                podIdentities(cluster, parts[0], parts[1]).get(id))
                        .flatMap(Supplier::get);
            }
        };
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(String cluster, ResourceKind kind) {
        EksClient eks = reads.get();
        return switch (kind) {
            case CLUSTER -> named(cluster, kind, () -> Stream.of(cluster));
            case NODEGROUP ->
                named(
                        cluster,
                        kind,
                        () ->
                                eks
                                        .listNodegroupsPaginator(request -> request.clusterName(cluster))
                                        .nodegroups()
                                        .stream());
            case ADDON ->
                named(
                        cluster,
                        kind,
                        () -> eks.listAddonsPaginator(request -> request.clusterName(cluster)).addons().stream());
            case ACCESS ->
                named(
                        cluster,
                        kind,
                        () ->
                                eks
                                        .listAccessEntriesPaginator(request -> request.clusterName(cluster))
                                        .accessEntries()
                                        .stream());
            case PODIDENTITY -> podIdentities(cluster, null, null);
        };
    }

    @Override
    public Set<String> updateIds(String cluster, ResourceId id) {
        return read(() -> Set.copyOf(reads
                        .get()
                        .listUpdatesPaginator(request -> request.name(cluster)
                                .nodegroupName(nameIf(id, ResourceKind.NODEGROUP))
                                .addonName(nameIf(id, ResourceKind.ADDON)))
                        .updateIds()
                        .stream()
                        .toList()))
                .orElse(Set.of());
    }

    @Override
    public Optional<Update> update(String cluster, ResourceId id, String updateId) {
        return read(() -> Readings.of(reads.get()
                .describeUpdate(request -> request.name(cluster)
                        .updateId(updateId)
                        .nodegroupName(nameIf(id, ResourceKind.NODEGROUP))
                        .addonName(nameIf(id, ResourceKind.ADDON)))
                .update()));
    }

    @Override
    public Optional<Refresh> insightsRefresh(String cluster) {
        EksClient eks = reads.get();
        return read(() -> {
                    DescribeInsightsRefreshResponse refresh;
                    try {
                        refresh = eks.describeInsightsRefresh(request -> request.clusterName(cluster));
                    } catch (InvalidRequestException | InvalidParameterException e) {
                        // What EKS answers for a cluster that never had one is not documented.
                        return Optional.<Refresh>empty();
                    }
                    Instant started = Objects.requireNonNullElse(refresh.startedAt(), Instant.EPOCH)
                            .truncatedTo(ChronoUnit.SECONDS);
                    boolean listed = refresh.status() == InsightsRefreshStatus.COMPLETED
                            && eks.listInsightsPaginator(request -> request.clusterName(cluster)).insights().stream()
                                    .anyMatch(insight -> insight.lastRefreshTime() != null
                                            && !insight.lastRefreshTime().isBefore(started));
                    return Optional.of(new Refresh(
                            String.valueOf(refresh.statusAsString()),
                            Objects.requireNonNullElse(refresh.message(), ""),
                            refresh.endedAt(),
                            listed));
                })
                .flatMap(refresh -> refresh);
    }

    @Override
    public Answer send(Intent intent, String token) {
        return EksWrites.send(writes.get(), intent, token);
    }

    private Live addon(Addon addon, String cluster) {
        return Readings.of(
                addon,
                addon.podIdentityAssociations().stream()
                        .flatMap(arn -> association(cluster, arn.substring(arn.lastIndexOf('/') + 1)).stream())
                        .toList());
    }

    private Map<ResourceId, Supplier<Optional<Live>>> named(
            String cluster, ResourceKind kind, Supplier<Stream<String>> names) {
        Map<ResourceId, Supplier<Optional<Live>>> readers = new TreeMap<>();
        read(() -> names.get().map(name -> new ResourceId(kind, name)).toList())
                .orElse(List.of())
                .forEach(id -> readers.put(id, () -> describe(cluster, id)));
        return readers;
    }

    private Map<ResourceId, Supplier<Optional<Live>>> podIdentities(
            String cluster, @Nullable String namespace, @Nullable String account) {
        List<PodIdentityAssociationSummary> summaries = read(() -> reads
                        .get()
                        .listPodIdentityAssociationsPaginator(request -> request.clusterName(cluster)
                                .namespace(namespace)
                                .serviceAccount(account))
                        .associations()
                        .stream()
                        .toList())
                .orElse(List.of());
        Map<ResourceId, Supplier<Optional<Live>>> readers = new TreeMap<>();
        summaries.forEach(summary -> readers.put(
                ResourceId.podIdentity(summary.namespace(), summary.serviceAccount()),
                () -> association(cluster, summary.associationId()).map(Readings::of)));
        return readers;
    }

    private Optional<PodIdentityAssociation> association(String cluster, String id) {
        return read(() -> reads.get()
                .describePodIdentityAssociation(
                        request -> request.clusterName(cluster).associationId(id))
                .association());
    }

    private static @Nullable String nameIf(ResourceId id, ResourceKind kind) {
        return id.is(kind) ? id.name() : null;
    }

    private static <T> Optional<T> read(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (AwsServiceException e) {
            // A cluster that was made again may be back in CONFIG_MAP mode, which has no entries.
            if (Errors.notFound(e) || Errors.message(e).contains("authentication mode must be set")) {
                return Optional.empty();
            }
            throw Errors.denied(e) ? new ReadDenied(Errors.message(e), e) : e;
        }
    }
}
