package eksreconciler.simulator.eks;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.eks.model.ClusterVersionInformation;
import software.amazon.awssdk.services.eks.model.DescribeClusterVersionsRequest;
import software.amazon.awssdk.services.eks.model.DescribeClusterVersionsResponse;
import software.amazon.awssdk.services.eks.model.VersionStatus;

/** The Kubernetes versions on offer. */
public final class KubernetesVersions {
    public static final List<String> OFFERED = List.of("1.29", "1.30", "1.31", "1.32", "1.33", "1.34");
    static final String DEFAULT = "1.34";

    private static final List<String> RELEASE_DATES =
            List.of("2024-01-23", "2024-05-23", "2024-09-26", "2025-01-23", "2025-05-29", "2025-10-02");
    private static final Pattern NOT_DIGITS = Pattern.compile("\\D+");

    private KubernetesVersions() {}

    public static boolean isOffered(String version) {
        return OFFERED.contains(version);
    }

    public static boolean hasAmazonLinux2(String version) {
        return minor(version) <= 32;
    }

    static int minor(String version) {
        return Integer.parseInt(version.substring(2));
    }

    /** Orders AMI releases and add-on versions by the numbers in them. */
    public static int compare(String left, String right) {
        return Arrays.compare(numbers(left), numbers(right));
    }

    private static double[] numbers(String version) {
        return NOT_DIGITS
                .splitAsStream(version)
                .filter(part -> !part.isEmpty())
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @SuppressWarnings("deprecation") // EKS still serves the older status field.
    static DescribeClusterVersionsResponse describe(Cloud cloud, DescribeClusterVersionsRequest request) {
        List<ClusterVersionInformation> versions = OFFERED.stream()
                .sorted(Comparator.reverseOrder())
                .filter(version -> request.clusterVersions().isEmpty()
                        || request.clusterVersions().contains(version))
                .filter(version -> !Boolean.TRUE.equals(request.defaultOnly()) || version.equals(DEFAULT))
                .map(KubernetesVersions::information)
                .filter(each -> request.versionStatus() == null || request.versionStatus() == each.versionStatus())
                .filter(each ->
                        request.status() == null || request.status().name().equals(each.statusAsString()))
                .toList();
        Page<ClusterVersionInformation> page = Page.of(cloud, versions, request.nextToken(), request.maxResults());
        return DescribeClusterVersionsResponse.builder()
                .clusterVersions(page.items())
                .nextToken(page.next())
                .build();
    }

    /** Support status is fixed, so that no test depends on the date. */
    @SuppressWarnings("deprecation")
    private static ClusterVersionInformation information(String version) {
        ZonedDateTime released =
                LocalDate.parse(RELEASE_DATES.get(OFFERED.indexOf(version))).atStartOfDay(ZoneOffset.UTC);
        VersionStatus status = minor(version) >= 32 ? VersionStatus.STANDARD_SUPPORT : VersionStatus.EXTENDED_SUPPORT;
        return ClusterVersionInformation.builder()
                .clusterVersion(version)
                .clusterType("eks")
                .defaultPlatformVersion("eks.1")
                .defaultVersion(version.equals(DEFAULT))
                .releaseDate(released.toInstant())
                .endOfStandardSupportDate(released.plusMonths(14).toInstant())
                .endOfExtendedSupportDate(released.plusMonths(26).toInstant())
                // EKS spells both alike, though its model has the older one in lower case.
                .status(status.toString())
                .versionStatus(status)
                .kubernetesPatchVersion(version + ".5")
                .build();
    }
}
