package eksreconciler.simulator.account;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Event;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.ssm.SsmClient;
import software.amazon.awssdk.services.sts.StsClient;

/** The rest of AWS, at one endpoint: the account, who holds an access key, and the default event bus. */
public final class LocalStack {
    private final URI endpoint;
    private final StsClient sts;
    private final EventBridgeClient eventBridge;
    private final Map<String, String> callers = new ConcurrentHashMap<>();
    private final Executor publisher = Executors.newSingleThreadExecutor();

    public LocalStack(URI endpoint) {
        if (endpoint.getHost() == null) {
            throw new IllegalArgumentException("the AWS endpoint must be a URL such as http://127.0.0.1:4566");
        }
        this.endpoint = endpoint;
        this.sts = client(StsClient.builder());
        this.eventBridge = client(EventBridgeClient.builder());
    }

    public Account account() {
        return new RemoteAccount(client(Ec2Client.builder()), client(IamClient.builder()), client(SsmClient.builder()));
    }

    public Optional<String> callerOf(String accessKey) {
        try {
            return Optional.of(callers.computeIfAbsent(
                    accessKey,
                    key -> sts.getCallerIdentity(request -> request.overrideConfiguration(
                                    override -> override.credentialsProvider(credentials(key))))
                            .arn()));
        } catch (SdkException e) {
            return Optional.empty();
        }
    }

    /** Returns at once. Delivery is best effort, as it is in AWS. */
    public void publish(Event event) {
        publisher.execute(() -> {
            try {
                eventBridge.putEvents(request -> request.entries(PutEventsRequestEntry.builder()
                        .source(Event.SOURCE)
                        .detailType(event.detailType())
                        .time(event.time())
                        .resources(event.resources())
                        .detail(event.detail().toString())
                        .build()));
            } catch (SdkException e) {
                System.err.println("Dropped the event '" + event.detailType() + "': " + e.getMessage());
            }
        });
    }

    private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(B builder) {
        return builder.endpointOverride(endpoint)
                .region(Region.of(Arns.REGION))
                .credentialsProvider(credentials("test"))
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .overrideConfiguration(override -> override.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build();
    }

    /** LocalStack knows a caller by the access key and checks no signature. */
    private static AwsCredentialsProvider credentials(String accessKey) {
        return StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, "test"));
    }
}
