package eksreconciler.aws;

import eksreconciler.plan.live.Catalog;
import eksreconciler.spec.NodegroupSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateVersion;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;

/** Apart from {@link AwsCatalog}, so that EC2's very many classes load only when one of these is asked. */
final class Ec2Reads {
    private Ec2Reads() {}

    static Optional<Catalog.Subnet> subnet(Ec2Client ec2, String id) {
        return ec2.describeSubnets(request -> request.subnetIds(id)).subnets().stream()
                .findFirst()
                .map(subnet -> new Catalog.Subnet(
                        id,
                        subnet.vpcId(),
                        Objects.requireNonNullElse(subnet.availableIpAddressCount(), 0),
                        Boolean.TRUE.equals(subnet.mapPublicIpOnLaunch())));
    }

    static Optional<Catalog.Template> launchTemplate(Ec2Client ec2, NodegroupSpec.Template template) {
        return ec2
                .describeLaunchTemplateVersions(request -> request.launchTemplateId(template.id())
                        .launchTemplateName(template.id() == null ? template.name() : null)
                        .versions(Objects.requireNonNullElse(template.version(), "$Default")))
                .launchTemplateVersions()
                .stream()
                .findFirst()
                .map(Ec2Reads::template);
    }

    private static Catalog.Template template(LaunchTemplateVersion version) {
        ResponseLaunchTemplateData data = Objects.requireNonNullElseGet(
                version.launchTemplateData(),
                () -> ResponseLaunchTemplateData.builder().build());
        SortedMap<String, Boolean> forbidden = new TreeMap<>(Map.of(
                "a subnet", data.networkInterfaces().stream().anyMatch(card -> card.subnetId() != null),
                "an instance profile",
                        data.iamInstanceProfile() != null
                                && (data.iamInstanceProfile().arn() != null
                                        || data.iamInstanceProfile().name() != null),
                "a Spot request",
                        data.instanceMarketOptions() != null
                                && "spot".equals(data.instanceMarketOptions().marketTypeAsString()),
                "hibernation",
                        data.hibernationOptions() != null
                                && Boolean.TRUE.equals(data.hibernationOptions().configured())));
        forbidden.values().removeIf(set -> !set);
        return new Catalog.Template(
                version.launchTemplateId(),
                version.launchTemplateName(),
                version.versionNumber().toString(),
                data.imageId(),
                data.instanceTypeAsString(),
                List.copyOf(forbidden.keySet()));
    }
}
