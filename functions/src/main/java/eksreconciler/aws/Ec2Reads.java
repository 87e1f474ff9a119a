package eksreconciler.aws;

import eksreconciler.plan.live.Catalog;
import eksreconciler.spec.NodegroupSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateVersion;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;
import software.amazon.awssdk.services.ec2.model.RouteTable;

/** The lookups in EC2. They are apart from {@link AwsCatalog}, so that EC2's many classes load only when one is made. */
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

    /** Tests a subnet's id. A subnet without a route table of its own uses the VPC's main one. */
    static Predicate<String> internetRouted(Ec2Client ec2, String vpc) {
        Map<String, Boolean> routed = new HashMap<>();
        for (RouteTable table : ec2.describeRouteTablesPaginator(request ->
                        request.filters(filter -> filter.name("vpc-id").values(vpc)))
                .routeTables()) {
            boolean toGateway = table.routes().stream()
                    .anyMatch(route -> "0.0.0.0/0".equals(route.destinationCidrBlock())
                            && String.valueOf(route.gatewayId()).startsWith("igw-"));
            table.associations()
                    .forEach(association -> routed.put(
                            Boolean.TRUE.equals(association.main()) ? vpc : String.valueOf(association.subnetId()),
                            toGateway));
        }
        return subnet -> routed.getOrDefault(subnet, routed.getOrDefault(vpc, false));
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
