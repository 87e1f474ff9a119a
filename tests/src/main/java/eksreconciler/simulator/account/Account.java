package eksreconciler.simulator.account;

import java.util.Optional;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;

/** What EKS looks up in other services. */
public interface Account {
    record Subnet(String id, String vpcId, String zone, int freeAddresses, boolean mapPublicIpOnLaunch) {}

    /** One version of a launch template. */
    record Template(String id, String name, long version, ResponseLaunchTemplateData data) {}

    Optional<Subnet> subnet(String id);

    boolean hasRole(String roleArn);

    /** The template is an id or a name; the version is a number, {@code $Latest} or {@code $Default}. */
    Optional<Template> template(String idOrName, String version);

    Optional<String> parameter(String name);
}
