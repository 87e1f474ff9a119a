package eksreconciler.simulator.account;

import eksreconciler.simulator.Arns;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/** An account read through the SDK, from LocalStack. */
record RemoteAccount(Ec2Client ec2, IamClient iam, SsmClient ssm) implements Account {
    private static final Pattern SERVICE = Pattern.compile("[\\w.-]+\\.amazonaws\\.com");

    @Override
    public Optional<Subnet> subnet(String id) {
        return found(() -> ec2.describeSubnets(request -> request.subnetIds(id)))
                .flatMap(response -> response.subnets().stream().findFirst())
                .map(subnet -> new Subnet(
                        id,
                        subnet.vpcId(),
                        subnet.availabilityZone(),
                        subnet.availableIpAddressCount(),
                        Boolean.TRUE.equals(subnet.mapPublicIpOnLaunch())));
    }

    @Override
    public Optional<Role> role(String nameOrArn) {
        return found(() -> iam.getRole(request -> request.roleName(Arns.lastSegment(nameOrArn)))
                        .role())
                .map(role -> new Role(
                        role.arn(),
                        SERVICE.matcher(URLDecoder.decode(role.assumeRolePolicyDocument(), StandardCharsets.UTF_8))
                                .results()
                                .map(MatchResult::group)
                                .toList()));
    }

    @Override
    public Optional<Template> template(String idOrName, String version) {
        boolean byId = idOrName.matches("lt-[0-9a-f]{8,}");
        return found(() ->
                        ec2.describeLaunchTemplateVersions(request -> request.launchTemplateId(byId ? idOrName : null)
                                .launchTemplateName(byId ? null : idOrName)
                                .versions(version)))
                .flatMap(response -> response.launchTemplateVersions().stream().findFirst())
                .map(found -> new Template(
                        found.launchTemplateId(),
                        found.launchTemplateName(),
                        found.versionNumber(),
                        found.launchTemplateData()));
    }

    @Override
    public Optional<String> parameter(String name) {
        return found(() -> ssm.getParameter(request -> request.name(name)))
                .map(response -> response.parameter().value());
    }

    /** LocalStack answers 500 for some things that are missing, and 501 for a service that is switched off. */
    private static <T> Optional<T> found(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (AwsServiceException e) {
            return Optional.empty();
        }
    }
}
