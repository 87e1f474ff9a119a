package eksreconciler.aws;

import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** What the adapters need to know about an error from AWS. */
final class AwsErrors {
    private AwsErrors() {}

    static String code(AwsServiceException e) {
        return e.awsErrorDetails() == null || e.awsErrorDetails().errorCode() == null
                ? "HTTP " + e.statusCode()
                : e.awsErrorDetails().errorCode();
    }

    static String message(AwsServiceException e) {
        return e.awsErrorDetails() == null || e.awsErrorDetails().errorMessage() == null
                ? String.valueOf(e.rawMessage())
                : e.awsErrorDetails().errorMessage();
    }

    /** SSM denies with a 400, and EC2 under a code of its own. */
    static boolean denied(AwsServiceException e) {
        return (e.statusCode() == 403 && !e.isThrottlingException())
                || code(e).contains("AccessDenied")
                || code(e).equals("UnauthorizedOperation");
    }

    static boolean notFound(AwsServiceException e) {
        return e.statusCode() == 404
                || code(e).contains("NotFound")
                || message(e).startsWith("No cluster found for name");
    }
}
