package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.account.Account;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.MarketType;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;
import software.amazon.awssdk.services.eks.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** What a group's nodes boot from: launch templates and AMI releases. */
record NodeImages(Cloud cloud) {
    private static final Pattern BOTTLEROCKET_RELEASE = Pattern.compile("\\d+\\.\\d+\\.\\d+-[0-9a-f]{8}");
    private static final Pattern LINUX_SUFFIX = Pattern.compile("\\.\\d+-\\d{8}");
    private static final Pattern WINDOWS_SUFFIX = Pattern.compile("-\\d{4}\\.\\d\\d\\.\\d\\d");

    Account.Template template(LaunchTemplateSpecification reference, List<String> instanceTypes) {
        require(
                (reference.id() == null) != (reference.name() == null),
                "Either provide launch template ID or launch template name in the request.");
        String template = reference.id() != null ? reference.id() : reference.name();
        String version = Objects.requireNonNullElse(reference.version(), "$Default");
        Account.Template found = cloud.account()
                .template(template, version)
                .orElseThrow(() -> Refusals.invalidParameter("Launch template could not be found : " + template
                        + " version " + version + " does not exist"));
        new CallerRights(cloud).require("ec2:RunInstances");
        ResponseLaunchTemplateData data = found.data();
        require(
                data.instanceType() == null || instanceTypes.isEmpty(),
                "Cannot specify instance types in launch template and API request");
        require(
                data.iamInstanceProfile() == null,
                "Launch template " + template
                        + " should not specify an instance profile. The noderole in your request will be used to construct an instance profile.");
        require(
                data.networkInterfaces().stream().allMatch(each -> each.subnetId() == null),
                "Launch template " + template + " should not specify a subnet.");
        require(
                data.instanceMarketOptions() == null
                        || data.instanceMarketOptions().marketType() != MarketType.SPOT,
                "Launch template " + template + " should not request Spot instances.");
        require(
                data.hibernationOptions() == null
                        || !Boolean.TRUE.equals(data.hibernationOptions().configured()),
                "Launch template " + template + " should not enable hibernation.");
        return found;
    }

    static LaunchTemplateSpecification describe(Account.Template template) {
        return LaunchTemplateSpecification.builder()
                .id(template.id())
                .name(template.name())
                .version(Long.toString(template.version()))
                .build();
    }

    static void requireNoVersions(@Nullable String version, @Nullable String release) {
        require(version == null, "You cannot specify the field kubernetesVersion when using custom AMIs");
        require(release == null, "You cannot specify the field releaseVersion when using custom AMIs");
    }

    /** The release asked for, or else the newest. */
    String release(String amiType, String version, @Nullable String release) {
        require(
                !amiType.startsWith("AL2_") || KubernetesVersions.hasAmazonLinux2(version),
                "AMI Type " + amiType + " is only supported for kubernetes versions 1.32 or earlier");
        if (release == null) {
            return cloud.releases().newest(amiType, version);
        }
        Pattern suffix = amiType.startsWith("WINDOWS") ? WINDOWS_SUFFIX : LINUX_SUFFIX;
        boolean valid = amiType.startsWith("BOTTLEROCKET")
                ? BOTTLEROCKET_RELEASE.matcher(release).matches()
                : release.startsWith(version)
                        && suffix.matcher(release.substring(version.length())).matches();
        require(
                valid && cloud.releases().mayExist(amiType, version, release),
                "Requested release version " + release + " is not valid for kubernetes version " + version);
        return release;
    }

    boolean asksForPublicAddress(Nodegroup group) {
        return Optional.ofNullable(group.launchTemplate())
                .flatMap(template -> cloud.account().template(template.id(), template.version()))
                .stream()
                .flatMap(template -> template.data().networkInterfaces().stream())
                .anyMatch(card -> Boolean.TRUE.equals(card.associatePublicIpAddress()));
    }

    boolean nodesCanJoin(Nodegroup group) {
        return !cloud.faults.brokenImages.contains(group.releaseVersion())
                && NodegroupRules.kubeletStartsWith(group.labels());
    }
}
