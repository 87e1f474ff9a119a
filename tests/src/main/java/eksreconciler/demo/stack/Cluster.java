package eksreconciler.demo.stack;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.JournalEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.ec2.model.RequestLaunchTemplateData;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.ClusterStatus;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** A simulated cluster that one scenario has to itself. */
public record Cluster(LocalCloud cloud, String name) {
    public static final String ROLES = "arn:aws:iam::000000000000:role/";
    public static final List<String> SUBNETS = List.of("subnet-0a1b2c3d", "subnet-0e4f5a6b");

    public static Cluster create(LocalCloud cloud, String name, String version, AuthenticationMode mode) {
        Cluster cluster = new Cluster(cloud, name);
        cluster.eks()
                .createCluster(request -> request.name(name)
                        .version(version)
                        .roleArn(ROLES + "cluster")
                        .bootstrapSelfManagedAddons(false)
                        .resourcesVpcConfig(vpc -> vpc.subnetIds(SUBNETS))
                        .accessConfig(access ->
                                access.authenticationMode(mode).bootstrapClusterCreatorAdminPermissions(true)));
        cluster.awaitActive();
        return cluster;
    }

    public void awaitActive() {
        Wait.until(name + " is active", () -> describe().status() == ClusterStatus.ACTIVE);
    }

    public EksClient eks() {
        return cloud.aws().eks();
    }

    public software.amazon.awssdk.services.eks.model.Cluster describe() {
        return eks().describeCluster(request -> request.name(name)).cluster();
    }

    /** A whole spec for this cluster. */
    public String spec(String body) {
        return """
                cluster: %s
                nodegroupDefaults:
                  nodeRole: %snodes
                  subnets: %s
                %s
                """.formatted(name, ROLES, SUBNETS, body.strip());
    }

    /** Saves the spec in the shell's folder, and returns the file's name. */
    public String save(String body) {
        String file = name + ".yaml";
        try {
            Files.writeString(cloud.shell().folder().resolve(file), spec(body));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file;
    }

    /** Starts an apply as a console user would, and returns the execution's ARN. */
    public String start(String body, String... approvals) {
        return cloud.deployment().start(Map.of("spec", spec(body), "approve", List.of(approvals)));
    }

    public Result converge(String body, String... approvals) {
        Result result = cloud.deployment().result(start(body, approvals));
        if (result.outcome() != Outcome.CONVERGED) {
            throw new IllegalStateException("Did not converge: " + result.text());
        }
        return result;
    }

    /** Makes a launch template with these versions. Names are shared by all clusters. */
    public void launchTemplate(String template, RequestLaunchTemplateData first, RequestLaunchTemplateData... later) {
        cloud.aws()
                .ec2()
                .createLaunchTemplate(
                        request -> request.launchTemplateName(template).launchTemplateData(first));
        for (RequestLaunchTemplateData data : later) {
            cloud.aws()
                    .ec2()
                    .createLaunchTemplateVersion(
                            request -> request.launchTemplateName(template).launchTemplateData(data));
        }
    }

    /** Version 1 has large instances and version 2 larger ones, so moving between them is a roll. */
    public void launchTemplate(String template) {
        launchTemplate(
                template,
                RequestLaunchTemplateData.builder().instanceType("m6i.large").build(),
                RequestLaunchTemplateData.builder().instanceType("m6i.xlarge").build());
    }

    /** The activity then lasts until {@link #finishWork}. */
    public void prolong(Activity activity, String resource) {
        cloud.simulator().setDurationOf(activity, name, resource, Duration.ofHours(1));
    }

    public void finishWork() {
        cloud.simulator().finishWork(name);
    }

    public void awaitUpdates(int count) {
        Wait.until(
                count + " updates run in " + name,
                () -> cloud.simulator().runningUpdates(name).size() == count);
    }

    public List<String> groups() {
        return eks().listNodegroups(request -> request.clusterName(name)).nodegroups();
    }

    public Nodegroup group(String group) {
        return eks().describeNodegroup(request -> request.clusterName(name).nodegroupName(group))
                .nodegroup();
    }

    /** Behind the reconciler's back. */
    public void setLabel(String group, String key, String value) {
        eks().updateNodegroupConfig(request -> request.clusterName(name)
                .nodegroupName(group)
                .labels(labels -> labels.addOrUpdateLabels(Map.of(key, value))));
    }

    public List<String> addons() {
        return eks().listAddons(request -> request.clusterName(name)).addons();
    }

    public Addon addon(String addon) {
        return eks().describeAddon(request -> request.clusterName(name).addonName(addon))
                .addon();
    }

    /** Every change that the reconciler asked of this cluster, by EKS's own journal, even if refused. A resend with the same token is the same call. */
    public List<JournalEntry> calls() {
        return cloud.simulator().journalEntries().stream()
                .filter(call -> call.mutation()
                        && !call.replay()
                        && call.caller().contains("ApplyRole")
                        && concerns(call.request()))
                .toList();
    }

    /** The operations of {@link #calls}, such as CreateAddon. */
    public List<String> writes() {
        return calls().stream().map(JournalEntry::operation).toList();
    }

    private boolean concerns(JsonNode request) {
        return request.path("clusterName").asText(request.path("name").asText()).equals(name)
                || request.path("resourceArn").asText().matches("[^/]*/" + Pattern.quote(name) + "(/.*)?");
    }
}
