package eksreconciler.aws;

import eksreconciler.plan.Call;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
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
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshResponse;
import software.amazon.awssdk.services.eks.model.InsightsRefreshStatus;
import software.amazon.awssdk.services.eks.model.InvalidParameterException;
import software.amazon.awssdk.services.eks.model.InvalidRequestException;
import software.amazon.awssdk.services.eks.model.Update;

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
        return adapter(id.kind()).describe(reads.get(), cluster, id.name());
    }

    @Override
    public Map<ResourceId, Supplier<Optional<Live>>> list(String cluster, ResourceKind kind) {
        return adapter(kind).list(reads.get(), cluster);
    }

    @Override
    public Set<String> updateIds(String cluster, ResourceId id) {
        return Readings.read(() -> Set.copyOf(reads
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
        return Readings.read(() -> Readings.of(reads.get()
                .describeUpdate(request -> request.name(cluster)
                        .updateId(updateId)
                        .nodegroupName(nameIf(id, ResourceKind.NODEGROUP))
                        .addonName(nameIf(id, ResourceKind.ADDON)))
                .update()));
    }

    @Override
    public Optional<Refresh> insightsRefresh(String cluster) {
        EksClient eks = reads.get();
        return Readings.read(() -> {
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
        EksClient eks = writes.get();
        KindAdapter.Write write = Stream.of(ResourceKind.values())
                .flatMap(kind -> Stream.ofNullable(adapter(kind).writes(eks).get(intent.call())))
                .findFirst()
                .orElseThrow();
        try {
            // A request that has no field for the token ignores it.
            return new Accepted(write.send(intent.request().deepCopy().put(Call.TOKEN, token)));
        } catch (AwsServiceException e) {
            Problem problem = new Problem(AwsErrors.code(e), AwsErrors.message(e), List.of());
            boolean definite = e.statusCode() >= 400 && e.statusCode() < 500 && e.statusCode() != 408;
            return definite
                    ? new Refused(new Operation.Refusal(e.statusCode(), problem))
                    : new Unknown(e.statusCode() != 504, problem.toString());
        } catch (SdkClientException e) {
            return new Unknown(false, String.valueOf(e.getMessage()));
        }
    }

    static KindAdapter adapter(ResourceKind kind) {
        return switch (kind) {
            case CLUSTER -> new ClusterAdapter();
            case ACCESS -> new AccessEntryAdapter();
            case PODIDENTITY -> new PodIdentityAdapter();
            case NODEGROUP -> new NodegroupAdapter();
            case ADDON -> new AddonAdapter();
        };
    }

    private static @Nullable String nameIf(ResourceId id, ResourceKind kind) {
        return id.is(kind) ? id.name() : null;
    }
}
