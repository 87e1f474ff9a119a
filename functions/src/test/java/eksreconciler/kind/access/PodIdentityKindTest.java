package eksreconciler.kind.access;

import static eksreconciler.kind.PlanSummary.IAM;
import static eksreconciler.kind.PlanSummary.assertSends;
import static eksreconciler.kind.PlanSummary.findings;
import static eksreconciler.kind.PlanSummary.steps;
import static eksreconciler.kind.PlanSummary.verdicts;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Preview;
import eksreconciler.plan.Situation;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodIdentityKindTest {
    private static final String ID = "podidentity/ns/sa";
    private static final String SPEC =
            "podIdentityAssociations: [{namespace: ns, serviceAccount: sa, roleArn: " + IAM + "new, tags: {k: v}}]";

    private final Situation eks = new Situation();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS has                                 | sent besides the role
                                                      | namespace: ns, serviceAccount: sa, tags: {k: v, 'eks-reconciler:owner': us}
            disableSessionTags=false                  | associationId: a-1, disableSessionTags: false
            disableSessionTags=true targetRoleArn=t policy=p | associationId: a-1, disableSessionTags: true, targetRoleArn: t, policy: p
            """)
    void aRoleIsCheckedAndGivenOnlyForAPersonAndUndeclaredSettingsStay(String live, String sent) {
        Optional.ofNullable(live)
                .ifPresent(text -> eks.ours(ID, "ACTIVE associationId=a-1 roleArn=old tags.k=v " + text));
        Preview preview = eks.preview(SPEC);

        assertSends(preview.steps().get(0), "{clusterName: prod, roleArn: IAM/new, " + sent + "}");
        assertThat(findings(preview)).isEqualTo("WARNING ROLE_NOT_FOUND, WARNING NO_POD_IDENTITY_AGENT");
        assertThat(verdicts(Situation.next(eks.unattended(SPEC)))).endsWith(": Left");
    }

    @Test
    void anUnownedAssociationIsAdoptedUnlessAnAddonOwnsIt() {
        eks.unowned(ID, "ACTIVE roleArn=" + IAM + "new");
        assertThat(steps(eks.preview(SPEC, "adopt:*"))).isEqualTo("adopt " + ID + ", tag " + ID);

        eks.unowned(ID, "ACTIVE ownerArn=csi");
        assertThat(findings(eks.preview(SPEC))).isEqualTo("ERROR OWNED_BY_ADDON");
    }

    @Test
    void oneThatLeavesTheSpecIsDeletedByItsId() {
        eks.ours(ID, "ACTIVE associationId=a-1");

        assertSends(eks.applying("", "delete:" + ID).ready().get(0), "{clusterName: prod, associationId: a-1}");
    }
}
