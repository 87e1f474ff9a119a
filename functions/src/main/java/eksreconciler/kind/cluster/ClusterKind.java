package eksreconciler.kind.cluster;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Kind;
import eksreconciler.plan.Proposals;
import eksreconciler.plan.RequestedChange;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.LogSetup;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;

/** The control plane: logging, then the authentication mode, then one minor version. EKS takes only one of these in each call. */
public final class ClusterKind implements Kind {
    private static final List<String> LOG_TYPES =
            List.of("api", "audit", "authenticator", "controllerManager", "scheduler");

    @Override
    public void propose(World world, Proposals out) {
        Live cluster = world.live().cluster();
        if (cluster.failed()) {
            out.add(Finding.error(
                    "CLUSTER_FAILED",
                    cluster.id(),
                    "The cluster's status is " + cluster.status() + ".",
                    "Repair or recreate the cluster, then apply again."));
        }
        List<String> logging = world.spec().logging();
        if (logging != null) {
            Fields.Builder wanted = Fields.builder();
            logging.forEach(type -> wanted.put(Field.LOGGING + type, "enabled"));
            List<Change> changes = Change.within(
                    Field.LOGGING,
                    wanted.build(),
                    cluster.fields(),
                    field -> LOG_TYPES.contains(field.substring(Field.LOGGING.length())));
            out.split(cluster, Action.CONFIGURE, changes, part -> logging(cluster.id(), part));
        }
        Authentication.propose(world, out);
        Upgrade.propose(world, out);
    }

    @Override
    public boolean approvalHolds(RequestedChange request, World world) {
        return request.action() != Action.AUTHENTICATE
                || Authentication.lostAccess(request, world).isEmpty();
    }

    /** A type that is merely left out stays as it is, so each one to turn off is named. */
    private static Step logging(ResourceId id, List<Change> changes) {
        List<LogSetup> setups = Stream.of(
                        LogSetup.builder()
                                .enabled(true)
                                .typesWithStrings(
                                        Change.set(changes, Field.LOGGING).keySet())
                                .build(),
                        LogSetup.builder()
                                .enabled(false)
                                .typesWithStrings(
                                        Change.removed(changes, Field.LOGGING).keySet())
                                .build())
                .filter(setup -> !setup.typesAsStrings().isEmpty())
                .toList();
        UpdateClusterConfigRequest request = UpdateClusterConfigRequest.builder()
                .name(id.name())
                .logging(logging -> logging.clusterLogging(setups))
                .build();
        return Step.of(id, id, Action.CONFIGURE, request, changes);
    }
}
