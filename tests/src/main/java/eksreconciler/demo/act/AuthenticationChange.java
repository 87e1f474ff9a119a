package eksreconciler.demo.act;

import eksreconciler.demo.Act;
import eksreconciler.demo.Stage;
import eksreconciler.demo.stack.Cluster;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

public final class AuthenticationChange implements Act {
    private static final String SPEC = """
            authenticationMode: %s
            accessEntries:
              - principalArn: arn:aws:iam::000000000000:role/admin
                accessPolicies:
                  - policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy
                    accessScope: {type: cluster}
            """;

    @Override
    public Billing billing() {
        return new Billing(
                "legacy",
                "From the aws-auth ConfigMap to access entries",
                "EKS answers 400 halfway, as it cannot go from CONFIG_MAP to API at once. The tool then offers to"
                        + " re-create the cluster.",
                "One apply takes both hops, with the access entries in between.");
    }

    @Override
    public AuthenticationMode authenticationMode() {
        return AuthenticationMode.CONFIG_MAP;
    }

    @Override
    public void play(Stage stage) {
        Cluster cluster = stage.cluster();
        stage.say("The spec asks for API. That can lock people out, so it needs an approval.");
        stage.expect(stage.apply(SPEC.formatted("API")), 3, "disable-aws-auth:cluster/legacy");
        stage.expect(stage.apply(SPEC.formatted("API"), "disable-aws-auth:cluster/legacy"), 0, "EKS matches");
        stage.checkWrites(
                "the admin had access before aws-auth was switched off",
                "UpdateClusterConfig",
                "CreateAccessEntry",
                "AssociateAccessPolicy",
                "UpdateClusterConfig");

        stage.say("Someone tries to go back.");
        stage.expect(stage.apply(SPEC.formatted("API_AND_CONFIG_MAP")), 3, "cannot take it back");
        stage.check(
                "the cluster is on API",
                cluster.describe().accessConfig().authenticationMode(),
                AuthenticationMode.API);
    }
}
