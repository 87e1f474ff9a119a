package eksreconciler.aws;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Lookup;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AddonPodIdentityConfiguration;
import software.amazon.awssdk.services.eks.model.AddonVersionInfo;
import software.amazon.awssdk.services.eks.model.Compatibility;
import software.amazon.awssdk.services.eks.model.DescribeAddonConfigurationResponse;
import software.amazon.awssdk.services.eks.model.Insight;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.ssm.SsmClient;

/** The {@link Catalog} over the SDK. It asks each question once. */
public final class AwsCatalog implements Catalog {
    private static final Pattern AL2023 = Pattern.compile("AL2023_(x86_64|ARM_64)_([A-Z]+)");
    private static final Pattern BOTTLEROCKET = Pattern.compile("BOTTLEROCKET_(x86_64|ARM_64)((?:_[A-Z]+)*)");
    private static final Pattern MALFORMED = Pattern.compile("Malformed|InvalidParameter|InvalidRequest|Validation");
    private static final Map<String, String> AL2 =
            Map.of("AL2_x86_64", "", "AL2_x86_64_GPU", "-gpu", "AL2_ARM_64", "-arm64");

    private final Supplier<EksClient> eks;
    private final Supplier<Ec2Client> ec2;
    private final Supplier<IamClient> iam;
    private final Supplier<SsmClient> ssm;
    private final Map<List<?>, Lookup<?>> answers = new HashMap<>();

    public AwsCatalog(
            Supplier<EksClient> eks, Supplier<Ec2Client> ec2, Supplier<IamClient> iam, Supplier<SsmClient> ssm) {
        this.eks = eks;
        this.ec2 = ec2;
        this.iam = iam;
        this.ssm = ssm;
    }

    @Override
    public Lookup<Subnet> subnet(String id) {
        return ask(List.of("subnet", id), () -> Ec2Reads.subnet(ec2.get(), id));
    }

    @Override
    public Lookup<Boolean> routesToInternetGateway(Subnet subnet) {
        return part(
                ask(
                        List.of("routes", subnet.vpcId()),
                        () -> Optional.of(Ec2Reads.internetRouted(ec2.get(), subnet.vpcId()))),
                routed -> routed.test(subnet.id()));
    }

    @Override
    public Lookup<Template> launchTemplate(NodegroupSpec.Template template) {
        return ask(List.of(template), () -> Ec2Reads.launchTemplate(ec2.get(), template));
    }

    @Override
    public Lookup<Role> role(String arn) {
        String name = arn.substring(arn.lastIndexOf('/') + 1);
        return ask(
                List.of("role", arn),
                () -> Optional.of(iam.get()
                                .getRole(request -> request.roleName(name))
                                .role())
                        .map(role ->
                                new Role(role.arn(), Objects.requireNonNullElse(role.assumeRolePolicyDocument(), ""))));
    }

    @Override
    public Lookup<String> newestRelease(String amiType, KubernetesVersion version) {
        return ask(
                List.of(amiType, version),
                () -> releaseParameter(amiType, version)
                        .map(name -> ssm.get()
                                .getParameter(request -> request.name(name))
                                .parameter()
                                .value()));
    }

    @Override
    public Lookup<List<AddonRelease>> addonReleases(String addon) {
        return ask(
                List.of("releases", addon),
                () -> Optional.of(
                                eks
                                        .get()
                                        .describeAddonVersionsPaginator(request -> request.addonName(addon))
                                        .addons()
                                        .stream()
                                        .filter(info -> addon.equals(info.addonName()))
                                        .flatMap(info -> info.addonVersions().stream())
                                        .map(release -> new AddonRelease(
                                                release.addonVersion(),
                                                versions(release, any -> true),
                                                versions(release, each -> Boolean.TRUE.equals(each.defaultVersion()))))
                                        .toList())
                        .filter(releases -> !releases.isEmpty()));
    }

    @Override
    public Lookup<String> addonSchema(String addon, String version) {
        return part(addonConfiguration(addon, version), DescribeAddonConfigurationResponse::configurationSchema);
    }

    @Override
    public Lookup<Set<String>> addonServiceAccounts(String addon, String version) {
        return part(
                addonConfiguration(addon, version),
                found -> found.podIdentityConfiguration().stream()
                        .map(AddonPodIdentityConfiguration::serviceAccount)
                        .collect(Collectors.toSet()));
    }

    @Override
    public Lookup<Set<KubernetesVersion>> clusterVersions() {
        return ask(
                List.of("versions"),
                () -> Optional.of(eks.get().describeClusterVersionsPaginator(request -> {}).clusterVersions().stream()
                        .filter(info -> !"UNSUPPORTED".equalsIgnoreCase(info.versionStatusAsString()))
                        .flatMap(info -> KubernetesVersion.leading(info.clusterVersion()).stream())
                        .collect(Collectors.toSet())));
    }

    @Override
    public Lookup<List<Insight>> upgradeInsights(String cluster, KubernetesVersion target) {
        return ask(
                List.of("insights", cluster, target),
                () -> Optional.of(
                        eks.get().listInsightsPaginator(request -> request.clusterName(cluster)).insights().stream()
                                .filter(insight -> insight.insightStatus() != null
                                        && "UPGRADE_READINESS".equals(insight.categoryAsString()))
                                .filter(insight -> insight.kubernetesVersion() == null
                                        || insight.kubernetesVersion().equals(target.toString()))
                                .map(insight -> new Insight(
                                        insight.name(),
                                        insight.insightStatus().statusAsString(),
                                        Objects.requireNonNullElse(
                                                insight.insightStatus().reason(), ""),
                                        insight.lastRefreshTime()))
                                .toList()));
    }

    private Lookup<DescribeAddonConfigurationResponse> addonConfiguration(String addon, String version) {
        return ask(
                List.of("configuration", addon, version),
                () -> Optional.of(eks.get()
                        .describeAddonConfiguration(
                                request -> request.addonName(addon).addonVersion(version))));
    }

    private static <T, P> Lookup<P> part(Lookup<T> whole, Function<T, P> part) {
        return new Lookup<>(whole.value().map(part), whole.denial());
    }

    private static Set<KubernetesVersion> versions(AddonVersionInfo release, Predicate<Compatibility> which) {
        return release.compatibilities().stream()
                .filter(which)
                .flatMap(each -> KubernetesVersion.leading(each.clusterVersion()).stream())
                .collect(Collectors.toSet());
    }

    private static Optional<String> releaseParameter(String amiType, KubernetesVersion version) {
        String optimized = "/aws/service/eks/optimized-ami/" + version + "/";
        String architecture = amiType.contains("ARM_64") ? "arm64" : "x86_64";
        Matcher al2023 = AL2023.matcher(amiType);
        if (al2023.matches()) {
            return Optional.of(optimized + "amazon-linux-2023/" + architecture + "/"
                    + al2023.group(2).toLowerCase(Locale.ROOT) + "/recommended/release_version");
        }
        Matcher bottlerocket = BOTTLEROCKET.matcher(amiType);
        if (bottlerocket.matches()) {
            String variant = bottlerocket.group(2).toLowerCase(Locale.ROOT).replace('_', '-');
            return Optional.of("/aws/service/bottlerocket/aws-k8s-" + version + variant + "/" + architecture
                    + "/latest/image_version");
        }
        return Optional.ofNullable(AL2.get(amiType))
                .map(variant -> optimized + "amazon-linux-2" + variant + "/recommended/release_version");
    }

    @SuppressWarnings("unchecked") // each question has one type of answer
    private synchronized <T> Lookup<T> ask(List<?> question, Supplier<Optional<T>> call) {
        return (Lookup<T>) answers.computeIfAbsent(question, any -> {
            try {
                return Lookup.of(call.get());
            } catch (AwsServiceException e) {
                if (AwsErrors.denied(e)) {
                    return Lookup.denied(Text.cut(AwsErrors.message(e), 300));
                }
                // A malformed id names nothing, just as an unknown one does.
                if (AwsErrors.notFound(e)
                        || (e.statusCode() == 400
                                && MALFORMED.matcher(AwsErrors.code(e)).find())) {
                    return Lookup.of(Optional.empty());
                }
                throw e;
            }
        });
    }
}
