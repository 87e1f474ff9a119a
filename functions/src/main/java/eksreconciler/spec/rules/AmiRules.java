package eksreconciler.spec.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.spec.Json;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether a group's AMI type, release, Kubernetes version and instance types fit together. */
final class AmiRules {
    private static final KubernetesVersion LAST_WITH_AL2 = new KubernetesVersion(1, 32);
    // Amazon Linux and Windows releases start with the Kubernetes version. Bottlerocket's have its own, and a commit.
    private static final Pattern DATED_RELEASE =
            Pattern.compile("(\\d\\.\\d{1,3})(\\.\\d+)?-(20\\d{6}|20\\d\\d\\.\\d\\d\\.\\d\\d)");

    private static final Pattern LINUX_RELEASE = Pattern.compile("\\d\\.\\d{1,3}\\.\\d+-20\\d{6}");
    private static final Pattern WINDOWS_RELEASE =
            Pattern.compile("\\d\\.\\d{1,3}(\\.\\d+)?-20\\d\\d\\.\\d\\d\\.\\d\\d");
    private static final Pattern BOTTLEROCKET_RELEASE = Pattern.compile("\\d+\\.\\d+\\.\\d+-[0-9a-f]{7,}");

    private AmiRules() {}

    static void check(NodegroupSpec group, @Nullable KubernetesVersion cluster, RuleFindings report) {
        KubernetesVersion own = group.version();
        if (own != null && cluster != null && own.after(cluster)) {
            report.error(
                    "VERSION_AHEAD_OF_CLUSTER",
                    "version",
                    "The group's version " + own + " is above the cluster's " + cluster + ".",
                    "Raise the spec's version, or remove the group's so that it follows.");
        }
        String amiType = Objects.requireNonNullElse(group.amiType(), "");
        KubernetesVersion version = own == null ? cluster : own;
        if (amiType.equals("CUSTOM")) {
            checkCustom(group, report);
        } else if (group.releaseVersion() != null) {
            checkRelease(group.releaseVersion(), amiType, version, report);
        }
        if (amiType.startsWith("AL2_") && version != null && version.after(LAST_WITH_AL2)) {
            report.error(
                    "AMI_TYPE_RETIRED",
                    "amiType",
                    "EKS has no Amazon Linux 2 AMI for Kubernetes " + version + "; the last is for " + LAST_WITH_AL2
                            + ".",
                    "Change to an AL2023 or Bottlerocket amiType, which replaces the group.");
        }
        ObjectNode pool = group.warmPoolConfig();
        if (pool != null && pool.path("reuseOnScaleIn").asBoolean() && amiType.startsWith("BOTTLEROCKET")) {
            report.error(
                    RuleFindings.CONFLICT,
                    "warmPoolConfig.reuseOnScaleIn",
                    "Bottlerocket nodes cannot return to a warm pool.",
                    "Remove reuseOnScaleIn.");
        }
        if (pool != null
                && pool.path("poolState").asText().equals("HIBERNATED")
                && amiType.startsWith("BOTTLEROCKET")) {
            report.error(
                    RuleFindings.CONFLICT,
                    "warmPoolConfig.poolState",
                    "Bottlerocket nodes cannot hibernate.",
                    "Write STOPPED or RUNNING.");
        }
        checkArchitecture(Json.listOrEmpty(group.instanceTypes()), amiType, report);
    }

    private static void checkCustom(NodegroupSpec group, RuleFindings report) {
        if (group.launchTemplate() == null) {
            report.error(
                    RuleFindings.MISSING,
                    "amiType",
                    "amiType CUSTOM needs a launch template that names the AMI.",
                    "Add launchTemplate, or pick one of EKS's AMI types.");
        }
        String fix =
                "Remove it. To change the nodes' software, put another AMI in a new version of the launch template.";
        if (group.version() != null) {
            report.error(RuleFindings.CONFLICT, "version", "EKS refuses a version for a group with a custom AMI.", fix);
        }
        if (group.releaseVersion() != null) {
            report.error(
                    RuleFindings.CONFLICT,
                    "releaseVersion",
                    "EKS refuses a releaseVersion for a group with a custom AMI.",
                    fix);
        }
    }

    private static void checkRelease(
            String release, String amiType, @Nullable KubernetesVersion version, RuleFindings report) {
        Matcher dated = DATED_RELEASE.matcher(release);
        if (release.equals("latest")) {
            if (amiType.startsWith("WINDOWS")) {
                report.error(
                        "RELEASE_MISMATCH",
                        "releaseVersion",
                        "releaseVersion: latest cannot be looked up for Windows.",
                        "Name a release, or remove releaseVersion.");
            }
        } else if (amiType.startsWith("BOTTLEROCKET")) {
            if (release.matches(".*-20\\d\\d(0\\d|1[012])[0-3]\\d")
                    || !BOTTLEROCKET_RELEASE.matcher(release).matches()) {
                report.error(
                        "RELEASE_MISMATCH",
                        "releaseVersion",
                        Quoted.of(release) + " is not a Bottlerocket release.",
                        "Write latest, or Bottlerocket's version and its commit id, such as 1.49.0-713f44ce.");
            }
        } else if (amiType.startsWith("AL2") && !LINUX_RELEASE.matcher(release).matches()) {
            report.error(
                    "RELEASE_MISMATCH",
                    "releaseVersion",
                    Quoted.of(release) + " is not an Amazon Linux release.",
                    "Write latest, or a Kubernetes patch version and a date, such as 1.33.0-20250519.");
        } else if (amiType.startsWith("WINDOWS")
                && !WINDOWS_RELEASE.matcher(release).matches()) {
            report.error(
                    "RELEASE_MISMATCH",
                    "releaseVersion",
                    Quoted.of(release) + " is not a Windows release.",
                    "Write a Kubernetes version and a date, such as 1.33-2025.05.17.");
        } else if (dated.matches()
                && version != null
                && !KubernetesVersion.of(dated.group(1)).equals(version)) {
            report.error(
                    "RELEASE_MISMATCH",
                    "releaseVersion",
                    "The release " + Quoted.of(release) + " is for Kubernetes " + dated.group(1)
                            + ", but the group is to run " + version + ".",
                    "Name a " + version + " release, write latest, or remove releaseVersion.");
        }
    }

    private static void checkArchitecture(List<String> instanceTypes, String amiType, RuleFindings report) {
        Map<Architecture, String> examples = new EnumMap<>(Architecture.class);
        instanceTypes.forEach(
                type -> Architecture.ofInstanceType(type).ifPresent(each -> examples.putIfAbsent(each, type)));
        if (examples.size() > 1) {
            report.error(
                    "ARCHITECTURE_MISMATCH",
                    "instanceTypes",
                    String.join(" and ", examples.values()) + " have different architectures, and a group has one AMI.",
                    "Put the x86 and the Arm types in groups of their own.");
            return;
        }
        Architecture.ofAmiType(amiType)
                .ifPresent(built -> examples.forEach((needed, type) -> {
                    if (needed != built) {
                        report.error(
                                "ARCHITECTURE_MISMATCH",
                                "instanceTypes",
                                type + " is " + needed + ", but the amiType " + amiType + " is " + built + ".",
                                "Pick an amiType for " + needed + ", such as AL2023_" + needed
                                        + "_STANDARD, or other instance types.");
                    }
                }));
    }
}
