package eksreconciler.run.trigger;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.Cause;
import eksreconciler.run.state.Mark;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignalsTest {
    private static final String EKS = "arn:aws:eks:us-east-1:111122223333:";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'name': 'prod', 'nodegroupName': 'web'                                           | nodegroup/web
            'clusterName': 'prod', 'addonName': 'coredns'                                    | addon/coredns
            'name': 'prod', 'principalArn': 'arn:aws:iam::1:role/a+b'                        | access/arn:aws:iam::1:role/a+b
            'name': 'prod', 'principalArn': 'arn%3Aaws%3Aiam%3A%3A1%3Arole%2Fa+b'            | access/arn:aws:iam::1:role/a+b
            'resourceArn': '@cluster/prod', 'tags': {'name': 'other'}                        | cluster/prod
            'resourceArn': '@nodegroup/prod/web/1a2b', 'tagKeys': ['a']                      | nodegroup/web
            'resourceArn': 'arn%3Aaws-cn%3Aeks%3Acn-north-1%3A1%3Aaddon%2Fprod%2Fadot%2F1a'  | addon/adot
            'resourceArn': '@access-entry/prod/role/1/admin/1a2b'                            | access/arn:aws:iam::1:role/admin
            'resourceArn': '@podidentityassociation/prod/a-1'                                |
            'name': 'prod', 'fargateProfileName': 'batch', 'nodegroupName': null             |
            """)
    void aCallNamesItsClusterAndWhoChangedWhat(String parameters, @Nullable String resource) {
        Map<ResourceId, String> actors =
                resource == null ? Map.of() : Map.of(ResourceId.parse(resource), "alice (Change)");

        assertThat(read(
                        "{'source': 'aws.eks', 'detail': {'eventName': 'Change', 'userIdentity': {'arn': 'alice'}, 'requestParameters': {"
                                + parameters + "}}}"))
                .isEqualTo(new Signal.CheckCluster("prod", Cause.EVENT, new Mark(actors)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CheckCluster | aws.eks         | 'detail-type': 'EKS Addon Health Degraded', 'resources': ['@addon/prod/adot/1'], 'detail': {'name': 'adot'}
            CheckCluster | aws.eks         | 'detail-type': 'EKS Managed Update Started', 'resources': ['@cluster/prod'], 'detail': {'eventId': '1'}
            CheckCluster | aws.eks         | 'detail-type': 'EKS Cluster Update Started', 'detail': {'clusterArn': '@cluster/prod'}
            CheckCluster | aws.eks         | 'detail-type': 'EKS Fargate Pod Scheduled Termination', 'detail': {'clusterName': 'prod'}
            CheckCluster | aws.eks         | 'detail-type': 'EKS Something New', 'resources': ['@capability/prod/x']
            CheckCluster | aws.eks         | 'detail': {'eventName': 'CreateAddon', 'requestParameters': null, 'responseElements': {'addon': {'clusterName': 'prod'}}}
            CheckCluster | aws.eks         | 'detail': {'eventName': 'X', 'requestParameters': {'name': 'prod'}, 'userIdentity': {'arn': 'arn:aws:sts::1:assumed-role/apply-too/s'}}
            Ignored    | aws.eks         | 'detail': {'eventName': 'X', 'userIdentity': {'arn': 'arn:aws:sts::1:assumed-role/apply/s'}}
            Ignored    | aws.eks         | 'detail': {'eventName': 'X', 'userIdentity': {'sessionContext': {'sessionIssuer': {'arn': 'arn:aws:iam::1:role/path/apply'}}}}
            Ignored    | aws.eks         | 'detail': {'eventName': 'X', 'errorCode': 'AccessDenied'}
            Ignored    | aws.eks         | 'detail': {'eventName': 'ListClusters', 'readOnly': true}
            Ignored    | aws.eks         | 'detail': {'eventName': 'CreateEksAnywhereSubscription', 'requestParameters': {'name': 'prod'}}
            Ignored    | aws.autoscaling | 'detail-type': 'EC2 Instance Launch Successful'
            Unreadable | aws.eks         | 'detail': {'eventName': 'TagResource', 'requestParameters': {'resourceArn': 'arn%3A%zz'}}
            Unreadable | aws.eks         | 'detail': 7
            Sweep      | aws.events      | 'detail-type': 'Scheduled Event'
            Unreadable | aws.events      | 'detail-type': 'AWS API Call via CloudTrail'
            Unreadable | aws.states      | 'detail': {}
            """)
    void everyShapeOfEventIsSorted(String expected, String source, String fields) {
        Signal signal = read("{'source': '" + source + "', " + fields + "}");

        assertThat(signal.getClass().getSimpleName()).isEqualTo(expected);
        if (signal instanceof Signal.CheckCluster look) {
            assertThat(look.cluster()).isEqualTo("prod");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "FAILED, CRASHED, false, Crashed", "TIMED_OUT, '', false, Crashed", "FAILED, CRASHED, true, CheckCluster",
                "ABORTED, '', false, CheckCluster",
        "FAILED, '', false, CheckCluster", "FAILED, FAILED, false, Ignored", "FAILED, REJECTED, false, Ignored",
                "SUCCEEDED, '', false, Ignored"
    })
    void onlyACrashThatMayHaveLostARequestCountsAsCrashed(
            String status, String error, boolean dryRun, String expected) {
        String input = Json.write(Map.of("cluster", "prod", "dryRun", dryRun));
        String event = Json.write(Map.of(
                "source",
                "aws.states",
                "detail",
                Map.of("name", "x", "status", status, "error", error, "input", input)));

        assertThat(Signals.read(event, "apply").getClass().getSimpleName()).isEqualTo(expected);
    }

    @Test
    void aLookThatWeQueueReadsBackTheSame() {
        Signal.CheckCluster look = new Signal.CheckCluster(
                "prod", Cause.RECHECK, new Mark(Map.of(ResourceId.podIdentity("a", "b"), "alice")));

        assertThat(Signals.read(Signals.write(look), "apply")).isEqualTo(look);
    }

    private static Signal read(String shorthand) {
        return Signals.read(shorthand.replace('\'', '"').replace("@", EKS), "apply");
    }
}
