package eksreconciler.simulator.eks;

import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.eks.model.AccessDeniedException;
import software.amazon.awssdk.services.eks.model.BadRequestException;
import software.amazon.awssdk.services.eks.model.ClientException;
import software.amazon.awssdk.services.eks.model.EksException;
import software.amazon.awssdk.services.eks.model.InvalidParameterException;
import software.amazon.awssdk.services.eks.model.InvalidRequestException;
import software.amazon.awssdk.services.eks.model.InvalidStateException;
import software.amazon.awssdk.services.eks.model.NotFoundException;
import software.amazon.awssdk.services.eks.model.ResourceInUseException;
import software.amazon.awssdk.services.eks.model.ResourceLimitExceededException;
import software.amazon.awssdk.services.eks.model.ResourceNotFoundException;
import software.amazon.awssdk.services.eks.model.ServerException;
import software.amazon.awssdk.services.eks.model.ServiceUnavailableException;
import software.amazon.awssdk.services.eks.model.ThrottlingException;

/** EKS's errors, as the SDK would throw them. They carry no stack trace, which would cost more than the call. */
public final class Refusals {
    private Refusals() {}

    public static AwsServiceException of(
            AwsServiceException.Builder builder, String service, int status, String code, String message) {
        builder.writableStackTrace(false);
        return builder.message(message)
                .statusCode(status)
                .awsErrorDetails(AwsErrorDetails.builder()
                        .serviceName(service)
                        .errorCode(code)
                        .errorMessage(message)
                        .sdkHttpResponse(
                                SdkHttpResponse.builder().statusCode(status).build())
                        .build())
                .build();
    }

    public static AwsServiceException unmodelled(int status, String code, String message) {
        return of(EksException.builder(), "Eks", status, code, message);
    }

    public static AwsServiceException badRequest(String message) {
        return of(BadRequestException.builder(), "Eks", 400, "BadRequestException", message);
    }

    public static AwsServiceException serverError(String message) {
        return of(ServerException.builder(), "Eks", 500, "ServerException", message);
    }

    static AwsServiceException invalidParameter(String message) {
        return of(InvalidParameterException.builder(), "Eks", 400, "InvalidParameterException", message);
    }

    static AwsServiceException invalidRequest(String message) {
        return of(InvalidRequestException.builder(), "Eks", 400, "InvalidRequestException", message);
    }

    static AwsServiceException invalidState(String message) {
        return of(InvalidStateException.builder(), "Eks", 400, "InvalidStateException", message);
    }

    static AwsServiceException limitExceeded(String message) {
        return of(ResourceLimitExceededException.builder(), "Eks", 400, "ResourceLimitExceededException", message);
    }

    static AwsServiceException clientError(String message) {
        return of(ClientException.builder(), "Eks", 400, "ClientException", message);
    }

    static AwsServiceException accessDenied(String message) {
        return of(AccessDeniedException.builder(), "Eks", 403, "AccessDeniedException", message);
    }

    static AwsServiceException notFound(String message) {
        return of(ResourceNotFoundException.builder(), "Eks", 404, "ResourceNotFoundException", message);
    }

    static AwsServiceException tagTargetNotFound(String message) {
        return of(NotFoundException.builder(), "Eks", 404, "NotFoundException", message);
    }

    static AwsServiceException inUse(String message) {
        return of(ResourceInUseException.builder(), "Eks", 409, "ResourceInUseException", message);
    }

    static AwsServiceException throttled() {
        return of(ThrottlingException.builder(), "Eks", 429, "ThrottlingException", "Rate exceeded");
    }

    static AwsServiceException unavailable() {
        return of(
                ServiceUnavailableException.builder(),
                "Eks",
                503,
                "ServiceUnavailableException",
                "Service is unavailable. Please try again.");
    }

    /** Throws InvalidParameterException unless the condition holds. */
    static void require(boolean condition, String message) {
        if (!condition) {
            throw invalidParameter(message);
        }
    }
}
