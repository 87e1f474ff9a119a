package eksreconciler.cli.backend;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;

/** The Region and the credentials, found as the SDK finds them, with a clear word where that fails. */
final class SignIn {
    private static final Pattern REGION = Pattern.compile("[a-z]+(-[a-z]+)+-\\d+");

    private final @Nullable String profile;
    private final Region region;

    SignIn(Backend.Target target) {
        profile = target.profile();
        // The SDK makes STS and SSO clients of its own, which only these properties reach.
        if (profile != null) {
            System.setProperty(ProfileFileSystemSetting.AWS_PROFILE.property(), profile);
        }
        if (target.region() != null) {
            System.setProperty(SdkSystemSetting.AWS_REGION.property(), target.region());
        }
        if (!profileName().equals("default") && settings().isEmpty()) {
            throw Failure.rejected(
                    "NO_PROFILE",
                    "There is no AWS profile named '" + profileName() + "'.",
                    "Correct --profile or AWS_PROFILE; aws configure list-profiles shows the names.");
        }
        region = findRegion();
    }

    Region region() {
        return region;
    }

    /** As in the AWS CLI, --profile goes before keys in the environment. */
    AwsCredentialsProvider credentials() {
        AwsCredentialsProvider provider = profile == null
                ? DefaultCredentialsProvider.builder().build()
                : ProfileCredentialsProvider.create(profile);
        return () -> {
            try {
                return provider.resolveCredentials();
            } catch (RuntimeException e) {
                throw profile == null ? whyNone() : unusable("the profile " + profile, e);
            }
        };
    }

    /** The chain's own message runs through six providers. The one that was set up knows the real cause. */
    private Failure whyNone() {
        boolean webIdentity =
                SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE.getStringValue().isPresent();
        boolean profiled = settings().stream()
                .flatMap(found -> found.properties().keySet().stream())
                .anyMatch(key -> key.matches("role_arn|sso_.*|login_session|credential_process|aws_.*"));
        try {
            if (webIdentity) {
                WebIdentityTokenFileCredentialsProvider.create().resolveCredentials();
            } else if (profiled) {
                ProfileCredentialsProvider.create().resolveCredentials();
            }
        } catch (RuntimeException e) {
            return unusable(webIdentity ? "the web identity token" : "the profile " + profileName(), e);
        }
        return Failure.rejected(
                "NO_CREDENTIALS",
                "Found no AWS credentials.",
                "Pass --profile, or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.");
    }

    private static Failure unusable(String source, RuntimeException error) {
        String cause = Failures.cause(error);
        return Failure.rejected(
                "NO_CREDENTIALS",
                "Cannot get credentials from " + source + ": "
                        + (cause.contains("ProfileFile(") ? "it holds none." : cause),
                "Check its settings, or sign in again (aws sso login, for single sign-on).");
    }

    private static Region findRegion() {
        try {
            Region found = new DefaultAwsRegionProviderChain().getRegion();
            if (REGION.matcher(found.id()).matches()) {
                return found;
            }
            throw Failure.rejected(
                    "NO_REGION", "'" + found.id() + "' is not an AWS Region.", "Name one such as eu-west-1.");
        } catch (SdkClientException e) {
            throw Failure.rejected(
                    "NO_REGION",
                    "No AWS Region is set.",
                    "Pass --region, set AWS_REGION, or give the profile a region.");
        }
    }

    private static String profileName() {
        return ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow();
    }

    private static Optional<Profile> settings() {
        try {
            return ProfileFile.defaultProfileFile().profile(profileName());
        } catch (RuntimeException e) {
            throw Failure.rejected(
                    "NO_PROFILE",
                    "Cannot read the AWS config or credentials file: " + Failures.cause(e),
                    "Correct it, in ~/.aws unless AWS_CONFIG_FILE names another.");
        }
    }
}
