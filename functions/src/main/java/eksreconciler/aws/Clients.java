package eksreconciler.aws;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.ssm.SsmClient;
import software.amazon.awssdk.utils.Lazy;

/** The SDK's clients, each built when first used: most invocations need two or three, and EC2's is slow to load. */
public final class Clients {
    private static final int READ_ATTEMPTS = 6;

    private final Region region;
    private final AwsCredentialsProvider credentials;
    private final SdkHttpClient http = new SingleSendHttpClient(UrlConnectionHttpClient.builder()
            .connectionTimeout(Duration.ofSeconds(2))
            .socketTimeout(Duration.ofSeconds(15))
            .build());

    // Lambdas, as a method reference would load its client's classes at once.
    public final Supplier<EksClient> eks = lazy(() -> build(EksClient.builder()));
    /** Never retries. The SDK's second try could be refused because its first had succeeded, and so hide that success. */
    public final Supplier<EksClient> eksWrites = lazy(() -> build(EksClient.builder(), 1));

    public final Supplier<DynamoDbClient> dynamoDb = lazy(() -> build(DynamoDbClient.builder()));
    public final Supplier<SfnClient> sfn = lazy(() -> build(SfnClient.builder()));
    public final Supplier<SnsClient> sns = lazy(() -> build(SnsClient.builder()));
    public final Supplier<SqsClient> sqs = lazy(() -> build(SqsClient.builder()));
    public final Supplier<Ec2Client> ec2 = lazy(() -> build(Ec2Client.builder()));
    public final Supplier<IamClient> iam = lazy(() -> build(IamClient.builder()));
    public final Supplier<SsmClient> ssm = lazy(() -> build(SsmClient.builder()));

    private final @Nullable String profile;

    /** {@code profile} also selects that profile's endpoint settings. */
    public Clients(Region region, AwsCredentialsProvider credentials, @Nullable String profile) {
        this.region = region;
        this.credentials = credentials;
        this.profile = profile;
    }

    public static Clients inLambda(String region) {
        return new Clients(
                Region.of(region), DefaultCredentialsProvider.builder().build(), null);
    }

    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(B builder) {
        return build(builder, READ_ATTEMPTS);
    }

    private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(B builder, int attempts) {
        return builder.region(region)
                .credentialsProvider(credentials)
                .httpClient(http)
                .overrideConfiguration(configuration -> configuration
                        .defaultProfileName(profile)
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(attempts)
                                .circuitBreakerEnabled(false)
                                .build()))
                .build();
    }

    private static <C> Supplier<C> lazy(Supplier<C> client) {
        return new Lazy<>(client)::getValue;
    }
}
