package eksreconciler.kind.cluster;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Need;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.Risk;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;

/** The control plane's next minor version. Groups and add-ons follow each hop by their own rules. */
final class Upgrade {

    private final World world;
    private final ResourceId id;
    private final KubernetesVersion from;
    private final KubernetesVersion to;

    private Upgrade(World world) {
        this.world = world;
        id = world.spec().id();
        from = world.live().version();
        to = from.next();
    }

    static void propose(World world, Proposals out) {
        UpgradeInsights.failedRefresh(world).ifPresent(out::add);
        KubernetesVersion declared = world.spec().version();
        KubernetesVersion live = world.live().version();
        if (declared == null || declared.equals(live)) {
            return;
        }
        if (live.after(declared)) {
            out.add(Finding.warning(
                            "CLUSTER_AHEAD",
                            world.spec().id(),
                            "The cluster runs " + live + ", ahead of the spec's " + declared
                                    + ". It is never rolled back.",
                            "Set version to \"" + live + "\".")
                    .at(Field.VERSION));
        } else if (new Upgrade(world).offered(declared, out)) {
            Step upgrade = new Upgrade(world).step();
            new UpgradeInsights(world)
                    .refreshBefore(upgrade)
                    .ifPresent(refresh -> out.add(refresh.checking(new UpgradeCheck(world)::checkAllButInsights)));
            out.add(upgrade);
        }
    }

    private boolean offered(KubernetesVersion declared, Proposals out) {
        Finding unknown = Finding.warning(
                        "NOT_CHECKED",
                        id,
                        "EKS gave no list of the Kubernetes versions that it offers.",
                        "Check that it offers " + declared + ".")
                .at(Field.VERSION);
        Optional<Set<KubernetesVersion>> versions =
                world.catalog().clusterVersions().orReport(out::add, unknown);
        if (declared.major() == from.major()
                && versions.map(all -> all.containsAll(to.through(declared))).orElse(true)) {
            return true;
        }
        List<KubernetesVersion> choices = versions.orElse(Set.of()).stream()
                .filter(each -> !from.after(each))
                .sorted()
                .toList();
        out.add(Finding.error(
                        "VERSION_NOT_OFFERED",
                        id,
                        "EKS offers no way from Kubernetes " + from + " to " + declared + ".",
                        "Choose one of " + Text.some(choices, 10) + ".")
                .at(Field.VERSION));
        return false;
    }

    private Step step() {
        UpgradeCheck readiness = new UpgradeCheck(world);
        Optional<Need> force = readiness.force();
        UpdateClusterVersionRequest request = UpdateClusterVersionRequest.builder()
                .name(id.name())
                .version(to.toString())
                .force(force.isPresent() ? true : null)
                .build();
        return Step.of(
                        id,
                        id,
                        Action.UPGRADE,
                        request,
                        List.of(new Change(Field.VERSION, from.toString(), to.toString(), Risk.DISRUPTIVE)))
                .needing(force)
                .checking(readiness::check);
    }
}
