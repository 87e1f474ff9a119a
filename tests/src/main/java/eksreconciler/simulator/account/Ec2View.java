package eksreconciler.simulator.account;

import eksreconciler.simulator.eks.Refusals;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.DescribeLaunchTemplateVersionsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeLaunchTemplateVersionsResponse;
import software.amazon.awssdk.services.ec2.model.DescribeRouteTablesRequest;
import software.amazon.awssdk.services.ec2.model.DescribeRouteTablesResponse;
import software.amazon.awssdk.services.ec2.model.DescribeSubnetsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeSubnetsResponse;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateVersion;
import software.amazon.awssdk.services.ec2.model.RouteTable;
import software.amazon.awssdk.services.ec2.model.Subnet;

/** The subnets and launch templates of a {@link MemoryAccount}, as EC2 describes them. */
public final class Ec2View implements Ec2Client {
    private final MemoryAccount account;
    private final Reads reads;

    public Ec2View(MemoryAccount account, Reads reads) {
        this.account = account;
        this.reads = reads;
    }

    @Override
    public DescribeSubnetsResponse describeSubnets(DescribeSubnetsRequest request) {
        return reads.call("DescribeSubnets", request, () -> {
            if (!request.filters().isEmpty()) {
                throw new UnsupportedOperationException("Subnet filters are not simulated");
            }
            List<String> missing = request.subnetIds().stream()
                    .filter(id -> account.subnet(id).isEmpty())
                    .toList();
            if (!missing.isEmpty()) {
                throw error(
                        "InvalidSubnetID.NotFound",
                        "The subnet ID '" + String.join(", ", missing) + "' does not exist");
            }
            return DescribeSubnetsResponse.builder()
                    .subnets(account.subnets().stream()
                            .filter(subnet -> request.subnetIds().isEmpty()
                                    || request.subnetIds().contains(subnet.id()))
                            .map(Ec2View::describe)
                            .toList())
                    .build();
        });
    }

    /** Private subnets use the VPC's main table, and each that routes to an internet gateway has its own. */
    @Override
    public DescribeRouteTablesResponse describeRouteTables(DescribeRouteTablesRequest request) {
        return reads.call("DescribeRouteTables", request, () -> {
            if (request.filters().size() != 1
                    || !request.filters().get(0).name().equals("vpc-id")) {
                throw new UnsupportedOperationException("Route tables are simulated only by vpc-id");
            }
            List<RouteTable> tables = new ArrayList<>();
            for (String vpc : request.filters().get(0).values()) {
                tables.add(RouteTable.builder()
                        .vpcId(vpc)
                        .associations(association -> association.main(true))
                        .routes(route -> route.gatewayId("local"), route -> route.natGatewayId("nat-0a1b2c3d"))
                        .build());
                account.subnets().stream()
                        .filter(subnet -> subnet.vpcId().equals(vpc) && subnet.routesToInternetGateway())
                        .forEach(subnet -> tables.add(RouteTable.builder()
                                .vpcId(vpc)
                                .associations(
                                        association -> association.main(false).subnetId(subnet.id()))
                                .routes(
                                        route -> route.gatewayId("local"),
                                        route -> route.destinationCidrBlock("0.0.0.0/0")
                                                .gatewayId("igw-0a1b2c3d"))
                                .build()));
            }
            return DescribeRouteTablesResponse.builder().routeTables(tables).build();
        });
    }

    @Override
    public DescribeLaunchTemplateVersionsResponse describeLaunchTemplateVersions(
            DescribeLaunchTemplateVersionsRequest request) {
        return reads.call("DescribeLaunchTemplateVersions", request, () -> {
            boolean byId = request.launchTemplateId() != null;
            if (byId == (request.launchTemplateName() != null)) {
                throw error(
                        "InvalidParameterCombination",
                        "Specify either the launch template ID or the launch template name.");
            }
            String template = byId ? request.launchTemplateId() : request.launchTemplateName();
            List<Account.Template> all = versions(template, byId);
            List<Account.Template> chosen = request.versions().isEmpty()
                    ? all
                    : request.versions().stream()
                            .map(version -> version(template, version))
                            .distinct()
                            .toList();
            return DescribeLaunchTemplateVersionsResponse.builder()
                    .launchTemplateVersions(chosen.stream().map(this::describe).toList())
                    .build();
        });
    }

    private LaunchTemplateVersion describe(Account.Template template) {
        return LaunchTemplateVersion.builder()
                .launchTemplateId(template.id())
                .launchTemplateName(template.name())
                .versionNumber(template.version())
                .defaultVersion(version(template.id(), "$Default").version() == template.version())
                .launchTemplateData(template.data())
                .build();
    }

    private static Subnet describe(Account.Subnet subnet) {
        return Subnet.builder()
                .subnetId(subnet.id())
                .vpcId(subnet.vpcId())
                .availabilityZone(subnet.zone())
                .availableIpAddressCount(subnet.freeAddresses())
                .mapPublicIpOnLaunch(subnet.mapPublicIpOnLaunch())
                .state("available")
                .build();
    }

    private List<Account.Template> versions(String template, boolean byId) {
        List<Account.Template> versions = account.versions(template);
        if (versions.isEmpty()) {
            throw error(
                    byId ? "InvalidLaunchTemplateId.NotFound" : "InvalidLaunchTemplateName.NotFoundException",
                    "The specified launch template, with template " + (byId ? "ID " : "name ") + template
                            + ", does not exist.");
        }
        return versions;
    }

    private Account.Template version(String template, String version) {
        return account.template(template, version)
                .orElseThrow(() -> error(
                        "InvalidLaunchTemplateId.VersionNotFound",
                        "Could not find launch template version " + version + " for template " + template));
    }

    private static AwsServiceException error(String code, String message) {
        return Refusals.of(Ec2Exception.builder(), "Ec2", 400, code, message);
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {}
}
