package eksreconciler.simulator.account;

import eksreconciler.simulator.eks.Refusals;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.GetRoleRequest;
import software.amazon.awssdk.services.iam.model.GetRoleResponse;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;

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
                () -> account.roleArn(name)
                        .map(arn -> GetRoleResponse.builder()
                                .role(role -> role.roleName(name)
                                        .arn(arn)
                                        .path(arn.substring(arn.indexOf('/'), arn.lastIndexOf('/') + 1)))
                                .build())
                        .orElseThrow(() -> Refusals.of(
                                NoSuchEntityException.builder(),
                                "Iam",
                                404,
                                "NoSuchEntity",
                                "The role with name " + name + " cannot be found.")));
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {}
}
