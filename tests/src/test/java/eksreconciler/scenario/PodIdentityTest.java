package eksreconciler.scenario;

import eksreconciler.run.result.Result;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Disturbance;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;

class PodIdentityTest extends ClusterScenario {
    private static final String STANDALONE =
            "podIdentityAssociations: [{namespace: kube-system, serviceAccount: aws-node, roleArn: '%s'}]\n";
    private static final String ON_ADDON =
            "addons: [{name: vpc-cni, podIdentityAssociations: [{serviceAccount: aws-node, roleArn: '%s'}]}]\n";
    private static final String ID = "podidentity/kube-system/aws-node";

    @Test
    void aFailedTagDoesNotKeepATargetRole() {
        String spec = "podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '" + role("team")
                + "', %s}]";
        converge(spec.formatted("targetRoleArn: '" + role("target") + "'"));
        eks.disturb(Disturbance.ACCESS_DENIED, "TagResource", 1000);

        apply(spec.formatted("targetRoleArn: null, tags: {a: b}"));

        assertThat(associations().get(0).targetRoleArn()).isNullOrEmpty();
    }

    @Test
    void aNewRoleIsSetInPlaceAndOmittedSettingsStay() {
        String spec = "podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '%s'%s}]";
        Result created = converge(
                spec.formatted(role("first"), ", targetRoleArn: '" + role("target") + "', disableSessionTags: true"));
        String id = associations().get(0).associationId();

        converge(spec.formatted(role("second"), ""));

        assertThat(codes(created)).contains("NO_POD_IDENTITY_AGENT");
        assertThat(associations())
                .singleElement()
                .extracting(
                        PodIdentityAssociation::associationId,
                        PodIdentityAssociation::roleArn,
                        PodIdentityAssociation::targetRoleArn,
                        PodIdentityAssociation::disableSessionTags)
                .containsExactly(id, Arns.role("second"), Arns.role("target"), true);
    }

    @Test
    void nullTakesTheTargetRoleAway() {
        String spec = "podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '" + role("first")
                + "', targetRoleArn: %s}]";
        converge(spec.formatted("null"));
        converge(spec.formatted(role("target")));

        assertThat(finding(reject(spec.formatted("")), "AMBIGUOUS").fix()).contains("write null");
        converge(spec.formatted("null"));

        assertThat(associations())
                .extracting(PodIdentityAssociation::targetRoleArn)
                .containsOnlyNulls();
    }

    @Test
    void anAddonsAssociationIsMadeChangedKeptAndRemovedThroughTheAddon() {
        converge(ON_ADDON.formatted(role("first")));
        converge(ON_ADDON.formatted(role("second")));
        converge("addons: [{name: vpc-cni, version: latest}]");
        assertThat(associations()).extracting(PodIdentityAssociation::roleArn).containsExactly(Arns.role("second"));

        converge("addons: [{name: vpc-cni, podIdentityAssociations: []}]");
        assertThat(associations()).isEmpty();
        assertThat(writes()).allMatch(write -> write.contains("Addon"));
    }

    @Test
    void anAddonsAssociationCannotBeAdoptedOnItsOwn() {
        converge(ON_ADDON.formatted(role("cni")));

        assertThat(errors(reject("addons: [{name: vpc-cni}]\n" + STANDALONE.formatted(role("cni")), "adopt:*")))
                .containsExactly("OWNED_BY_ADDON " + ID);
    }

    @Test
    void anAssociationMovesOntoItsAddonInOneEdit() {
        converge("addons: [{name: vpc-cni}]\n" + STANDALONE.formatted(role("cni")));
        assertThat(errors(reject(ON_ADDON.formatted(role("cni")), "release:" + ID)))
                .containsExactly("POD_IDENTITY_TAKEN addon/vpc-cni");

        converge(ON_ADDON.formatted(role("cni")), "delete:" + ID);
        assertThat(associations())
                .extracting(PodIdentityAssociation::ownerArn)
                .containsExactly(addon("vpc-cni").addonArn());
    }

    @Test
    void anUnownedAssociationChangesOnlyAfterAdoption() {
        String theirs = role("theirs");
        eks.setup()
                .createPodIdentityAssociation(request -> request.clusterName(CLUSTER)
                        .namespace("kube-system")
                        .serviceAccount("aws-node")
                        .roleArn(theirs));
        String spec = STANDALONE.formatted(role("ours"));
        assertThat(errors(reject(spec))).containsExactly("APPROVAL_REQUIRED " + ID);

        assertThat(steps(converge(spec, "adopt:" + ID))).containsExactly("adopt " + ID, "update " + ID);
        assertThat(associations()).extracting(PodIdentityAssociation::roleArn).containsExactly(Arns.role("ours"));
    }
}
