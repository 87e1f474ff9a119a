package eksreconciler.demo.stack;

import java.net.URI;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Clients of a local stack, for a person who works beside the reconciler. */
public record Aws(
        EksClient eks,
        Ec2Client ec2,
        IamClient iam,
        SfnClient sfn,
        SqsClient sqs,
        SnsClient sns,
        DynamoDbClient dynamoDb,
        EventBridgeClient events,
        CloudFormationClient cloudFormation) {
    static Aws at(URI aws, URI eks) {
        return new Aws(
                client(EksClient.builder(), eks),
                client(Ec2Client.builder(), aws),
                client(IamClient.builder(), aws),
                client(SfnClient.builder(), aws),
                client(SqsClient.builder(), aws),
                client(SnsClient.builder(), aws),
                client(DynamoDbClient.builder(), aws),
                client(EventBridgeClient.builder(), aws),
                client(CloudFormationClient.builder(), aws));
    }

    private static <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(
            B builder, URI endpoint) {
        return builder.endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .fipsEnabled(false)
                .dualstackEnabled(false)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .socketTimeout(Duration.ofMinutes(2))
                        .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)))
                .build();
    }
}
