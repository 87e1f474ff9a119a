package eksreconciler.cli.backend;

import eksreconciler.run.port.Eks;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.Text;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Puts whatever went wrong into words for a person. */
public final class Failures {
    static final String RENEW = "Sign in again (aws sso login, for single sign-on), or export fresh keys.";
    private static final Pattern BAD_CREDENTIALS = Pattern.compile(
            "(ExpiredToken|InvalidClientTokenId|UnrecognizedClient|InvalidSignature|SignatureDoesNotMatch|AuthFailure).*");

    private Failures() {}

    public static Failure explain(Throwable error) {
        if (error instanceof Failure failure) {
            return failure;
        }
        if ((error instanceof CompletionException || error instanceof Eks.ReadDenied) && error.getCause() != null) {
            return explain(error.getCause());
        }
        if (error instanceof Ledger.NewerFormat) {
            return Failure.rejected(
                    "NEWER_FORMAT", "This eksr is older than the stack's records.", String.valueOf(error.getMessage()));
        }
        if (error instanceof AwsServiceException refusal) {
            return refused(refusal);
        }
        if (error instanceof SdkClientException) {
            return Failure.rejected(
                    "UNREACHABLE",
                    "Cannot reach AWS: " + cause(error),
                    "Check the network, the Region and any AWS_ENDPOINT_URL setting.");
        }
        return Failure.failed(
                "INTERNAL_ERROR",
                "Unexpected " + sentence(error.toString()),
                "Please report it, with the output of the same command under EKSR_DEBUG=1.");
    }

    /** The innermost message, without the SDK's request ids and attempt counts. */
    static String cause(Throwable error) {
        if (error instanceof AwsServiceException refusal
                && refusal.awsErrorDetails() != null
                && refusal.awsErrorDetails().errorMessage() != null) {
            return sentence(refusal.awsErrorDetails().errorMessage());
        }
        if (error instanceof UnknownHostException) {
            return sentence("unknown host " + error.getMessage());
        }
        return error.getCause() != null
                ? cause(error.getCause())
                : sentence(Objects.requireNonNullElse(
                        error.getMessage(), error.getClass().getSimpleName()));
    }

    private static Failure refused(AwsServiceException refusal) {
        String code = refusal.awsErrorDetails() == null
                ? ""
                : Objects.requireNonNullElse(refusal.awsErrorDetails().errorCode(), "");
        String message = cause(refusal);
        if (BAD_CREDENTIALS.matcher(code).matches()) {
            return Failure.rejected("BAD_CREDENTIALS", "AWS does not accept the credentials: " + message, RENEW);
        }
        if (!refusal.isThrottlingException() && (refusal.statusCode() == 403 || code.contains("AccessDenied"))) {
            return Failure.rejected(
                    "ACCESS_DENIED",
                    "AWS denied a call: " + message,
                    "Use credentials with the stack's plan policy and, to change anything, its apply policy.");
        }
        return Failure.rejected(
                "AWS_ERROR",
                "AWS answered " + (code.isEmpty() ? "HTTP " + refusal.statusCode() : code) + ": " + message,
                refusal.isThrottlingException() || refusal.statusCode() >= 500
                        ? "Try again in a moment."
                        : "Check --stack, --region and that the stack is whole.");
    }

    private static String sentence(String text) {
        String line = Text.cut(text.strip().replaceAll("\\s+", " "), 600);
        return line.endsWith(".") ? line : line + ".";
    }
}
