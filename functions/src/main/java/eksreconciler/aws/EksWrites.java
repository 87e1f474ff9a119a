package eksreconciler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Call;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Eks;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.eks.EksClient;

/** Sends a stored request. */
final class EksWrites {
    private EksWrites() {}

    static Eks.Answer send(EksClient eks, Intent intent, String token) {
        try {
            return new Eks.Accepted(
                    call(eks, intent.call(), intent.request().deepCopy().put(Call.TOKEN, token)));
        } catch (AwsServiceException e) {
            Problem problem = new Problem(Errors.code(e), Errors.message(e), List.of());
            boolean definite = e.statusCode() >= 400 && e.statusCode() < 500 && e.statusCode() != 408;
            return definite
                    ? new Eks.Refused(new Operation.Refusal(e.statusCode(), problem))
                    : new Eks.Unknown(e.statusCode() != 504, problem.toString());
        } catch (SdkClientException e) {
            return new Eks.Unknown(false, String.valueOf(e.getMessage()));
        }
    }

    /** Returns the update's id or the new resource's ARN. A request without a token field ignores the token. */
    private static @Nullable String call(EksClient eks, Call call, JsonNode json) {
        return switch (call) {
            case CreateNodegroup ->
                eks.createNodegroup(request -> SdkJson.read(json, request))
                        .nodegroup()
                        .nodegroupArn();
            case UpdateNodegroupConfig ->
                eks.updateNodegroupConfig(request -> SdkJson.read(json, request))
                        .update()
                        .id();
            case UpdateNodegroupVersion ->
                eks.updateNodegroupVersion(request -> SdkJson.read(json, request))
                        .update()
                        .id();
            case DeleteNodegroup -> none(eks.deleteNodegroup(request -> SdkJson.read(json, request)));
            case CreateAddon ->
                eks.createAddon(request -> SdkJson.read(json, request)).addon().addonArn();
            case UpdateAddon ->
                eks.updateAddon(request -> SdkJson.read(json, request)).update().id();
            case DeleteAddon -> none(eks.deleteAddon(request -> SdkJson.read(json, request)));
            case UpdateClusterConfig ->
                eks.updateClusterConfig(request -> SdkJson.read(json, request))
                        .update()
                        .id();
            case UpdateClusterVersion ->
                eks.updateClusterVersion(request -> SdkJson.read(json, request))
                        .update()
                        .id();
            case CreateAccessEntry ->
                eks.createAccessEntry(request -> SdkJson.read(json, request))
                        .accessEntry()
                        .accessEntryArn();
            case UpdateAccessEntry -> none(eks.updateAccessEntry(request -> SdkJson.read(json, request)));
            case DeleteAccessEntry -> none(eks.deleteAccessEntry(request -> SdkJson.read(json, request)));
            case AssociateAccessPolicy -> none(eks.associateAccessPolicy(request -> SdkJson.read(json, request)));
            case DisassociateAccessPolicy -> none(eks.disassociateAccessPolicy(request -> SdkJson.read(json, request)));
            case CreatePodIdentityAssociation ->
                eks.createPodIdentityAssociation(request -> SdkJson.read(json, request))
                        .association()
                        .associationArn();
            case UpdatePodIdentityAssociation ->
                none(eks.updatePodIdentityAssociation(request -> SdkJson.read(json, request)));
            case DeletePodIdentityAssociation ->
                none(eks.deletePodIdentityAssociation(request -> SdkJson.read(json, request)));
            case TagResource -> none(eks.tagResource(request -> SdkJson.read(json, request)));
            case UntagResource -> none(eks.untagResource(request -> SdkJson.read(json, request)));
            case StartInsightsRefresh -> none(eks.startInsightsRefresh(request -> SdkJson.read(json, request)));
        };
    }

    @SuppressWarnings("UnusedVariable") // lets every case be one expression
    private static @Nullable String none(Object response) {
        return null;
    }
}
