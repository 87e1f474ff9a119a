package eksreconciler.bench;

import eksreconciler.simulator.Activity;
import eksreconciler.simulator.JournalEntry;
import eksreconciler.simulator.account.MemoryAccount;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.RequestLaunchTemplateData;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/**
 * A cluster in the local stack's simulator, and a working folder for it.
 *
 * @param replacesGroups whether its groups are to be replaced, which the peer must be told before it creates them
 */
record BenchCluster(BenchStack bed, String cluster, boolean replacesGroups) {
    static BenchCluster create(BenchStack bed, String purpose, AuthenticationMode mode, boolean replacesGroups) {
        String name = bed.uniqueName(purpose);
        bed.simulator.setDurationOf(Activity.CLUSTER_CREATE, name, name, Duration.ZERO);
        bed.eks.createCluster(request -> request.name(name)
                .version("1.32")
                .roleArn(MemoryAccount.CLUSTER_ROLE)
                .resourcesVpcConfig(vpc -> vpc.subnetIds(MemoryAccount.SUBNETS))
                .accessConfig(access -> access.authenticationMode(mode)));
        return new BenchCluster(bed, name, replacesGroups);
    }

    static BenchCluster create(BenchStack bed, String purpose) {
        return create(bed, purpose, AuthenticationMode.API_AND_CONFIG_MAP, false);
    }

    Path folder() {
        return BenchStack.WORK.resolve(cluster);
    }

    /** A new launch template with two versions. */
    String template(@Nullable String image) {
        String name = bed.uniqueName("template");
        Function<String, RequestLaunchTemplateData> data = type -> RequestLaunchTemplateData.builder()
                .imageId(image)
                .instanceType(type)
                .build();
        bed.ec2.createLaunchTemplate(
                request -> request.launchTemplateName(name).launchTemplateData(data.apply("m6i.large")));
        bed.ec2.createLaunchTemplateVersion(
                request -> request.launchTemplateName(name).launchTemplateData(data.apply("m6i.xlarge")));
        return name;
    }

    List<Nodegroup> groups() {
        return bed.eks.listNodegroups(request -> request.clusterName(cluster)).nodegroups().stream()
                .map(this::group)
                .toList();
    }

    Nodegroup group(String name) {
        return bed.eks
                .describeNodegroup(request -> request.clusterName(cluster).nodegroupName(name))
                .nodegroup();
    }

    /** The calls that EKS received about this cluster. */
    List<JournalEntry> calls(Instant from, Instant to) {
        return bed.simulator.journalEntries().stream()
                .filter(call -> !call.time().isBefore(from) && !call.time().isAfter(to))
                .filter(call -> call.request().path("clusterName").asText().equals(cluster)
                        || call.request().path("name").asText().equals(cluster)
                        || (call.request().path("resourceArn").asText() + "/").contains("/" + cluster + "/"))
                .toList();
    }
}
