package eksreconciler.simulator.account;

import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;

/** What EKS looks up in other services. */
public interface Account {
    record Subnet(
            String id,
            String vpcId,
            String zone,
            int freeAddresses,
            boolean mapPublicIpOnLaunch,
            boolean routesToInternetGateway) {
        /** A subnet that is set up properly, as a public or a private one. */
        public Subnet(String id, String vpcId, String zone, int freeAddresses, boolean isPublic) {
            this(id, vpcId, zone, freeAddresses, isPublic, isPublic);
        }
    }

    record Role(String arn, List<String> trustedServices) {}

    /** One version of a launch template. */
    record Template(String id, String name, long version, ResponseLaunchTemplateData data) {}

    Optional<Subnet> subnet(String id);

    /** IAM finds a role by its name alone, so the ARN that it has may differ in its path. */
    Optional<Role> role(String nameOrArn);

    /** The template is an id or a name; the version is a number, {@code $Latest} or {@code $Default}. */
    Optional<Template> template(String idOrName, String version);

    Optional<String> parameter(String name);
}
