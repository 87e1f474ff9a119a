package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.ResolveConflicts;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateAddonRequest;
import software.amazon.awssdk.services.eks.model.UpdateAddonResponse;
import software.amazon.awssdk.services.eks.model.UpdateParamType;
import software.amazon.awssdk.services.eks.model.UpdateType;

/** UpdateAddon. */
record AddonUpdates(Cloud cloud) {
    UpdateAddonResponse update(UpdateAddonRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        Addon before = idle(cluster, request.addonName());
        UnaryOperator<Addon> change = change(cluster, before, request);
        require(
                !cloud.has(Quirk.NO_OP_UPDATES_REFUSED)
                        || before.status() != AddonStatus.ACTIVE
                        || request.hasPodIdentityAssociations()
                        || !change.apply(before).equals(before),
                "No changes needed for the addon config provided");
        Target target = Target.ofAddon(cluster.name, before.addonName());
        Duration duration = cloud.settings.duration(Activity.ADDON_UPDATE, target);
        Update update = open(
                cluster,
                before,
                duration,
                change,
                new Updates.Params()
                        .add(UpdateParamType.ADDON_VERSION, request.addonVersion())
                        .add(UpdateParamType.SERVICE_ACCOUNT_ROLE_ARN, request.serviceAccountRoleArn())
                        .add(UpdateParamType.RESOLVE_CONFLICTS, request.resolveConflicts())
                        .add(UpdateParamType.CONFIGURATION_VALUES, request.configurationValues())
                        .addAll(UpdateParamType.POD_IDENTITY_ASSOCIATIONS, request.podIdentityAssociations()));
        Instant deadline = cloud.now().plus(cloud.settings.duration(Activity.ADDON_UNSCHEDULABLE, target));
        new Updates(cloud).whileRunning(cluster, target, duration, () -> {
            Optional<String> failure = new AddonHealthChecks(cloud)
                    .installFailure(
                            cluster,
                            target.name(),
                            request.resolveConflicts(),
                            before.status() != AddonStatus.CREATE_FAILED);
            if (failure.isPresent()) {
                finish(cluster, request, change, failure);
            } else {
                awaitPods(cluster, request, change, deadline);
            }
        });
        return UpdateAddonResponse.builder().update(update).build();
    }

    Update foreign(ClusterState cluster, String name, Duration duration) {
        Addon before = idle(cluster, name);
        Target target = Target.ofAddon(cluster.name, name);
        Update update = open(cluster, before, duration, UnaryOperator.identity(), new Updates.Params());
        UpdateAddonRequest nothing =
                UpdateAddonRequest.builder().addonName(name).build();
        new Updates(cloud)
                .whileRunning(
                        cluster,
                        target,
                        duration,
                        () -> finish(cluster, nothing, UnaryOperator.identity(), Optional.empty()));
        return update;
    }

    private Addon idle(ClusterState cluster, String name) {
        Addon addon = cluster.addon(name);
        cluster.requireRoomForChild(UpdateType.ADDON_UPDATE.toString());
        AddonStatus status = addon.status();
        boolean repairable =
                status == AddonStatus.CREATE_FAILED && !cloud.has(Quirk.FAILED_ADDON_CREATE_REFUSES_UPDATE);
        if (!repairable
                && !Set.of(AddonStatus.ACTIVE, AddonStatus.DEGRADED, AddonStatus.UPDATE_FAILED)
                        .contains(status)) {
            throw Refusals.inUse("Addon " + name + " cannot be updated as it is currently in " + status + " state");
        }
        return addon;
    }

    private UnaryOperator<Addon> change(ClusterState cluster, Addon before, UpdateAddonRequest request) {
        AddonRules rules = new AddonRules(cloud, cloud.catalog().product(before.addonName()));
        String version =
                request.addonVersion() == null ? before.addonVersion() : rules.version(cluster, request.addonVersion());
        require(
                !cloud.has(Quirk.ADDON_DOWNGRADE_REFUSED)
                        || KubernetesVersions.compare(version, before.addonVersion()) >= 0,
                "Addon " + before.addonName() + " cannot be downgraded from " + before.addonVersion() + " to "
                        + version);
        require(
                !before.addonName().equals("vpc-cni")
                        || !cloud.has(Quirk.CNI_MINOR_JUMP_REFUSED)
                        || Math.abs(minor(version) - minor(before.addonVersion())) <= 1,
                "Updating VPC-CNI can only go up or down 1 minor version at a time");
        require(
                request.resolveConflicts() != ResolveConflicts.UNKNOWN_TO_SDK_VERSION,
                "resolveConflicts " + request.resolveConflictsAsString() + " is not supported");
        rules.role(request.serviceAccountRoleArn());
        rules.podIdentities(cluster, before.addonArn(), request.podIdentityAssociations());
        String role = request.serviceAccountRoleArn() == null && cloud.has(Quirk.OMITTED_ROLE_IS_KEPT)
                ? before.serviceAccountRoleArn()
                : request.serviceAccountRoleArn();
        String values = request.configurationValues() == null
                ? before.configurationValues()
                : rules.configuration(request.configurationValues());
        return addon -> addon.toBuilder()
                .addonVersion(version)
                .serviceAccountRoleArn(role)
                .configurationValues(values)
                .build();
    }

    private Update open(
            ClusterState cluster, Addon before, Duration duration, UnaryOperator<Addon> change, Updates.Params params) {
        Updates updates = new Updates(cloud);
        Target target = Target.ofAddon(cluster.name, before.addonName());
        Update update = updates.open(cluster, target, UpdateType.ADDON_UPDATE, params);
        updates.showProgress(
                cluster,
                target,
                cluster.addons,
                duration,
                addon -> addon.toBuilder().status(AddonStatus.UPDATING).build(),
                addon -> addon.toBuilder().status(before.status()).build(),
                updates.preview(change));
        return update;
    }

    /** Pods that cannot be scheduled keep the update in progress until nodes come or its time runs out. */
    private void awaitPods(
            ClusterState cluster, UpdateAddonRequest request, UnaryOperator<Addon> change, Instant deadline) {
        Target target = Target.ofAddon(cluster.name, request.addonName());
        if (cloud.isSetup() || !new AddonHealthChecks(cloud).lacksNodes(cluster, cluster.addon(target.name()))) {
            finish(cluster, request, change, Optional.empty());
        } else if (cloud.now().isBefore(deadline)) {
            Duration pause = cloud.settings
                    .duration(Activity.ADDON_UNSCHEDULABLE, target)
                    .dividedBy(50)
                    .plusMillis(1);
            new Updates(cloud)
                    .whileRunning(cluster, target, pause, () -> awaitPods(cluster, request, change, deadline));
        } else {
            finish(cluster, request, change, Optional.of(AddonHealthChecks.NO_REPLICAS));
        }
    }

    private void finish(
            ClusterState cluster, UpdateAddonRequest request, UnaryOperator<Addon> change, Optional<String> failure) {
        String name = request.addonName();
        Addon before = cluster.addon(name);
        Addon after = failure.isEmpty() || cloud.has(Quirk.FAILED_ADDON_UPDATE_SHOWS_NEW_VALUES)
                ? change.apply(before)
                : before;
        if (failure.isPresent()) {
            after = AddonHealthChecks.withState(after, AddonStatus.UPDATE_FAILED, failure);
        } else {
            if (request.hasPodIdentityAssociations()) {
                after = new PodIdentities(cloud).setOwned(cluster, after, request.podIdentityAssociations());
            }
            if (!after.addonVersion().equals(before.addonVersion())) {
                new Insights(cloud).addonMoved(cluster, name);
            }
            after = new AddonHealthChecks(cloud).settle(cluster, after);
        }
        cluster.addons.unmask(name);
        cluster.addons.put(name, after.toBuilder().modifiedAt(cloud.timestamp()).build());
        new Updates(cloud)
                .close(
                        cluster,
                        Target.ofAddon(cluster.name, name),
                        failure.map(code -> Updates.error(code, AddonHealthChecks.message(code, name), List.of())));
        cloud.events().addon(failure.isPresent() ? "Update Failed" : "Update Succeeded", after);
    }

    private static int minor(String version) {
        return Integer.parseInt(version.split("\\.")[1]);
    }
}
