package eksreconciler.simulator.account;

import eksreconciler.simulator.eks.KubernetesVersions;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The newest EKS-optimized AMI releases, which AWS publishes as SSM parameters. */
public final class Releases {
    private static final Pattern AMAZON_LINUX = Pattern.compile("/aws/service/eks/optimized-ami/(1\\.\\d+)/"
            + "(amazon-linux-2(-gpu|-arm64)?|amazon-linux-2023/(x86_64|arm64)/(standard|nvidia|neuron))"
            + "/recommended/release_version");
    private static final Pattern BOTTLEROCKET = Pattern.compile(
            "/aws/service/bottlerocket/aws-k8s-(1\\.\\d+)(-nvidia)?(-fips)?/(x86_64|arm64)/latest/image_version");

    private final Account account;
    private final Map<String, String> published = new HashMap<>();

    /** A release stays usable when AWS takes its recommendation back. */
    private final Map<String, String> highest = new HashMap<>();

    public Releases(Account account) {
        this.account = account;
    }

    public void publish(String amiType, String version, String release) {
        highest.merge(parameterName(amiType, version), newest(amiType, version), Releases::later);
        published.put(parameterName(amiType, version), release);
    }

    public String newest(String amiType, String version) {
        return parameter(parameterName(amiType, version))
                .orElseGet(() -> amiType.startsWith("WINDOWS") ? version + "-2025.10.18" : version + ".5-20251007");
    }

    /** No list of past releases is kept, so any that is not newer than all that were published may exist. */
    public boolean mayExist(String amiType, String version, String release) {
        String newest = newest(amiType, version);
        String limit = later(newest, highest.getOrDefault(parameterName(amiType, version), newest));
        return later(limit, release).equals(limit);
    }

    private static String later(String first, String second) {
        return KubernetesVersions.compare(first, second) >= 0 ? first : second;
    }

    Optional<String> parameter(String name) {
        return Optional.ofNullable(published.get(name))
                .or(() -> account.parameter(name))
                .or(() -> builtIn(name));
    }

    private static Optional<String> builtIn(String name) {
        Matcher linux = AMAZON_LINUX.matcher(name);
        if (linux.matches() && KubernetesVersions.isOffered(linux.group(1))) {
            boolean retired = !linux.group(2).contains("2023") && !KubernetesVersions.hasAmazonLinux2(linux.group(1));
            return retired ? Optional.empty() : Optional.of(linux.group(1) + ".5-20251007");
        }
        Matcher bottlerocket = BOTTLEROCKET.matcher(name);
        return bottlerocket.matches() && KubernetesVersions.isOffered(bottlerocket.group(1))
                ? Optional.of("1.49.0-713f44ce")
                : Optional.empty();
    }

    private static String parameterName(String amiType, String version) {
        String architecture = amiType.contains("ARM_64") ? "arm64" : "x86_64";
        String optimized = "/aws/service/eks/optimized-ami/" + version;
        if (amiType.startsWith("BOTTLEROCKET")) {
            return "/aws/service/bottlerocket/aws-k8s-" + version + (amiType.contains("NVIDIA") ? "-nvidia" : "")
                    + (amiType.contains("FIPS") ? "-fips" : "") + "/" + architecture + "/latest/image_version";
        }
        if (amiType.startsWith("AL2023")) {
            String variant = amiType.substring(amiType.lastIndexOf('_') + 1).toLowerCase(Locale.ROOT);
            return optimized + "/amazon-linux-2023/" + architecture + "/" + variant + "/recommended/release_version";
        }
        if (amiType.startsWith("AL2")) {
            String variant = amiType.endsWith("GPU") ? "-gpu" : amiType.contains("ARM_64") ? "-arm64" : "";
            return optimized + "/amazon-linux-2" + variant + "/recommended/release_version";
        }
        // Windows has no public parameter for its release, so this key is only ever used here.
        return amiType + "/" + version;
    }
}
