package eksreconciler.scenario;

import static org.assertj.core.api.Assertions.tuple;

import eksreconciler.plan.live.Field;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.StepView;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.eks.AddonProduct;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;

/** An add-on's values, role and tags. */
class AddonSettingsTest extends Scenario {
    private static final String ROLE = "arn:aws:iam::000000000000:role/cni";

    private static String cni(String fields) {
        return "addons: [{name: vpc-cni, " + fields + "}]";
    }

    @Test
    void valuesAreComparedByMeaning() {
        converge(
                cni(
                        "configurationValues: {enableNetworkPolicy: 'true', env: {WARM_IP_TARGET: '5', AWS_VPC_ENI_MTU: '9001'}}"));
        eks.setup()
                .updateAddon(
                        request -> request.clusterName(CLUSTER)
                                .addonName("vpc-cni")
                                .configurationValues(
                                        "\nenv:\n  AWS_VPC_ENI_MTU: \"9001\"\n  WARM_IP_TARGET: '5'  # spare\nenableNetworkPolicy: 'true'\n\n"));
        String asJson = cni("""
                configurationValues: ' {"env":{"WARM_IP_TARGET":  "%s","AWS_VPC_ENI_MTU":"9001"},"enableNetworkPolicy":"true"} '""");

        assertThat(converge(asJson.formatted("5")).steps()).isEmpty();
        assertThat(converge(asJson.formatted("6")).steps().get(0).changes())
                .extracting(StepView.FieldChange::field)
                .containsExactly("configurationValues.env.WARM_IP_TARGET");
    }

    @Test
    void omittedValuesStayAndEmptyOnesClear() {
        converge(cni("configurationValues: {env: {WARM_IP_TARGET: '5'}}"));

        converge(cni("version: latest"));
        assertThat(addon("vpc-cni").configurationValues()).contains("WARM_IP_TARGET");
        converge(cni("configurationValues: {}"));
        assertThat(addon("vpc-cni").configurationValues()).isEqualTo("{}");
    }

    @Test
    void anUpdateForAnotherReasonKeepsTheRole() {
        eks.account().addRole(ROLE);
        converge(cni("serviceAccountRoleArn: '" + ROLE + "'"));

        converge(cni("version: latest"));
        assertThat(addon("vpc-cni").serviceAccountRoleArn()).isEqualTo(ROLE);
    }

    @Test
    void aNullRoleTakesTheRoleAway() {
        eks.setQuirks(Set.of());
        eks.account().addRole(ROLE);
        converge(cni("serviceAccountRoleArn: '" + ROLE + "'"));

        converge(cni("serviceAccountRoleArn: null"));
        assertThat(addon("vpc-cni").serviceAccountRoleArn()).isNull();
    }

    @Test
    void aRoleThatWillNotGoIsReportedAfterOneCall() {
        eks.setQuirks(Set.of(Quirk.OMITTED_ROLE_IS_KEPT));
        eks.account().addRole(ROLE);
        converge(cni("serviceAccountRoleArn: '" + ROLE + "'"));

        assertThat(finding(apply(cni("serviceAccountRoleArn: null")), "UPDATE_FAILED")
                        .message())
                .contains("DidNotTake", "serviceAccountRoleArn");
        assertThat(landed(UpdateAddonRequest.class))
                .singleElement()
                .extracting(UpdateAddonRequest::serviceAccountRoleArn)
                .isNull();
    }

    @Test
    void aRoleRemovalThatEksCallsNoChangeIsNoSuccess() {
        eks.setQuirks(Set.of(Quirk.OMITTED_ROLE_IS_KEPT, Quirk.NO_OP_UPDATES_REFUSED));
        eks.account().addRole(ROLE);
        converge(cni("serviceAccountRoleArn: '" + ROLE + "'"));

        assertThat(errors(apply(cni("serviceAccountRoleArn: null")))).containsExactly("UPDATE_FAILED addon/vpc-cni");
    }

    @Test
    void tagsChangeWithoutAnUpdateAndResolveConflictsAloneIsNoChange() {
        converge(cni("resolveConflicts: PRESERVE, tags: {old: a}"));

        converge(cni("resolveConflicts: OVERWRITE, tags: {new: b}"));
        assertThat(addon("vpc-cni").tags()).containsOnlyKeys("new", Field.OWNER_TAG_KEY);
        assertThat(landed(UpdateAddonRequest.class)).isEmpty();
    }

    @Test
    void aRoleThatEksCannotSeeYetIsWaitedFor() {
        eks.account().addRole(ROLE);
        eks.hideRole(ROLE, Duration.ofSeconds(20));

        assertThat(apply(cni("serviceAccountRoleArn: '" + ROLE + "'")).outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(addon("vpc-cni").serviceAccountRoleArn()).isEqualTo(ROLE);
    }

    @Test
    void valuesAreNotTakenAsCheckedWhenTheSchemaMayNotBeRead() {
        eks.disturb(Disturbance.ACCESS_DENIED, "DescribeAddonConfiguration", Control.ALWAYS);
        String spec = cni("configurationValues: {unknown: true}, resolveConflicts: NONE");

        assertThat(plan(spec).findings())
                .extracting(Finding::code, Finding::field)
                .containsExactly(tuple("NOT_CHECKED", "configurationValues"));
        assertThat(finding(apply(spec), "CREATE_FAILED").message()).contains("schema validation failed");
    }

    @Test
    void valuesAreNotTakenAsCheckedWhenTheSchemaRefersToAnotherDocument() {
        AddonProduct proxy = eks.addonCatalog().product("kube-proxy");
        eks.addonCatalog()
                .add(new AddonProduct(
                        "vendor",
                        "security",
                        "vendor",
                        false,
                        null,
                        "{\"$ref\": \"urn:example:elsewhere\"}",
                        proxy.versions()));

        assertThat(plan("addons: [{name: vendor, configurationValues: {a: b}}]").findings())
                .extracting(Finding::code)
                .containsExactly("NOT_CHECKED");
    }
}
