package eksreconciler.simulator.account;

import eksreconciler.simulator.eks.Refusals;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.DescribeLaunchTemplateVersionsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeLaunchTemplateVersionsResponse;
import software.amazon.awssdk.services.ec2.model.DescribeLaunchTemplatesRequest;
import software.amazon.awssdk.services.ec2.model.DescribeLaunchTemplatesResponse;
import software.amazon.awssdk.services.ec2.model.DescribeSubnetsRequest;
import software.amazon.awssdk.services.ec2.model.DescribeSubnetsResponse;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.LaunchTemplate;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateVersion;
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
                            .filter(subnet -> request.filters().stream().allMatch(filter -> matches(filter, subnet)))
                            .map(Ec2View::describe)
                            .toList())
                    .build();
        });
    }

    @Override
    public DescribeLaunchTemplatesResponse describeLaunchTemplates(DescribeLaunchTemplatesRequest request) {
        return reads.call("DescribeLaunchTemplates", request, () -> {
            if (!request.filters().isEmpty()) {
                throw new UnsupportedOperationException("Launch template filters are not simulated");
            }
            List<String> named = Stream.concat(
                            request.launchTemplateIds().stream(), request.launchTemplateNames().stream())
                    .toList();
            return DescribeLaunchTemplatesResponse.builder()
                    .launchTemplates((named.isEmpty() ? account.templateNames() : named)
                            .stream()
                                    .map(template -> summarize(
                                            template,
                                            request.launchTemplateIds().contains(template)))
                                    .toList())
                    .build();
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

    private LaunchTemplate summarize(String template, boolean byId) {
        List<Account.Template> versions = versions(template, byId);
        return LaunchTemplate.builder()
                .launchTemplateId(versions.get(0).id())
                .launchTemplateName(versions.get(0).name())
                .latestVersionNumber((long) versions.size())
                .defaultVersionNumber(version(template, "$Default").version())
                .build();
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

    private static boolean matches(Filter filter, Account.Subnet subnet) {
        return filter.values()
                .contains(
                        switch (filter.name()) {
                            case "subnet-id" -> subnet.id();
                            case "vpc-id" -> subnet.vpcId();
                            case "availability-zone" -> subnet.zone();
                            default ->
                                throw new UnsupportedOperationException(
                                        "The filter " + filter.name() + " is not simulated");
                        });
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
