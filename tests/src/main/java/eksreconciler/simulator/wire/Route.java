package eksreconciler.simulator.wire;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.eks.EksClient;

/** Where an EKS operation is served. Each {@code *} stands for the request's next path member. */
record Route(String verb, List<String> pattern, Method method) {
    private static final List<Route> ALL = """
            POST /clusters createCluster
            GET /clusters listClusters
            GET /clusters/* describeCluster
            DELETE /clusters/* deleteCluster
            POST /clusters/*/update-config updateClusterConfig
            POST /clusters/*/updates updateClusterVersion
            GET /clusters/*/updates listUpdates
            GET /clusters/*/updates/* describeUpdate
            GET /cluster-versions describeClusterVersions
            POST /clusters/*/insights listInsights
            GET /clusters/*/insights/* describeInsight
            POST /clusters/*/insights-refresh startInsightsRefresh
            GET /clusters/*/insights-refresh describeInsightsRefresh
            POST /clusters/*/node-groups createNodegroup
            GET /clusters/*/node-groups listNodegroups
            GET /clusters/*/node-groups/* describeNodegroup
            DELETE /clusters/*/node-groups/* deleteNodegroup
            POST /clusters/*/node-groups/*/update-config updateNodegroupConfig
            POST /clusters/*/node-groups/*/update-version updateNodegroupVersion
            POST /clusters/*/addons createAddon
            GET /clusters/*/addons listAddons
            GET /clusters/*/addons/* describeAddon
            DELETE /clusters/*/addons/* deleteAddon
            POST /clusters/*/addons/*/update updateAddon
            GET /addons/supported-versions describeAddonVersions
            GET /addons/configuration-schemas describeAddonConfiguration
            POST /clusters/*/access-entries createAccessEntry
            GET /clusters/*/access-entries listAccessEntries
            GET /clusters/*/access-entries/* describeAccessEntry
            POST /clusters/*/access-entries/* updateAccessEntry
            DELETE /clusters/*/access-entries/* deleteAccessEntry
            POST /clusters/*/access-entries/*/access-policies associateAccessPolicy
            GET /clusters/*/access-entries/*/access-policies listAssociatedAccessPolicies
            DELETE /clusters/*/access-entries/*/access-policies/* disassociateAccessPolicy
            GET /access-policies listAccessPolicies
            POST /clusters/*/pod-identity-associations createPodIdentityAssociation
            GET /clusters/*/pod-identity-associations listPodIdentityAssociations
            GET /clusters/*/pod-identity-associations/* describePodIdentityAssociation
            POST /clusters/*/pod-identity-associations/* updatePodIdentityAssociation
            DELETE /clusters/*/pod-identity-associations/* deletePodIdentityAssociation
            POST /tags/* tagResource
            DELETE /tags/* untagResource
            GET /tags/* listTagsForResource
            """.lines().map(Route::parse).toList();

    static Optional<Route> find(String verb, List<String> path) {
        return ALL.stream().filter(route -> route.matches(verb, path)).findFirst();
    }

    Iterator<String> pathValues(List<String> path) {
        return IntStream.range(0, path.size())
                .filter(i -> pattern.get(i).equals("*"))
                .mapToObj(path::get)
                .iterator();
    }

    SdkPojo newRequestBuilder() {
        try {
            return (SdkPojo) method.getParameterTypes()[0].getMethod("builder").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(method.getName() + " has no request builder", e);
        }
    }

    SdkPojo invoke(EksClient eks, Object request) {
        try {
            return (SdkPojo) method.invoke(eks, request);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.getName() + " is not public", e);
        }
    }

    private boolean matches(String requestVerb, List<String> path) {
        return verb.equals(requestVerb)
                && pattern.size() == path.size()
                && IntStream.range(0, path.size())
                        .allMatch(i ->
                                pattern.get(i).equals("*") || pattern.get(i).equals(path.get(i)));
    }

    private static Route parse(String line) {
        String[] words = line.split(" ");
        Method method = Arrays.stream(EksClient.class.getMethods())
                .filter(each -> each.getName().equals(words[2])
                        && each.getParameterCount() == 1
                        && SdkRequest.class.isAssignableFrom(each.getParameterTypes()[0]))
                .findFirst()
                .orElseThrow();
        return new Route(words[0], List.of(words[1].substring(1).split("/")), method);
    }
}
