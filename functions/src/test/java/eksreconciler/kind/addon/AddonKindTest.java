package eksreconciler.kind.addon;

import static eksreconciler.kind.PlanSummary.IAM;
import static eksreconciler.kind.PlanSummary.assertSends;
import static eksreconciler.kind.PlanSummary.findings;
import static eksreconciler.kind.PlanSummary.or;
import static eksreconciler.kind.PlanSummary.steps;
import static eksreconciler.kind.PlanSummary.verdicts;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Attempts;
import eksreconciler.plan.Installation;
import eksreconciler.plan.Preview;
import eksreconciler.plan.Situation;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is sent for an add-on, what is checked first, and what becomes of one that has failed. */
class AddonKindTest {
    private static final String OLD = "v1.0.0-eksbuild.1";
    private static final String NEW = "v1.1.0-eksbuild.1";
    private static final String IDENTITY = "podIdentityAssociations: [{serviceAccount: sa, roleArn: IAM/pods}]";
    private static final String UPDATE = "{clusterName: prod, addonName: csi, addonVersion: " + OLD + ", ";
    private static final String CREATE = UPDATE + "tags: {'eks-reconciler:owner': us}, ";
    private static final ResourceId CSI = ResourceId.parse("addon/csi");
    private final Situation eks = new Situation();

    @BeforeEach
    void offer() {
        Set<KubernetesVersion> live = Set.of(KubernetesVersion.of("1.32"));
        eks.offers.addons.put(
                "csi",
                List.of(new Catalog.AddonRelease(OLD, live, live), new Catalog.AddonRelease(NEW, live, Set.of())));
        eks.offers.schemas.put("csi " + OLD, "{\"properties\":{\"a\":{\"type\":\"integer\"}}}");
        eks.offers.schemas.put("csi " + NEW, "{\"properties\":{\"a\":{\"type\":\"string\"}}}");
        eks.offers.roles.put(IAM + "pods", new Catalog.Role(IAM + "pods", "pods.eks.amazonaws.com"));
        eks.unowned("addon/eks-pod-identity-agent", "ACTIVE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # declared                          | sent
            resolveConflicts: PRESERVE          | resolveConflicts: NONE
            resolveConflicts: OVERWRITE         | resolveConflicts: OVERWRITE
            namespaceConfig: {namespace: other} | namespaceConfig: {namespace: other}
            serviceAccountRoleArn: IAM/pods     | serviceAccountRoleArn: IAM/pods
            configurationValues: {a: 1}         | configurationValues: '{"a":1}'
            """)
    void aCreateSendsWhatIsDeclaredAndOurTag(String declared, String sent) {
        assertSends(eks.preview(spec(declared)).steps().get(0), CREATE + sent + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS has                                 | declared                     | sent besides the version
            ACTIVE serviceAccountRoleArn=IAM/pods     | configurationValues: {a: 1}  | configurationValues: '{"a":1}', serviceAccountRoleArn: IAM/pods
            ACTIVE serviceAccountRoleArn=IAM/pods     | serviceAccountRoleArn: null  |
            ACTIVE configurationValues.a=1            | configurationValues: {}      | configurationValues: '{}'
            ACTIVE configurationValues.a=1            | configurationValues: {a: 1}, serviceAccountRoleArn: IAM/pods | serviceAccountRoleArn: IAM/pods
            ACTIVE podIdentityAssociations.x=IAM/pods | podIdentityAssociations: []  | podIdentityAssociations: []
            UPDATE_FAILED configurationValues.a=1     | configurationValues: {a: 1}  | configurationValues: '{"a":1}'
            UPDATE_FAILED configurationValues.a=1     | resolveConflicts: PRESERVE   | resolveConflicts: PRESERVE
            """)
    void anUpdateSendsWhatChangesAndWhatEksWouldOtherwiseLose(String live, String declared, String sent) {
        installed(live);

        assertThat(eks.preview(spec(declared)).steps())
                .singleElement()
                .satisfies(step -> assertSends(step, UPDATE + or(sent) + "}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS has                                   | declared                          | finding
                                                        | configurationValues: {a: x}       | ERROR INVALID_CONFIGURATION
            ACTIVE                                      | configurationValues: {a: x}       | ERROR INVALID_CONFIGURATION
            ACTIVE configurationText={"a":1}            | version: NEW                      | WARNING INVALID_CONFIGURATION
            ACTIVE configurationValues.a=1              | version: NEW, configurationValues: {a: 1} | ERROR INVALID_CONFIGURATION
            ACTIVE configurationText={"a":1}            | version: NEW, configurationValues: {a: x} |
            ACTIVE                                      | serviceAccountRoleArn: IAM/gone   | ERROR ROLE_NOT_FOUND
            ACTIVE serviceAccountRoleArn=IAM/gone       | version: NEW                      |
            ACTIVE serviceAccountRoleArn=IAM/nodes      | version: NEW                      | ERROR ROLE_NOT_PASSABLE
            ACTIVE | podIdentityAssociations: [{serviceAccount: sa, roleArn: IAM/gone}]     | WARNING ROLE_NOT_FOUND
            DEGRADED issue=InsufficientNumberOfReplicas | version: NEW                      | WARNING NO_NODES
            DEGRADED issue=AccessDenied                 | version: NEW                      |
            ACTIVE namespaceConfig.namespace=a          | namespaceConfig: {namespace: b}   | ERROR IMMUTABLE_FIELD
            ACTIVE namespaceConfig.namespace=a          | namespaceConfig: {namespace: a}   |
            DELETE_FAILED                               |                                   | ERROR HALF_DELETED
            """)
    void whatEksWouldRefuseOrLetFailIsFoundFirst(String live, String declared, String finding) {
        eks.installation = new Installation("us", List.of("*"), List.of(IAM + "pods", IAM + "gone"));
        installed(live);

        assertThat(findings(eks.preview(spec(declared)))).isEqualTo(finding);
    }

    @Test
    void valuesGoAheadWithAWarningWhenTheSchemaIsUnusable() {
        eks.offers.schemas.put("csi " + OLD, "{");

        assertThat(findings(eks.preview(spec("configurationValues: {a: x}")))).isEqualTo("WARNING NOT_CHECKED");
    }

    @ParameterizedTest
    @CsvSource({"ACTIVE, ERROR POD_IDENTITY_TAKEN", "ACTIVE ownerArn=csi,"})
    void itCannotTakeOverAnAssociationThatExistsOnItsOwn(String association, String finding) {
        eks.unowned("podidentity/kube-system/sa", association);

        assertThat(findings(eks.preview(spec(IDENTITY)))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS has                                 | last refusal  | declared                        | steps
            ACTIVE                                    |               | tags: {a: b}                    | tag
            CREATE_FAILED                             |               | tags: {a: b}                    | repair tag
            CREATE_FAILED                             | Throttling    |                                 | repair
            CREATE_FAILED                             | NotRepairable |                                 | clean-up create
            CREATE_FAILED namespaceConfig.namespace=a |               | namespaceConfig: {namespace: b} | clean-up create
            """)
    void aFailedCreateIsRepairedInPlaceWhereEksAllows(String live, String refusal, String declared, String steps) {
        installed(live);
        if (refusal != null) {
            Problem problem = new Problem(refusal, "No.", List.of());
            Attempts.Deferral deferral = new Attempts.Deferral(Action.REPAIR, problem, 1, Situation.NOW);
            eks.records.put(CSI, eks.records.get(CSI).with(Attempts.NONE.deferred(deferral)));
        }

        assertThat(eks.preview(spec(declared)).steps())
                .map(step -> step.action().toString())
                .containsExactly(steps.split(" "));
    }

    @Test
    void aFailedCreateThatAPersonAskedForIsMadeAgainWithItsPodIdentities() {
        installed("CREATE_FAILED podIdentityAssociations.sa=IAM/pods");
        Preview seen = eks.preview(spec(IDENTITY));
        assertThat(steps(seen)).isEqualTo("repair addon/csi");

        // EKS refused the repair, and the add-on was cleaned up.
        eks.live.remove(CSI);
        World cleaned = eks.unattended(spec(IDENTITY));
        assertThat(verdicts(Situation.next(cleaned))).isEqualTo("create addon/csi: Left");
        assertSends(Situation.next(cleaned.with(seen.consent())).ready().get(0), CREATE + IDENTITY + "}");
    }

    @Test
    void anUnownedResourceIsAdoptedOnlyWithApproval() {
        eks.unowned("addon/csi", "ACTIVE version=" + OLD);

        assertThat(verdicts(eks.applying(spec(null), "adopt:addon/csi"))).isEqualTo("adopt addon/csi: Ready");
        assertThat(findings(eks.preview(spec(null)))).isEqualTo("ERROR APPROVAL_REQUIRED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # status      | last declared   | preserve | finding
            ACTIVE        |                 | true     | NOTE ADDON_PRESERVED
            ACTIVE        | preserve: false | false    | WARNING ADDON_REMOVED
            CREATE_FAILED | preserve: false | true     | NOTE APPROVAL_UNUSED
            """)
    void aDeleteKeepsTheSoftwareUnlessAWorkingAddonWasDeclaredOtherwise(
            String status, String declared, boolean preserve, String finding) {
        installed(status);
        Situation.next(eks.unattended(spec(declared)))
                .upkeep()
                .forEach((id, record) -> eks.records.put(id, record.orElseThrow()));
        Preview preview = eks.preview("addons: []", "delete:addon/csi");

        assertSends(preview.steps().get(0), "{clusterName: prod, addonName: csi, preserve: " + preserve + "}");
        assertThat(findings(preview)).isEqualTo(finding);
    }

    private void installed(String live) {
        Optional.ofNullable(live)
                .ifPresent(text -> eks.ours("addon/csi", text.replace("IAM/", IAM) + " version=" + OLD));
    }

    private static String spec(String declared) {
        return "addons: [{name: csi, " + or(declared).replace("IAM/", IAM).replace("NEW", NEW) + "}]";
    }
}
