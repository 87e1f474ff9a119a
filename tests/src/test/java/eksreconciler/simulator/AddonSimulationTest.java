package eksreconciler.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.simulator.eks.KubernetesVersions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonIssueCode;
import software.amazon.awssdk.services.eks.model.AddonPodIdentityAssociations;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.InvalidParameterException;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.ResolveConflicts;
import software.amazon.awssdk.services.eks.model.ResourceInUseException;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateStatus;

class AddonSimulationTest extends SimulatorFixture {
    private static final String EBS = "aws-ebs-csi-driver";

    @Test
    void everyAddonHasACompatibleDefaultForEveryVersion() {
        for (String version : KubernetesVersions.OFFERED) {
            assertThat(eks.describeAddonVersions(request -> request.kubernetesVersion(version))
                            .addons())
                    .hasSize(8)
                    .allSatisfy(addon -> assertThat(addon.addonVersions())
                            .filteredOn(each -> each.compatibilities().get(0).defaultVersion())
                            .hasSize(1));
        }
    }

    @Test
    void corednsIsDegradedUntilNodesExist() {
        List<String> events = new ArrayList<>();
        simulator.onEvent(event -> events.add(event.detailType()));
        assertThat(create("coredns", request -> {}).status()).isEqualTo(AddonStatus.DEGRADED);
        eks.createNodegroup(group("a").build());
        settle();
        assertThat(addon("coredns").status()).isEqualTo(AddonStatus.ACTIVE);
        assertThat(events).containsSubsequence("EKS Addon Creation Succeeded", "EKS Addon Health Restored");
    }

    @Test
    void updateWithoutNodesFailsSlowly() {
        String before = create("coredns", request -> {}).addonVersion();
        Instant start = now;
        assertThat(update("coredns", request -> request.addonVersion("v1.11.4-eksbuild.14"))
                        .status())
                .isEqualTo(UpdateStatus.FAILED);
        assertThat(now).isAfter(start.plus(Duration.ofMinutes(20)));
        assertThat(addon("coredns"))
                .extracting(Addon::status, Addon::addonVersion)
                .containsExactly(AddonStatus.UPDATE_FAILED, before);
    }

    @Test
    void conflictFailsTheCreateUntilOverwritten() {
        simulator.conflictAddon("prod", "vpc-cni");
        assertThat(create("vpc-cni", request -> {}).health().issues().get(0).code())
                .isEqualTo(AddonIssueCode.CONFIGURATION_CONFLICT);
        simulator.setQuirks(Set.of(Quirk.FAILED_ADDON_CREATE_REFUSES_UPDATE));
        assertRefused(
                ResourceInUseException.class,
                "currently in CREATE_FAILED state",
                () -> update("vpc-cni", request -> {}));
        simulator.setQuirks(Set.of());
        update("vpc-cni", request -> request.resolveConflicts(ResolveConflicts.OVERWRITE));
        assertThat(addon("vpc-cni").status()).isEqualTo(AddonStatus.ACTIVE);
    }

    @Test
    void configurationIsCheckedAgainstTheSchemaAndKeptWhenOmitted() {
        assertRefused(
                InvalidParameterException.class,
                "Json schema validation failed",
                () -> create("vpc-cni", request -> request.configurationValues("{\"nope\":1}")));
        assertRefused(
                InvalidParameterException.class,
                "Json schema validation failed",
                () -> create("vpc-cni", request -> request.configurationValues("env: {WARM_IP_TARGET: 1}")));
        create(
                "vpc-cni",
                request -> request.configurationValues("env: {WARM_IP_TARGET: '1'}")
                        .serviceAccountRoleArn(MemoryAccount.NODE_ROLE));
        update("vpc-cni", request -> request.addonVersion("v1.19.5-eksbuild.1"));
        assertThat(addon("vpc-cni").configurationValues()).isEqualTo("env: {WARM_IP_TARGET: '1'}");
        assertThat(addon("vpc-cni").serviceAccountRoleArn()).isNull();
    }

    @Test
    void ownedAssociationsGoWithTheAddonUnlessPreserved() {
        for (boolean preserve : List.of(false, true)) {
            Addon addon = create(
                    EBS,
                    request -> request.podIdentityAssociations(AddonPodIdentityAssociations.builder()
                            .serviceAccount("ebs-csi-controller-sa")
                            .roleArn(MemoryAccount.NODE_ROLE)
                            .build()));
            assertThat(truth.podIdentityAssociations("prod"))
                    .extracting(PodIdentityAssociation::ownerArn)
                    .containsExactly(addon.addonArn());
            eks.deleteAddon(
                    request -> request.clusterName("prod").addonName(EBS).preserve(preserve));
            settle();
            assertThat(truth.podIdentityAssociations("prod")).hasSize(preserve ? 1 : 0);
        }
    }

    @Test
    void failedDeleteCanBeRepeated() {
        create("vpc-cni", request -> {});
        simulator.failAddonDeletes("prod", "vpc-cni", "ClusterUnreachable", 1);
        eks.deleteAddon(request -> request.clusterName("prod").addonName("vpc-cni"));
        settle();
        assertThat(addon("vpc-cni").status()).isEqualTo(AddonStatus.DELETE_FAILED);
        eks.deleteAddon(request -> request.clusterName("prod").addonName("vpc-cni"));
        settle();
        assertThat(truth.addons("prod")).isEmpty();
    }

    private Addon create(String name, Consumer<CreateAddonRequest.Builder> more) {
        eks.createAddon(request -> more.accept(request.clusterName("prod").addonName(name)));
        settle();
        return addon(name);
    }

    private Update update(String name, Consumer<UpdateAddonRequest.Builder> more) {
        return ended(eks.updateAddon(
                        request -> more.accept(request.clusterName("prod").addonName(name)))
                .update());
    }

    private Addon addon(String name) {
        return truth.addon("prod", name).orElseThrow();
    }
}
