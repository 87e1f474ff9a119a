package eksreconciler.simulator.account;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.eks.Refusals;
import software.amazon.awssdk.services.ssm.SsmClient;
import software.amazon.awssdk.services.ssm.model.GetParameterRequest;
import software.amazon.awssdk.services.ssm.model.GetParameterResponse;
import software.amazon.awssdk.services.ssm.model.ParameterNotFoundException;

/** The public parameters that name AMI releases. */
public final class SsmView implements SsmClient {
    private final Releases releases;
    private final Reads reads;

    public SsmView(Releases releases, Reads reads) {
        this.releases = releases;
        this.reads = reads;
    }

    @Override
    public GetParameterResponse getParameter(GetParameterRequest request) {
        String name = request.name();
        return reads.call(
                "GetParameter",
                request,
                () -> releases.parameter(name)
                        .map(value -> GetParameterResponse.builder()
                                .parameter(parameter -> parameter
                                        .name(name)
                                        .type("String")
                                        .value(value)
                                        .version(1L)
                                        .arn("arn:aws:ssm:" + Arns.REGION + "::parameter" + name))
                                .build())
                        .orElseThrow(() -> Refusals.of(
                                ParameterNotFoundException.builder(),
                                "Ssm",
                                400,
                                "ParameterNotFound",
                                "Parameter " + name + " not found.")));
    }

    @Override
    public String serviceName() {
        return SERVICE_NAME;
    }

    @Override
    public void close() {}
}
