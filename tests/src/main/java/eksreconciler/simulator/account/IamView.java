package eksreconciler.simulator.account;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.eks.Refusals;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.GetRoleRequest;
import software.amazon.awssdk.services.iam.model.GetRoleResponse;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;
import software.amazon.awssdk.services.iam.model.Role;

/** The roles of a {@link MemoryAccount}, as IAM describes them. */
public final class IamView implements IamClient {
    private final MemoryAccount account;
    private final Reads reads;

    public IamView(MemoryAccount account, Reads reads) {
        this.account = account;
        this.reads = reads;
    }

    @Override
    public GetRoleResponse getRole(GetRoleRequest request) {
        String name = request.roleName();
        return reads.call(
                "GetRole",
                request,
                () -> account.role(name)
                        .map(role -> GetRoleResponse.builder()
                                .role(describe(name, role))
                                .build())
                        .orElseThrow(() -> Refusals.of(
                                NoSuchEntityException.builder(),
                                "Iam",
                                404,
                                "NoSuchEntity",
                                "The role with name " + name + " cannot be found.")));
    }

    /** IAM gives the trust policy percent-encoded. */
    private static Role describe(String name, Account.Role role) {
        ObjectNode policy = JsonNodeFactory.instance.objectNode().put("Version", "2012-10-17");
        ObjectNode statement = policy.putArray("Statement").addObject().put("Effect", "Allow");
        role.trustedServices().forEach(statement.putObject("Principal").putArray("Service")::add);
        statement.putArray("Action").add("sts:AssumeRole").add("sts:TagSession");
        String arn = role.arn();
        return Role.builder()
                .roleName(name)
                .arn(arn)
                .path(arn.substring(arn.indexOf('/'), arn.lastIndexOf('/') + 1))
                .assumeRolePolicyDocument(URLEncoder.encode(policy.toString(), StandardCharsets.UTF_8))
                .build();
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {}
}
