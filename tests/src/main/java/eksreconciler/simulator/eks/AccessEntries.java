package eksreconciler.simulator.eks;

import static eksreconciler.simulator.eks.Refusals.require;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Quota;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryResponse;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryResponse;
import software.amazon.awssdk.services.eks.model.DescribeAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.DescribeAccessEntryResponse;
import software.amazon.awssdk.services.eks.model.ListAccessEntriesRequest;
import software.amazon.awssdk.services.eks.model.ListAccessEntriesResponse;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryRequest;
import software.amazon.awssdk.services.eks.model.UpdateAccessEntryResponse;

/** Access entries. They change at once, with no Update. */
record AccessEntries(Cloud cloud) {
    static final String STANDARD = "STANDARD";

    private static final Pattern PRINCIPAL = Pattern.compile("arn:aws[\\w-]*:iam::(\\d{12}):(root|(?:role|user)/.+)");
    private static final List<String> RESERVED_USERNAMES = List.of("system:", "eks:", "aws:", "amazon:", "iam:");
    private static final Map<String, List<String>> GROUPS_BY_TYPE = Map.of(
            STANDARD,
            List.of(),
            "EC2",
            List.of("system:nodes"),
            "EC2_LINUX",
            List.of("system:nodes"),
            "HYBRID_LINUX",
            List.of("system:nodes"),
            "HYPERPOD_LINUX",
            List.of("system:nodes"),
            "EC2_WINDOWS",
            List.of("eks:kube-proxy-windows", "system:nodes"),
            "FARGATE_LINUX",
            List.of("system:node-proxier", "system:nodes"));

    CreateAccessEntryResponse create(CreateAccessEntryRequest request) {
        ClusterState cluster = cluster(request.clusterName());
        String principal = String.valueOf(request.principalArn());
        require(PRINCIPAL.matcher(principal).matches(), "The principalArn parameter format is not valid");
        require(
                !principal.contains(":role/aws-service-role/"),
                "The specified principalArn is invalid: service-linked roles are not supported.");
        require(
                !principal.startsWith(Arns.role(""))
                        || (cloud.seesRole(principal)
                                && cloud.account()
                                        .role(principal)
                                        .orElseThrow()
                                        .arn()
                                        .equals(principal)),
                "The specified principalArn is invalid: invalid principal.");
        String type = Objects.requireNonNullElse(request.type(), STANDARD);
        require(
                GROUPS_BY_TYPE.containsKey(type),
                "The type parameter must be one of " + new TreeSet<>(GROUPS_BY_TYPE.keySet()));
        requireIdentity(type, request.username(), request.kubernetesGroups());
        Tagging.validate(request.tags());
        if (cluster.entries.find(principal).isPresent()) {
            throw Refusals.inUse("The specified access entry resource is already in use on this cluster.");
        }
        cloud.settings.requireRoom(Quota.ACCESS_ENTRIES_PER_CLUSTER, cluster.entries.size(), "access entries");
        AccessEntry.Builder entry = draft(cluster, principal, type).tags(new TreeMap<>(request.tags()));
        Optional.ofNullable(request.username()).ifPresent(entry::username);
        if (type.equals(STANDARD)) {
            entry.kubernetesGroups(List.copyOf(request.kubernetesGroups()));
        }
        return CreateAccessEntryResponse.builder()
                .accessEntry(store(cluster, entry))
                .build();
    }

    UpdateAccessEntryResponse update(UpdateAccessEntryRequest request) {
        ClusterState cluster = cluster(request.clusterName());
        AccessEntry before = entry(cluster, request.principalArn());
        requireIdentity(before.type(), request.username(), request.kubernetesGroups());
        AccessEntry.Builder entry = before.toBuilder();
        if (before.type().equals(STANDARD)) {
            boolean resets = cloud.has(Quirk.OMITTED_ENTRY_FIELDS_ARE_RESET);
            if (request.hasKubernetesGroups() || resets) {
                entry.kubernetesGroups(List.copyOf(request.kubernetesGroups()));
            }
            entry.username(Objects.requireNonNullElse(
                    request.username(), resets ? username(before.principalArn(), STANDARD) : before.username()));
        }
        return UpdateAccessEntryResponse.builder()
                .accessEntry(store(cluster, entry))
                .build();
    }

    DeleteAccessEntryResponse delete(DeleteAccessEntryRequest request) {
        ClusterState cluster = cluster(request.clusterName());
        remove(cluster, entry(cluster, request.principalArn()).principalArn());
        return DeleteAccessEntryResponse.builder().build();
    }

    DescribeAccessEntryResponse describe(DescribeAccessEntryRequest request) {
        AccessEntry entry = cluster(request.clusterName())
                .entries
                .read(request.principalArn())
                .orElseThrow(AccessEntries::missing);
        return DescribeAccessEntryResponse.builder().accessEntry(entry).build();
    }

    ListAccessEntriesResponse list(ListAccessEntriesRequest request) {
        ClusterState cluster = cluster(request.clusterName());
        String policy = request.associatedPolicyArn();
        Page<AccessEntry> page = cluster.entries.list(
                request.nextToken(),
                request.maxResults(),
                entry -> policy == null
                        || cluster.policies.find(entry.principalArn()).orElse(List.of()).stream()
                                .anyMatch(each -> each.policyArn().equals(policy)));
        return ListAccessEntriesResponse.builder()
                .accessEntries(page.map(AccessEntry::principalArn))
                .nextToken(page.next())
                .build();
    }

    /** The cluster, if its authentication mode has access entries. */
    ClusterState cluster(String name) {
        ClusterState cluster = cloud.cluster(name);
        if (!cluster.hasAccessEntries()) {
            throw Refusals.invalidRequest(
                    "The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.");
        }
        return cluster;
    }

    AccessEntry.Builder draft(ClusterState cluster, String principal, String type) {
        String[] parts = principal.split(":", 6);
        String path = parts[5].split("/")[0] + "/" + parts[4] + "/" + Arns.lastSegment(parts[5]);
        return AccessEntry.builder()
                .clusterName(cluster.name)
                .principalArn(principal)
                .accessEntryArn(Arns.EKS_PREFIX + "access-entry/" + cluster.name + "/" + path + "/" + cloud.newId())
                .type(type)
                .username(username(principal, type))
                .kubernetesGroups(GROUPS_BY_TYPE.get(type))
                .tags(Map.of())
                .createdAt(cloud.timestamp());
    }

    AccessEntry store(ClusterState cluster, AccessEntry.Builder builder) {
        AccessEntry entry = builder.modifiedAt(cloud.timestamp()).build();
        if (cluster.entries.find(entry.principalArn()).isEmpty()) {
            cluster.policies.put(entry.principalArn(), List.of());
        }
        cluster.entries.put(entry.principalArn(), entry);
        return entry;
    }

    static void remove(ClusterState cluster, String principal) {
        cluster.entries.remove(principal);
        cluster.policies.remove(principal);
        cluster.entriesMadeForNodes.remove(principal);
    }

    static AccessEntry entry(ClusterState cluster, String principal) {
        return cluster.entries.find(principal).orElseThrow(AccessEntries::missing);
    }

    static AwsServiceException missing() {
        return Refusals.notFound(
                "The specified principalArn could not be found. You can view your available access entries with 'list-access-entries'.");
    }

    private static String username(String principal, String type) {
        if (!type.equals(STANDARD)) {
            return type.startsWith("EC2_") ? "system:node:{{EC2PrivateDNSName}}" : "system:node:{{SessionName}}";
        }
        return principal.contains(":role/")
                ? "arn:aws:sts::" + principal.split(":")[4] + ":assumed-role/" + Arns.lastSegment(principal)
                        + "/{{SessionName}}"
                : principal;
    }

    private static void requireIdentity(String type, @Nullable String username, List<String> groups) {
        require(
                type.equals(STANDARD) || (username == null && groups.isEmpty()),
                "An access entry of type " + type + " cannot have a username or kubernetesGroups");
        require(
                username == null || RESERVED_USERNAMES.stream().noneMatch(username::startsWith),
                "The username must not start with any of " + RESERVED_USERNAMES);
        require(
                username == null || !username.matches("[^:]*\\{\\{SessionName(Raw)?}}.*"),
                "The username must have a colon before {{SessionName}} or {{SessionNameRaw}}");
        groups.forEach(group -> require(
                !group.startsWith("system:"),
                "The kubernetes group name " + group + " is invalid, it cannot start with system:"));
    }
}
