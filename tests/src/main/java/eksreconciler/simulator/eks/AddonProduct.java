package eksreconciler.simulator.eks;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AddonInfo;
import software.amazon.awssdk.services.eks.model.AddonVersionInfo;
import software.amazon.awssdk.services.eks.model.Compatibility;

/**
 * An add-on that EKS offers.
 *
 * @param needsNodes whether it is DEGRADED in a cluster without nodes
 * @param serviceAccount the one that can take a pod identity, if any
 * @param schema the JSON Schema of its configurationValues
 */
public record AddonProduct(
        String name,
        String type,
        String namespace,
        boolean needsNodes,
        @Nullable String serviceAccount,
        String schema,
        List<Version> versions) {

    /** One version, the Kubernetes versions it suits, and those for which it is the default. */
    public record Version(String name, List<String> compatible, List<String> defaultFor) {
        /** Kubernetes versions are given by their minors: 29 to 34. */
        public static Version of(String name, int fromMinor, int toMinor, int... defaultFor) {
            return new Version(
                    name, named(IntStream.rangeClosed(fromMinor, toMinor)), named(Arrays.stream(defaultFor)));
        }

        private static List<String> named(IntStream minors) {
            return minors.mapToObj(minor -> "1." + minor).toList();
        }
    }

    /** Keeps the versions newest first, as EKS lists them. */
    public AddonProduct {
        versions = versions.stream()
                .sorted((left, right) -> KubernetesVersions.compare(right.name(), left.name()))
                .toList();
    }

    /** An add-on that takes any configuration and suits every Kubernetes version. Its first version is the default. */
    public static AddonProduct simple(String name, String... versions) {
        return new AddonProduct(
                name,
                "observability",
                "kube-system",
                false,
                null,
                "{\"type\":\"object\"}",
                Arrays.stream(versions)
                        .map(version -> new Version(
                                version,
                                KubernetesVersions.OFFERED,
                                version.equals(versions[0]) ? KubernetesVersions.OFFERED : List.of()))
                        .toList());
    }

    public Optional<String> defaultVersion(String kubernetes) {
        return versions.stream()
                .filter(version -> version.defaultFor().contains(kubernetes))
                .map(Version::name)
                .findFirst();
    }

    /** Newest first. */
    public List<String> versionsFor(String kubernetes) {
        return versions.stream()
                .filter(version -> version.compatible().contains(kubernetes))
                .map(Version::name)
                .toList();
    }

    AddonProduct with(Version added) {
        Stream<Version> others = versions.stream()
                .filter(version -> !version.name().equals(added.name()))
                .map(version -> new Version(
                        version.name(),
                        version.compatible(),
                        version.defaultFor().stream()
                                .filter(each -> !added.defaultFor().contains(each))
                                .toList()));
        return new AddonProduct(
                name,
                type,
                namespace,
                needsNodes,
                serviceAccount,
                schema,
                Stream.concat(others, Stream.of(added)).toList());
    }

    /** As DescribeAddonVersions shows it, for one Kubernetes version or for all. */
    AddonInfo describe(@Nullable String kubernetes) {
        boolean requiresValues = AddonRules.requiresValues(schema);
        return AddonInfo.builder()
                .addonName(name)
                .type(type)
                .publisher("eks")
                .owner("aws")
                .defaultNamespace(namespace)
                .addonVersions(versions.stream()
                        .filter(version ->
                                kubernetes == null || version.compatible().contains(kubernetes))
                        .map(version -> describe(
                                version,
                                kubernetes == null ? version.compatible() : List.of(kubernetes),
                                requiresValues))
                        .toList())
                .build();
    }

    private AddonVersionInfo describe(Version version, List<String> clusterVersions, boolean requiresValues) {
        return AddonVersionInfo.builder()
                .addonVersion(version.name())
                .architecture("amd64", "arm64")
                .computeTypes("ec2")
                .requiresConfiguration(requiresValues)
                .requiresIamPermissions(serviceAccount != null)
                .compatibilities(clusterVersions.stream()
                        .map(each -> Compatibility.builder()
                                .clusterVersion(each)
                                .platformVersions("*")
                                .defaultVersion(version.defaultFor().contains(each))
                                .build())
                        .toList())
                .build();
    }
}
