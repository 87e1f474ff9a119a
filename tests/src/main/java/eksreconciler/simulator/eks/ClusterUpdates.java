package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.KubernetesVersions.minor;
import static eksreconciler.simulator.eks.Refusals.require;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.account.Account;
import eksreconciler.simulator.wire.SdkJson;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.ClusterStatus;
import software.amazon.awssdk.services.eks.model.ErrorDetail;
import software.amazon.awssdk.services.eks.model.InsightStatusValue;
import software.amazon.awssdk.services.eks.model.LogType;
import software.amazon.awssdk.services.eks.model.Logging;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateAccessConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterConfigResponse;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionRequest;
import software.amazon.awssdk.services.eks.model.UpdateClusterVersionResponse;
import software.amazon.awssdk.services.eks.model.UpdateParamType;
import software.amazon.awssdk.services.eks.model.UpdateType;
import software.amazon.awssdk.services.eks.model.VpcConfigRequest;
import software.amazon.awssdk.services.eks.model.VpcConfigResponse;

/** Changes to a control plane: one at a time, and one type per call. */
record ClusterUpdates(Cloud cloud) {
    private static final Duration ROLLBACK_WINDOW = Duration.ofDays(7);
    private static final int MOST_SKEW = 3;
    private static final List<AuthenticationMode> MODES =
            List.of(AuthenticationMode.CONFIG_MAP, AuthenticationMode.API_AND_CONFIG_MAP, AuthenticationMode.API);

    UpdateClusterConfigResponse config(UpdateClusterConfigRequest request) {
        ClusterState state = cloud.cluster(request.name());
        ObjectNode given = SdkJson.write(request).remove(List.of("name", "clientRequestToken"));
        require(!given.isEmpty(), "The type for cluster update was not provided.");
        require(given.size() == 1, "Only one type of update can be allowed.");
        Update update = switch (given.fieldNames().next()) {
            case "logging" -> logging(state, request.logging());
            case "accessConfig" -> authenticationMode(state, request.accessConfig());
            case "resourcesVpcConfig" -> endpoints(state, request.resourcesVpcConfig());
            default ->
                throw Refusals.invalidParameter(
                        "The simulator cannot update " + given.fieldNames().next());
        };
        return UpdateClusterConfigResponse.builder().update(update).build();
    }

    UpdateClusterVersionResponse version(UpdateClusterVersionRequest request) {
        ClusterState state = cloud.cluster(request.name());
        requireIdle(state, UpdateType.VERSION_UPDATE);
        String from = state.version();
        String to = String.valueOf(request.version());
        require(KubernetesVersions.isOffered(to), "unsupported Kubernetes version " + to);
        require(!to.equals(from), "Cluster is already at the desired version " + to);
        ClusterState.Upgrade last = state.lastUpgrade;
        boolean rollback = last != null
                && last.from().equals(to)
                && minor(to) == minor(from) - 1
                && last.ended().plus(ROLLBACK_WINDOW).isAfter(cloud.now());
        require(
                rollback || minor(to) == minor(from) + 1,
                "Unsupported Kubernetes minor version update from " + from + " to " + to);
        if (!rollback) {
            requireReady(state, to, Boolean.TRUE.equals(request.force()));
        }
        Update update = start(
                state,
                rollback ? UpdateType.VERSION_ROLLBACK : UpdateType.VERSION_UPDATE,
                new Updates.Params().add(UpdateParamType.VERSION, to).add(UpdateParamType.PLATFORM_VERSION, "eks.1"),
                cloud.settings.duration(Activity.CLUSTER_UPGRADE, state.target),
                cluster -> cluster.toBuilder().version(to).build(),
                upgradeFailure(state),
                () -> state.lastUpgrade = rollback ? null : new ClusterState.Upgrade(from, cloud.now()));
        return UpdateClusterVersionResponse.builder().update(update).build();
    }

    Update managedUpgrade(ClusterState state) {
        requireIdle(state, UpdateType.VERSION_UPDATE);
        String to = "1." + (minor(state.version()) + 1);
        require(KubernetesVersions.isOffered(to), "unsupported Kubernetes version " + to);
        cloud.events().managedUpdate("Started", state.name);
        return start(
                state,
                UpdateType.VERSION_UPDATE,
                new Updates.Params().add(UpdateParamType.VERSION, to),
                cloud.settings.duration(Activity.CLUSTER_UPGRADE, state.target),
                cluster -> cluster.toBuilder().version(to).build(),
                Optional.empty(),
                () -> cloud.events().managedUpdate("Succeeded", state.name));
    }

    Update foreign(ClusterState state, Duration duration) {
        requireIdle(state, UpdateType.ENDPOINT_ACCESS_UPDATE);
        return start(
                state,
                UpdateType.ENDPOINT_ACCESS_UPDATE,
                new Updates.Params(),
                duration,
                UnaryOperator.identity(),
                Optional.empty(),
                () -> {});
    }

    private Update logging(ClusterState state, Logging change) {
        requireIdle(state, UpdateType.LOGGING_UPDATE);
        Set<LogType> before = LogTypes.apply(Set.of(), state.cluster().logging());
        Set<LogType> after = LogTypes.apply(before, change);
        require(!after.equals(before), "No changes needed for the logging config provided");
        return configure(
                state,
                UpdateType.LOGGING_UPDATE,
                new Updates.Params().add(UpdateParamType.CLUSTER_LOGGING, SdkJson.write(change)),
                cluster -> cluster.toBuilder().logging(LogTypes.describe(after)).build(),
                () -> {});
    }

    private Update authenticationMode(ClusterState state, UpdateAccessConfigRequest change) {
        requireIdle(state, UpdateType.ACCESS_CONFIG_UPDATE);
        AuthenticationMode from = state.cluster().accessConfig().authenticationMode();
        AuthenticationMode to = change.authenticationMode();
        require(
                to != null
                        && (MODES.indexOf(to) == MODES.indexOf(from) + 1
                                || (to == from && cloud.has(Quirk.UNCHANGED_AUTH_MODE_ACCEPTED))),
                "Unsupported authentication mode update from " + from + " to " + change.authenticationModeAsString());
        return configure(
                state,
                UpdateType.ACCESS_CONFIG_UPDATE,
                new Updates.Params().add(UpdateParamType.AUTHENTICATION_MODE, "\"" + to + "\""),
                cluster -> cluster.toBuilder()
                        .accessConfig(config -> config.authenticationMode(to))
                        .build(),
                () -> {
                    if (from == AuthenticationMode.CONFIG_MAP && to != from) {
                        new AutomaticEntries(cloud).enable(state, true);
                    }
                });
    }

    private Update endpoints(ClusterState state, VpcConfigRequest change) {
        requireIdle(state, UpdateType.ENDPOINT_ACCESS_UPDATE);
        require(
                !change.hasSubnetIds() && !change.hasSecurityGroupIds(),
                "The simulator cannot update subnets or security groups");
        VpcConfigResponse before = state.cluster().resourcesVpcConfig();
        VpcConfigResponse after = before.toBuilder()
                .endpointPublicAccess(
                        Objects.requireNonNullElse(change.endpointPublicAccess(), before.endpointPublicAccess()))
                .endpointPrivateAccess(
                        Objects.requireNonNullElse(change.endpointPrivateAccess(), before.endpointPrivateAccess()))
                .publicAccessCidrs(
                        change.hasPublicAccessCidrs() ? change.publicAccessCidrs() : before.publicAccessCidrs())
                .build();
        require(!after.equals(before), "Cluster is already at the desired configuration");
        return configure(
                state,
                UpdateType.ENDPOINT_ACCESS_UPDATE,
                new Updates.Params()
                        .add(UpdateParamType.ENDPOINT_PUBLIC_ACCESS, change.endpointPublicAccess())
                        .add(UpdateParamType.ENDPOINT_PRIVATE_ACCESS, change.endpointPrivateAccess())
                        .addAll(UpdateParamType.PUBLIC_ACCESS_CIDRS, change.publicAccessCidrs()),
                cluster -> cluster.toBuilder().resourcesVpcConfig(after).build(),
                () -> {});
    }

    private void requireIdle(ClusterState state, UpdateType type) {
        state.requireNoUpdate(type.toString(), state.target);
        state.requireActive();
        if (cloud.has(Quirk.CHILD_UPDATE_BLOCKS_CLUSTER)) {
            state.running.keySet().forEach(child -> state.requireNoUpdate(type.toString(), child));
        }
    }

    private void requireReady(ClusterState state, String to, boolean force) {
        int oldestAllowed = minor(to) - MOST_SKEW;
        List<String> lagging = state.nodegroups.all().stream()
                .filter(group -> minor(group.version()) < oldestAllowed)
                .map(Nodegroup::nodegroupName)
                .toList();
        require(
                lagging.isEmpty(),
                "Nodegroups " + String.join(",", lagging) + " must be updated, as they would be more than " + MOST_SKEW
                        + " minor versions behind " + to);
        new Insights(cloud).catchUp(state);
        boolean failing = state.insights.all().stream()
                .anyMatch(insight -> insight.kubernetesVersion().equals(to)
                        && insight.insightStatus().status() == InsightStatusValue.ERROR);
        if (failing && !force && cloud.has(Quirk.INSIGHTS_BLOCK_UPGRADE)) {
            throw Refusals.invalidState(
                    "Cluster has upgrade readiness insights in ERROR status. Resolve them or use the force flag.");
        }
    }

    private Optional<ErrorDetail> upgradeFailure(ClusterState state) {
        List<String> subnets = state.cluster().resourcesVpcConfig().subnetIds();
        int free = subnets.stream()
                .flatMap(id -> cloud.account().subnet(id).stream())
                .mapToInt(Account.Subnet::freeAddresses)
                .sum();
        if (free < 5) {
            return Optional.of(Updates.error(
                    "InsufficientFreeAddresses",
                    "The cluster's subnets do not have enough free IP addresses",
                    subnets));
        }
        return cloud.faults
                .upgradeFailures
                .take(state.name, state.name)
                .map(code -> Updates.error(code, "The control plane could not be updated", List.of(state.name)));
    }

    private Update configure(
            ClusterState state,
            UpdateType type,
            Updates.Params params,
            UnaryOperator<Cluster> change,
            Runnable afterwards) {
        return start(
                state,
                type,
                params,
                cloud.settings.duration(Activity.CLUSTER_CONFIG, state.target),
                change,
                Optional.empty(),
                afterwards);
    }

    private Update start(
            ClusterState state,
            UpdateType type,
            Updates.Params params,
            Duration duration,
            UnaryOperator<Cluster> change,
            Optional<ErrorDetail> failure,
            Runnable afterSuccess) {
        Updates updates = new Updates(cloud);
        Update update = updates.open(state, state.target, type, params);
        UnaryOperator<Cluster> active =
                cluster -> cluster.toBuilder().status(ClusterStatus.ACTIVE).build();
        updates.showProgress(
                state,
                state.target,
                cloud.clusters,
                duration,
                cluster -> cluster.toBuilder().status(ClusterStatus.UPDATING).build(),
                active,
                updates.preview(change));
        cloud.events().cluster("Update Started", state.name, type);
        updates.whileRunning(state, state.target, duration, () -> {
            Insights insights = new Insights(cloud);
            insights.catchUp(state);
            cloud.clusters.unmask(state.name);
            cloud.clusters.change(
                    state.name, cluster -> active.apply(failure.isPresent() ? cluster : change.apply(cluster)));
            if (failure.isEmpty()) {
                afterSuccess.run();
            }
            if (type == UpdateType.VERSION_UPDATE && cloud.has(Quirk.UPGRADE_REFRESHES_INSIGHTS)) {
                insights.refresh(state, cloud.timestamp());
            }
            updates.close(state, state.target, failure);
            cloud.events().cluster(failure.isPresent() ? "Update Failed" : "Update Succeeded", state.name, type);
        });
        return update;
    }
}
