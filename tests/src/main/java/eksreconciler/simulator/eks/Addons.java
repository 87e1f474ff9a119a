package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonNamespaceConfigRequest;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.CreateAddonRequest;
import software.amazon.awssdk.services.eks.model.CreateAddonResponse;
import software.amazon.awssdk.services.eks.model.DeleteAddonRequest;
import software.amazon.awssdk.services.eks.model.DeleteAddonResponse;
import software.amazon.awssdk.services.eks.model.DescribeAddonRequest;
import software.amazon.awssdk.services.eks.model.DescribeAddonResponse;
import software.amazon.awssdk.services.eks.model.ListAddonsRequest;
import software.amazon.awssdk.services.eks.model.ListAddonsResponse;
import software.amazon.awssdk.services.eks.model.ResolveConflicts;

/** The life of an add-on, apart from its updates. */
record Addons(Cloud cloud) {
    CreateAddonResponse create(CreateAddonRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        cluster.requireRoomForChild("CreateAddon");
        String name = request.addonName();
        AddonProduct product = cloud.catalog().product(name);
        Optional<Addon> failed = cluster.addons.find(name);
        if (failed.isPresent()
                && !(failed.get().status() == AddonStatus.CREATE_FAILED
                        && cloud.has(Quirk.FAILED_ADDON_CREATE_ACCEPTS_CREATE))) {
            throw Refusals.inUse("Addon already exists.");
        }
        ResolveConflicts mode = request.resolveConflicts();
        require(
                mode != ResolveConflicts.UNKNOWN_TO_SDK_VERSION
                        && !(mode == ResolveConflicts.PRESERVE && cloud.has(Quirk.PRESERVE_REFUSED_ON_CREATE)),
                "resolveConflicts " + request.resolveConflictsAsString() + " is not supported on create");
        AddonRules rules = new AddonRules(cloud, product);
        String arn = failed.map(Addon::addonArn)
                .orElseGet(() -> Arns.EKS_PREFIX + "addon/" + cluster.name + "/" + name + "/" + cloud.newId());
        rules.role(request.serviceAccountRoleArn());
        rules.podIdentities(cluster, arn, request.podIdentityAssociations());
        Tagging.validate(request.tags());
        String namespace = Optional.ofNullable(request.namespaceConfig())
                .map(AddonNamespaceConfigRequest::namespace)
                .orElse(product.namespace());
        Addon draft = Addon.builder()
                .clusterName(cluster.name)
                .addonName(name)
                .addonArn(arn)
                .addonVersion(rules.version(cluster, request.addonVersion()))
                .configurationValues(rules.configuration(request.configurationValues()))
                .serviceAccountRoleArn(request.serviceAccountRoleArn())
                .namespaceConfig(config -> config.namespace(namespace))
                .status(AddonStatus.CREATING)
                .health(health -> health.issues(List.of()))
                .createdAt(cloud.timestamp())
                .modifiedAt(cloud.timestamp())
                .tags(new TreeMap<>(request.tags()))
                .build();
        Addon addon = new PodIdentities(cloud).setOwned(cluster, draft, request.podIdentityAssociations());
        cluster.addons.put(name, addon);
        later(cluster, addon, Activity.ADDON_CREATE, () -> {
            AddonHealthChecks health = new AddonHealthChecks(cloud);
            Optional<String> failure = health.installFailure(cluster, name, mode, false);
            cluster.addons.change(
                    name,
                    current -> failure.isPresent()
                            ? AddonHealthChecks.withState(current, AddonStatus.CREATE_FAILED, failure)
                            : health.settle(cluster, current));
            cloud.events().addon(failure.isPresent() ? "Creation Failed" : "Creation Succeeded", addon);
        });
        return CreateAddonResponse.builder().addon(addon).build();
    }

    DescribeAddonResponse describe(DescribeAddonRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        Addon addon = cluster.addons.read(request.addonName()).orElseThrow(() -> cluster.noAddon(request.addonName()));
        return DescribeAddonResponse.builder().addon(addon).build();
    }

    ListAddonsResponse list(ListAddonsRequest request) {
        Page<Addon> page = cloud.cluster(request.clusterName())
                .addons
                .list(request.nextToken(), request.maxResults(), addon -> true);
        return ListAddonsResponse.builder()
                .addons(page.map(Addon::addonName))
                .nextToken(page.next())
                .build();
    }

    DeleteAddonResponse delete(DeleteAddonRequest request) {
        ClusterState cluster = cloud.cluster(request.clusterName());
        String name = request.addonName();
        AddonStatus status = cluster.addon(name).status();
        if (cloud.has(Quirk.DELETE_WHILE_BUSY_REFUSED)
                && Set.of(AddonStatus.CREATING, AddonStatus.UPDATING, AddonStatus.DELETING)
                        .contains(status)) {
            throw Refusals.inUse("Addon " + name + " cannot be deleted as it is currently in " + status + " state");
        }
        if (status != AddonStatus.DELETING) {
            new Updates(cloud).interrupt(cluster, Target.ofAddon(cluster.name, name));
            cluster.addons.unmask(name);
            cluster.addons.change(
                    name, addon -> AddonHealthChecks.withState(addon, AddonStatus.DELETING, Optional.empty()));
            later(
                    cluster,
                    cluster.addon(name),
                    Activity.ADDON_DELETE,
                    () -> finishDelete(cluster, cluster.addon(name), Boolean.TRUE.equals(request.preserve())));
        }
        return DeleteAddonResponse.builder().addon(cluster.addon(name)).build();
    }

    private void finishDelete(ClusterState cluster, Addon addon, boolean preserve) {
        String name = addon.addonName();
        Optional<String> failure = cloud.faults.addonDeleteFailures.take(cluster.name, name);
        if (failure.isPresent()) {
            cluster.addons.put(name, AddonHealthChecks.withState(addon, AddonStatus.DELETE_FAILED, failure));
            cloud.events().addon("Deletion Failed", addon);
            return;
        }
        if (preserve) {
            new PodIdentities(cloud).disown(cluster, addon);
        } else {
            new PodIdentities(cloud).setOwned(cluster, addon, List.of());
            // The software goes, and with it whatever conflicted.
            cloud.faults.addonConflicts.remove(cluster.name, name);
            cluster.selfManaged.remove(name);
        }
        cluster.addons.remove(name);
        cluster.addonAilments.remove(name);
        cluster.updates.remove(Target.ofAddon(cluster.name, name));
        cloud.events().addon("Deletion Succeeded", addon);
    }

    /** Runs the action when the activity ends, if this very add-on still has its present status. */
    private void later(ClusterState cluster, Addon addon, Activity activity, Runnable action) {
        cloud.after(
                cloud.settings.duration(activity, Target.ofAddon(cluster.name, addon.addonName())),
                cluster,
                () -> cluster.addons
                        .find(addon.addonName())
                        .filter(current ->
                                current.addonArn().equals(addon.addonArn()) && current.status() == addon.status())
                        .ifPresent(current -> action.run()));
    }
}
