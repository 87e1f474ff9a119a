package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.DeleteAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;

/** The way out of each failed state. */
class AddonFailuresTest extends Scenario {
    private static final String PROXY = "addons: [{name: kube-proxy, configurationValues: {mode: %s}}]";

    @Test
    void aConflictShowsTheFieldsAndTheChoicesAndTheRunningCniIsNeverRemoved() {
        eks.conflictAddon(CLUSTER, "vpc-cni");

        Finding conflict = finding(apply("addons: [{name: vpc-cni}]"), "CREATE_FAILED");
        assertThat(conflict.message()).contains("ConfigurationConflict", ".spec.template.spec.containers[0].image");
        assertThat(conflict.fix()).contains("OVERWRITE", "PRESERVE");

        assertThat(apply("addons: [{name: vpc-cni, resolveConflicts: OVERWRITE}]")
                        .outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(addon("vpc-cni").status()).isEqualTo(AddonStatus.ACTIVE);
        assertThat(landed(DeleteAddonRequest.class)).allMatch(DeleteAddonRequest::preserve);
    }

    @Test
    void aFailedCreateIsRepairedInPlaceWhereEksAllows() {
        eks.setQuirks(Set.of());
        eks.failAddon(CLUSTER, "kube-proxy", "AdmissionRequestDenied", 1);
        apply(PROXY.formatted("ipvs"));

        assertThat(steps(converge(PROXY.formatted("ipvs")))).containsExactly("repair addon/kube-proxy");
    }

    @Test
    void otherwiseItIsMadeAgainWithItsSoftwarePreservedWhateverTheSpecSays() {
        eks.setQuirks(Set.of(Quirk.FAILED_ADDON_CREATE_REFUSES_UPDATE));
        eks.failAddon(CLUSTER, "vpc-cni", "AdmissionRequestDenied", 1);
        apply("addons: [{name: vpc-cni, preserve: false}]");

        assertThat(apply("addons: [{name: vpc-cni, preserve: false}]").outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(landed(DeleteAddonRequest.class))
                .extracting(DeleteAddonRequest::preserve)
                .containsExactly(true);
    }

    @Test
    void aCreateThatFailsInPassingIsRepairedWithinTheRun() {
        eks.failAddon(CLUSTER, "kube-proxy", "InternalFailure", 1);

        assertThat(apply(PROXY.formatted("ipvs")).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(addon("kube-proxy").status()).isEqualTo(AddonStatus.ACTIVE);
    }

    @Test
    void aFailedUpdateIsSentAgainWhateverEksShows() {
        converge(PROXY.formatted("iptables"));
        eks.failAddon(CLUSTER, "kube-proxy", "AdmissionRequestDenied", 1);
        assertThat(errors(apply(PROXY.formatted("ipvs")))).containsExactly("UPDATE_FAILED addon/kube-proxy");

        converge(PROXY.formatted("ipvs"));
        assertThat(landed(UpdateAddonRequest.class))
                .hasSize(2)
                .allMatch(update -> update.configurationValues().contains("ipvs"));
    }

    @Test
    void revertingTheSpecAfterAFailedUpdateSendsTheOldValues() {
        converge(PROXY.formatted("iptables"));
        eks.failAddon(CLUSTER, "kube-proxy", "AdmissionRequestDenied", 1);
        apply(PROXY.formatted("ipvs"));

        converge(PROXY.formatted("iptables"));
        assertThat(addon("kube-proxy").status()).isEqualTo(AddonStatus.ACTIVE);
        assertThat(addon("kube-proxy").configurationValues()).contains("iptables");
    }

    @Test
    void editsMadeInTheClusterArePreservedOnRequest() {
        converge("addons: [{name: kube-proxy}]");
        eks.conflictAddon(CLUSTER, "kube-proxy");
        assertThat(finding(apply("addons: [{name: kube-proxy, version: latest}]"), "UPDATE_FAILED")
                        .fix())
                .contains("PRESERVE");

        converge("addons: [{name: kube-proxy, version: latest, resolveConflicts: PRESERVE}]");
        assertThat(addon("kube-proxy").addonVersion()).isEqualTo("v1.32.6-eksbuild.2");
    }

    @Test
    void aFailedAddonStopsNoGroupEditAndAnUnownedOneIsOnlyListed() {
        converge("nodegroups: [{name: workers}]");
        eks.setup().createAddon(request -> request.clusterName(CLUSTER).addonName("metrics-server"));
        Addon unowned = addon("metrics-server");
        eks.failAddon(CLUSTER, "adot", "K8sResourceNotFound", Control.ALWAYS);

        Result result = apply("nodegroups: [{name: workers, labels: {team: a}}]\naddons: [{name: adot}]");

        assertThat(errors(result)).containsExactly("CREATE_FAILED addon/adot");
        assertThat(group("workers").labels()).containsEntry("team", "a");
        assertThat(resource(result, "addon/metrics-server").state()).isEqualTo(ResourceView.State.UNMANAGED);
        assertThat(addon("metrics-server")).isEqualTo(unowned);
    }

    @Test
    void noGroupStartsWithoutItsNetwork() {
        eks.conflictAddon(CLUSTER, "vpc-cni");

        assertThat(apply("nodegroups: [{name: workers}]\naddons: [{name: vpc-cni}]")
                        .outcome())
                .isEqualTo(Outcome.FAILED);
        assertThat(eks.truth().nodegroups(CLUSTER)).isEmpty();
    }

    @Test
    void aHalfDeletedAddonThatIsDeclaredAgainSaysHowToGetItBack() {
        converge("addons: [{name: kube-proxy}]");
        eks.failAddonDeletes(CLUSTER, "kube-proxy", "AdmissionRequestDenied", 1);
        assertThat(apply("", "delete:addon/kube-proxy").outcome()).isEqualTo(Outcome.FAILED);

        Result rejected = reject("addons: [{name: kube-proxy}]");
        assertThat(errors(rejected)).containsExactly("HALF_DELETED addon/kube-proxy");
        assertThat(rejected.steps()).isEmpty();

        converge("", "delete:addon/kube-proxy");
        converge("addons: [{name: kube-proxy}]");
    }

    @Test
    void someoneElsesUpdateIsAwaited() {
        converge(PROXY.formatted("iptables"));
        eks.startForeignUpdate(Target.ofAddon(CLUSTER, "kube-proxy"), Duration.ofMinutes(10));

        assertThat(apply(PROXY.formatted("ipvs")).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(addon("kube-proxy").configurationValues()).contains("ipvs");
    }

    @Test
    void aFailedAddonOfSomeoneElsesIsRepairedOnlyOnceAdopted() {
        eks.conflictAddon(CLUSTER, "vpc-cni");
        eks.eks().createAddon(request -> request.clusterName(CLUSTER).addonName("vpc-cni"));
        pass(Duration.ofMinutes(5));
        String spec = "addons: [{name: vpc-cni, resolveConflicts: OVERWRITE}]";
        assertThat(errors(reject(spec))).containsExactly("APPROVAL_REQUIRED addon/vpc-cni");

        Result result = apply(spec, "adopt:addon/vpc-cni");
        assertThat(landed(DeleteAddonRequest.class)).isEmpty();
        if (mutations().stream().anyMatch(call -> call.refusal() != null)) {
            // EKS would not repair it in place, and deleting what someone else made takes an approval.
            result = reconcile(String.valueOf(finding(result, "DRIFT_LEFT").approval()));
        }
        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(addon("vpc-cni").status()).isEqualTo(AddonStatus.ACTIVE);
    }

    @Test
    void anUpdateWhosePodsNeverRunFailsAndSucceedsOnceThereAreNodes() {
        converge("addons: [{name: coredns}]");
        String latest = "addons: [{name: coredns, version: latest}]";
        assertThat(finding(apply(latest), "UPDATE_FAILED").message()).contains("InsufficientNumberOfReplicas");

        converge("nodegroups: [{name: workers}]\n" + latest);
        assertThat(addon("coredns").status()).isEqualTo(AddonStatus.ACTIVE);
    }
}
