package eksreconciler.simulator.eks;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.Category;
import software.amazon.awssdk.services.eks.model.DescribeInsightRequest;
import software.amazon.awssdk.services.eks.model.DescribeInsightResponse;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshRequest;
import software.amazon.awssdk.services.eks.model.DescribeInsightsRefreshResponse;
import software.amazon.awssdk.services.eks.model.Insight;
import software.amazon.awssdk.services.eks.model.InsightStatusValue;
import software.amazon.awssdk.services.eks.model.InsightSummary;
import software.amazon.awssdk.services.eks.model.InsightsFilter;
import software.amazon.awssdk.services.eks.model.InsightsRefreshStatus;
import software.amazon.awssdk.services.eks.model.ListInsightsRequest;
import software.amazon.awssdk.services.eks.model.ListInsightsResponse;
import software.amazon.awssdk.services.eks.model.StartInsightsRefreshRequest;
import software.amazon.awssdk.services.eks.model.StartInsightsRefreshResponse;

/**
 * Upgrade insights. They show what was true at the last refresh, which comes daily or on request. They cover the next
 * minor alone, but for those on deprecated APIs.
 */
record Insights(Cloud cloud) {
    private static final Duration DAY = Duration.ofDays(1);

    /** What a refresh would find. It passes once {@code curedBy}, an add-on, has another version. */
    record Check(
            String name,
            String version,
            InsightStatusValue status,
            @Nullable String curedBy) {
        String id() {
            return UUID.nameUUIDFromBytes((name + "/" + version).getBytes(StandardCharsets.UTF_8))
                    .toString();
        }

        Check passing() {
            return new Check(name, version, InsightStatusValue.PASSING, null);
        }
    }

    /** {@code shown} is as if EKS had just looked. */
    void set(ClusterState cluster, Check check, boolean shown) {
        catchUp(cluster);
        cluster.insightChecks.put(check.id(), check);
        if (shown && covers(cluster, check)) {
            show(cluster, check, cloud.timestamp());
        }
    }

    void addonMoved(ClusterState cluster, String addon) {
        catchUp(cluster);
        cluster.insightChecks.replaceAll((id, check) -> addon.equals(check.curedBy()) ? check.passing() : check);
    }

    void passAll(ClusterState cluster) {
        List.copyOf(cluster.insightChecks.values()).forEach(check -> set(cluster, check.passing(), true));
    }

    /** The daily refresh is made when it is next needed, so that a cluster at rest has nothing on the agenda. */
    void catchUp(ClusterState cluster) {
        long days = Duration.between(cluster.lastDailyRefresh, cloud.now()).dividedBy(DAY);
        if (days > 0) {
            cluster.lastDailyRefresh = cluster.lastDailyRefresh.plus(DAY.multipliedBy(days));
            refresh(cluster, cluster.lastDailyRefresh);
        }
    }

    void refresh(ClusterState cluster, Instant at) {
        Map<String, Check> found = new TreeMap<>();
        Stream.concat(standardChecks(cluster), cluster.insightChecks.values().stream())
                .filter(check -> covers(cluster, check))
                .forEach(check -> found.put(check.id(), check));
        cluster.insights.all().stream()
                .map(Insight::id)
                .filter(id -> !found.containsKey(id))
                .forEach(cluster.insights::remove);
        found.values().forEach(check -> show(cluster, check, at));
    }

    StartInsightsRefreshResponse startRefresh(StartInsightsRefreshRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        cluster.requireCreated();
        catchUp(cluster);
        boolean running = cluster.insightsRefresh
                .find(cluster.name)
                .filter(last -> last.endedAt() == null)
                .isPresent();
        if (running && cloud.has(Quirk.SECOND_INSIGHTS_REFRESH_REFUSED)) {
            throw Refusals.invalidRequest("An insights refresh is already in progress");
        }
        if (!running) {
            cluster.insightsRefresh.put(
                    cluster.name,
                    DescribeInsightsRefreshResponse.builder()
                            .status(InsightsRefreshStatus.IN_PROGRESS)
                            .startedAt(cloud.timestamp())
                            .build());
            cloud.after(
                    cloud.settings.duration(Activity.INSIGHTS_REFRESH, cluster.target),
                    cluster,
                    () -> endRefresh(cluster));
        }
        return StartInsightsRefreshResponse.builder()
                .status(InsightsRefreshStatus.IN_PROGRESS)
                .build();
    }

    DescribeInsightsRefreshResponse describeRefresh(DescribeInsightsRefreshRequest request) {
        return cloud.cluster(request.clusterName())
                .insightsRefresh
                .read(request.clusterName())
                .orElseThrow(() -> Refusals.notFound("No insights refresh found for cluster " + request.clusterName()));
    }

    private void endRefresh(ClusterState cluster) {
        catchUp(cluster);
        Optional<String> failure = cloud.faults.insightsRefreshFailures.take(cluster.name, cluster.name);
        if (failure.isEmpty()) {
            refresh(cluster, cloud.timestamp());
        }
        cluster.insightsRefresh.change(
                cluster.name,
                started -> started.toBuilder()
                        .status(failure.isPresent() ? InsightsRefreshStatus.FAILED : InsightsRefreshStatus.COMPLETED)
                        .message(failure.orElse(null))
                        .endedAt(cloud.timestamp())
                        .build());
    }

    private Stream<Check> standardChecks(ClusterState cluster) {
        String next = next(cluster);
        boolean trailing = cluster.nodegroups.all().stream()
                .anyMatch(group -> !group.version().equals(cluster.version()));
        boolean incompatible = cluster.addons.all().stream()
                .anyMatch(addon -> !cloud.catalog()
                        .product(addon.addonName())
                        .versionsFor(next)
                        .contains(addon.addonVersion()));
        return Stream.of(
                new Check("Cluster health issues", next, InsightStatusValue.PASSING, null),
                new Check(
                        "Kubelet version skew",
                        next,
                        trailing ? InsightStatusValue.WARNING : InsightStatusValue.PASSING,
                        null),
                new Check(
                        "EKS add-on version compatibility",
                        next,
                        incompatible ? InsightStatusValue.ERROR : InsightStatusValue.PASSING,
                        null));
    }

    private static boolean covers(ClusterState cluster, Check check) {
        int ahead = KubernetesVersions.compare(check.version(), next(cluster));
        return KubernetesVersions.isOffered(check.version())
                && (ahead == 0 || (ahead > 0 && check.name().startsWith("Deprecated APIs")));
    }

    private static String next(ClusterState cluster) {
        return "1." + (KubernetesVersions.minor(cluster.version()) + 1);
    }

    private static void show(ClusterState cluster, Check check, Instant at) {
        cluster.insights.put(
                check.id(),
                Insight.builder()
                        .id(check.id())
                        .name(check.name())
                        .category(Category.UPGRADE_READINESS)
                        .kubernetesVersion(check.version())
                        .description("Checks the cluster's readiness for Kubernetes " + check.version() + ": "
                                + check.name())
                        .recommendation("Resolve the findings before upgrading to Kubernetes " + check.version() + ".")
                        .insightStatus(each -> each.status(check.status())
                                .reason(
                                        check.status() == InsightStatusValue.PASSING
                                                ? "No issues detected."
                                                : check.name() + " reports a problem."))
                        .lastRefreshTime(at)
                        .lastTransitionTime(cluster.insights
                                .find(check.id())
                                .filter(last -> last.insightStatus().status() == check.status())
                                .map(Insight::lastTransitionTime)
                                .orElse(at))
                        .build());
    }

    ListInsightsResponse list(ListInsightsRequest request) {
        catchUp(cloud.cluster(request.clusterName()));
        InsightsFilter filter = Objects.requireNonNullElseGet(
                request.filter(), () -> InsightsFilter.builder().build());
        Page<Insight> page = cloud.cluster(request.clusterName())
                .insights
                .list(
                        request.nextToken(),
                        request.maxResults(),
                        insight -> allows(filter.categories(), insight.category())
                                && allows(filter.kubernetesVersions(), insight.kubernetesVersion())
                                && allows(
                                        filter.statuses(),
                                        insight.insightStatus().status()));
        return ListInsightsResponse.builder()
                .insights(page.map(Insights::summary))
                .nextToken(page.next())
                .build();
    }

    DescribeInsightResponse describe(DescribeInsightRequest request) {
        catchUp(cloud.cluster(request.clusterName()));
        Insight insight = cloud.cluster(request.clusterName())
                .insights
                .read(request.id())
                .orElseThrow(() -> Refusals.notFound("No insight found for ID: " + request.id()));
        return DescribeInsightResponse.builder().insight(insight).build();
    }

    private static <T> boolean allows(List<T> wanted, T value) {
        return wanted.isEmpty() || wanted.contains(value);
    }

    private static InsightSummary summary(Insight insight) {
        return InsightSummary.builder()
                .id(insight.id())
                .name(insight.name())
                .category(insight.category())
                .kubernetesVersion(insight.kubernetesVersion())
                .description(insight.description())
                .insightStatus(insight.insightStatus())
                .lastRefreshTime(insight.lastRefreshTime())
                .lastTransitionTime(insight.lastTransitionTime())
                .build();
    }
}
