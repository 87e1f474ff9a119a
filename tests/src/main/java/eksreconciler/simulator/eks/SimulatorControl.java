package eksreconciler.simulator.eks;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.JournalEntry;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Quota;
import eksreconciler.simulator.RunningUpdate;
import eksreconciler.simulator.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.CreateClusterRequest;
import software.amazon.awssdk.services.eks.model.Update;

/** The rest of {@link Control}: what others do to a cluster, settings and views. */
public class SimulatorControl extends FaultControl {
    protected SimulatorControl(Cloud cloud) {
        super(cloud);
    }

    @Override
    public String startManagedUpgrade(String cluster) {
        return ask(() ->
                new ClusterUpdates(cloud).managedUpgrade(cloud.cluster(cluster)).id());
    }

    @Override
    public void autoscale(String cluster, String nodegroup, int desiredSize) {
        order(() -> new Nodegroups(cloud).autoscale(cloud.cluster(cluster), nodegroup, desiredSize));
    }

    @Override
    public void enableAutoMode(String cluster) {
        order(() -> {
            ClusterState state = cloud.cluster(cluster);
            Refusals.require(
                    state.hasAccessEntries(), "Auto Mode needs the authentication mode API or API_AND_CONFIG_MAP");
            cloud.clusters.change(
                    cluster,
                    before -> before.toBuilder()
                            .computeConfig(compute -> compute.enabled(true).nodePools("general-purpose", "system"))
                            .storageConfig(storage -> storage.blockStorage(block -> block.enabled(true)))
                            .build());
            new AddonHealthChecks(cloud).refresh(state);
        });
    }

    @Override
    public void enableGuardDuty(String cluster) {
        order(() -> cloud.asSetup(() -> new Addons(cloud)
                .create(CreateAddonRequest.builder()
                        .clusterName(cluster)
                        .addonName("aws-guardduty-agent")
                        .tags(Map.of("GuardDutyManaged", "true"))
                        .build())));
    }

    @Override
    public void finishWork(String cluster) {
        order(() -> cloud.hasten(cloud.cluster(cluster)));
    }

    @Override
    public void removeCluster(String cluster) {
        order(() -> new Clusters(cloud).remove(cloud.cluster(cluster)));
    }

    @Override
    public void publishRelease(String amiType, String kubernetesVersion, String release) {
        order(() -> cloud.releases().publish(amiType, kubernetesVersion, release));
    }

    @Override
    public void setDuration(Activity activity, Duration duration) {
        order(() -> cloud.settings.durations.put(activity, duration));
    }

    @Override
    public void setDurationOf(Activity activity, String cluster, String name, Duration duration) {
        order(() -> cloud.settings.setDuration(activity, cluster, name, duration));
    }

    @Override
    public void setReadLag(Duration lag) {
        order(() -> cloud.settings.readLag = lag);
    }

    @Override
    public void setPageSize(int size) {
        order(() -> {
            Refusals.require(size >= 1, "A page holds at least one item");
            cloud.settings.pageSize = size;
        });
    }

    @Override
    public void setQuota(Quota quota, int value) {
        order(() -> cloud.settings.quotas.put(quota, value));
    }

    @Override
    public void clearJournal() {
        order(() -> cloud.journal().clear());
    }

    @Override
    public String startForeignUpdate(Target target, Duration duration) {
        return ask(() -> {
            ClusterState state = cloud.cluster(target.cluster());
            Update update = switch (target.kind()) {
                case CLUSTER -> new ClusterUpdates(cloud).foreign(state, duration);
                case NODEGROUP -> new NodegroupUpdates(cloud).foreign(state, target.name(), duration);
                case ADDON -> new AddonUpdates(cloud).foreign(state, target.name(), duration);
            };
            return update.id();
        });
    }

    @Override
    public void recreateCluster(String cluster) {
        order(() -> {
            CreateClusterRequest blueprint = cloud.blueprints.get(cluster);
            if (blueprint == null) {
                throw cloud.noCluster(cluster);
            }
            Clusters clusters = new Clusters(cloud);
            Optional.ofNullable(cloud.states.get(cluster)).ifPresent(clusters::remove);
            cloud.caller = Arns.DEFAULT_CALLER;
            cloud.asSetup(() -> clusters.create(blueprint));
            cloud.events().cluster("Creation Succeeded", cluster, null);
        });
    }

    @Override
    public void setQuirks(Set<Quirk> quirks) {
        order(() -> {
            cloud.settings.quirks.clear();
            cloud.settings.quirks.addAll(quirks);
        });
    }

    @Override
    public boolean hasMixedNodes(String cluster, String nodegroup) {
        return cloud.get(() -> cloud.states.containsKey(cluster)
                && cloud.cluster(cluster).mixedGroups.contains(nodegroup));
    }

    @Override
    public List<RunningUpdate> runningUpdates(String cluster) {
        return cloud.get(() -> Stream.ofNullable(cloud.states.get(cluster))
                .flatMap(state -> state.running.entrySet().stream())
                .map(each -> new RunningUpdate(
                        each.getKey(), each.getValue().id(), each.getValue().typeAsString()))
                .toList());
    }

    @Override
    public List<JournalEntry> journalEntries() {
        return cloud.get(() -> List.copyOf(cloud.journal())).stream()
                .map(Call::toEntry)
                .toList();
    }
}
