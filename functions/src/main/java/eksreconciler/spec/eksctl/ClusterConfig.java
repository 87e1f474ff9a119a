package eksreconciler.spec.eksctl;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.read.Source;
import java.util.List;
import java.util.Locale;

/** Maps an eksctl {@code ClusterConfig} onto a spec's tree. Values keep their lines, and the reader checks them. */
final class ClusterConfig {
    private static final List<String> ALL_LOGS =
            List.of("api", "audit", "authenticator", "controllerManager", "scheduler");

    private ClusterConfig() {}

    static Source convert(Source file, List<Finding> findings) {
        Section root = new Section(file, "", null, findings);
        root.take("apiVersion");
        root.take("kind");
        Section metadata = root.section("metadata");
        metadata.take("region");
        if (metadata.has("tags")) {
            metadata.warn(
                    "EKSCTL_IGNORED",
                    "tags",
                    "go on the managed node groups, but not on the cluster itself.",
                    "Tag the cluster with eksctl or the AWS CLI.");
        }
        if (metadata.take("name").isAbsent()) {
            findings.add(
                    Finding.error("MISSING_KEY", null, "The key 'metadata.name' is missing.", "Add the cluster's name.")
                            .at("metadata.name")
                            .onLine(Math.max(file.line(), file.get("metadata").line())));
            return Source.ABSENT;
        }
        Section access = root.section("accessConfig");
        Source subnets = root.peek("vpc").get("subnets");
        Source spec = root.copy()
                .with("cluster", metadata.take("name"))
                .with("version", version(metadata))
                .with("authenticationMode", access.take("authenticationMode"))
                .with(
                        "logging",
                        logging(root.section("cloudWatch")
                                .section("clusterLogging")
                                .take("enableTypes")))
                .with("accessEntries", access.each("accessEntries", ClusterConfig::accessEntry))
                .with(
                        "podIdentityAssociations",
                        root.section("iam").each("podIdentityAssociations", ClusterConfig::podIdentity))
                .with("nodegroupDefaults", metadata.has("tags") ? metadata.copy("tags") : Source.ABSENT)
                .with("nodegroups", root.each("managedNodeGroups", group -> ManagedNodeGroup.convert(group, subnets)))
                .with("addons", root.each("addons", ClusterConfig::addon));
        root.reportRest();
        return spec;
    }

    private static Source version(Section metadata) {
        if (metadata.peek("version").text().matches("auto|default|latest")) {
            metadata.ignore(
                    "version",
                    ", as its meaning depends on the release of eksctl",
                    "Write a version such as \"1.33\" to manage it.");
            return Source.ABSENT;
        }
        return metadata.take("version");
    }

    private static Source logging(Source types) {
        boolean all = types.items().stream().anyMatch(type -> type.text().matches("\\*|all"));
        return all
                ? Source.list(
                        types.line(), ALL_LOGS.stream().map(types::withText).toList())
                : types;
    }

    private static Source accessEntry(Section entry) {
        entry.describes(ResourceKind.ACCESS, entry.peek("principalARN").text());
        return entry.copy("principalArn=principalARN", "type", "username=kubernetesUsername", "kubernetesGroups")
                .with(
                        "accessPolicies",
                        entry.each("accessPolicies", policy -> policy.copy("policyArn=policyARN", "accessScope")));
    }

    private static Source podIdentity(Section association) {
        association.describes(
                ResourceKind.PODIDENTITY,
                association.peek("namespace").text() + "/"
                        + association.peek("serviceAccountName").text());
        Source converted = association.copy(
                "namespace",
                "serviceAccount=serviceAccountName",
                "roleArn=roleARN",
                "targetRoleArn=targetRoleARN",
                "disableSessionTags",
                "tags");
        if (converted.get("roleArn").isAbsent()) {
            association.warn(
                    "EKSCTL_IGNORED",
                    "roleARN",
                    "is missing, so this association is left alone.",
                    "Add the ARN of the role that eksctl made.");
            return Source.ABSENT;
        }
        return converted;
    }

    private static Source addon(Section addon) {
        Source name = addon.take("name");
        String canonical = name.text().toLowerCase(Locale.ROOT);
        addon.describes(ResourceKind.ADDON, canonical);
        return addon.copy(
                        "serviceAccountRoleArn=serviceAccountRoleARN",
                        "configurationValues",
                        "resolveConflicts",
                        "namespaceConfig",
                        "tags")
                .with("name", name.text().matches("[\\w-]+") ? name.withText(canonical) : name)
                .with("version", addonVersion(addon))
                .with("podIdentityAssociations", addonIdentities(addon));
    }

    private static Source addonVersion(Section addon) {
        if (addon.peek("version").text().matches("v?\\d[\\d.]*")) {
            addon.ignore(
                    "version",
                    ", as it is only the start of a version, which eksctl completes",
                    "Write all of it, as in v1.19.2-eksbuild.1, or latest.");
            return Source.ABSENT;
        }
        return addon.take("version");
    }

    /** The list replaces the add-on's associations, so sending a part of it would delete the rest. */
    private static Source addonIdentities(Section addon) {
        if (addon.peek("podIdentityAssociations").items().stream()
                .anyMatch(item -> item.isMap() && item.get("roleARN").text().isEmpty())) {
            addon.ignore(
                    "podIdentityAssociations",
                    ", as one of them has no roleARN",
                    "Add the ARN of the role that eksctl made.");
            return Source.ABSENT;
        }
        return addon.each("podIdentityAssociations", association -> {
            // EKS uses the add-on's own namespace.
            association.take("namespace");
            return association.copy("serviceAccount=serviceAccountName", "roleArn=roleARN");
        });
    }
}
