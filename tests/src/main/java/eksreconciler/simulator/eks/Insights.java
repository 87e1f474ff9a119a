package eksreconciler.simulator.eks;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import software.amazon.awssdk.services.eks.model.Category;
import software.amazon.awssdk.services.eks.model.DescribeInsightRequest;
import software.amazon.awssdk.services.eks.model.DescribeInsightResponse;
import software.amazon.awssdk.services.eks.model.Insight;
import software.amazon.awssdk.services.eks.model.InsightStatusValue;
import software.amazon.awssdk.services.eks.model.InsightSummary;
import software.amazon.awssdk.services.eks.model.InsightsFilter;
import software.amazon.awssdk.services.eks.model.ListInsightsRequest;
import software.amazon.awssdk.services.eks.model.ListInsightsResponse;

/** Upgrade insights. A cluster has only those that were ordered. */
record Insights(Cloud cloud) {
    /** Returns the insight's id. */
    String set(ClusterState cluster, String name, String version, InsightStatusValue status) {
        String id = UUID.nameUUIDFromBytes((name + "/" + version).getBytes(StandardCharsets.UTF_8))
                .toString();
        cluster.insightRemedies.remove(id);
        cluster.insights.put(
                id,
                Insight.builder()
                        .id(id)
                        .name(name)
                        .category(Category.UPGRADE_READINESS)
                        .kubernetesVersion(version)
                        .description("Checks the cluster's readiness for Kubernetes " + version + ": " + name)
                        .recommendation("Resolve the findings before upgrading to Kubernetes " + version + ".")
                        .insightStatus(each -> each.status(status)
                                .reason(
                                        status == InsightStatusValue.PASSING
                                                ? "No issues detected."
                                                : name + " reports a problem."))
                        .lastRefreshTime(cloud.timestamp())
                        .lastTransitionTime(cloud.timestamp())
                        .build());
        return id;
    }

    void addonMoved(ClusterState cluster, String addon) {
        for (Insight insight : cluster.insights.all()) {
            if (addon.equals(cluster.insightRemedies.get(insight.id()))) {
                pass(cluster, insight);
            }
        }
    }

    void pass(ClusterState cluster, Insight insight) {
        set(cluster, insight.name(), insight.kubernetesVersion(), InsightStatusValue.PASSING);
    }

    ListInsightsResponse list(ListInsightsRequest request) {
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
