package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.demo.stack.Cluster;
import eksreconciler.demo.stack.Wait;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;

class TakeOverIT extends EndToEnd {
    private static final String NAME = "inherited";
    private static final List<String> ADDONS =
            List.of("vpc-cni", "kube-proxy", "coredns", "eks-pod-identity-agent", "metrics-server");
    private static final List<String> GROUPS = List.of(
            "system --instance-types m6i.large --tags owner=platform",
            "workers --launch-template name=workers,version=1 --labels team=data",
            "spot --capacity-type SPOT --instance-types m6i.large m5.large",
            "arm --ami-type AL2023_ARM_64_STANDARD --instance-types m7g.large --disk-size 80",
            "batch --taints key=batch,value=true,effect=NO_SCHEDULE --scaling-config minSize=0,maxSize=9,desiredSize=0",
            "rocket --ami-type BOTTLEROCKET_x86_64 --update-config maxUnavailablePercentage=50");

    @Test
    void aClusterMadeWithTheAwsCliIsExportedAdoptedAndForgottenWithNothingLost() throws IOException {
        Cluster cluster = makeByHand();
        List<Object> before = everything(cluster);

        Files.writeString(
                cloud.shell().folder().resolve("exported.yaml"),
                eksr("export", NAME).orFail().stdout());
        Result adopted = assertOutcome(
                eksr("apply", "-f", "exported.yaml", "--approve", "adopt:*", "--yes", "--json"), Outcome.CONVERGED);
        assertThat(steps(adopted)).hasSize(6 + 5 + 2).allMatch(step -> step.startsWith("adopt "));
        assertThat(cluster.writes()).containsOnly("TagResource");

        assertThat(assertOutcome(eksr("plan", "-f", "exported.yaml", "--json"), Outcome.PLANNED)
                        .steps())
                .isEmpty();

        assertThat(eksr("forget", NAME, "--yes").orFail().stdout())
                .contains("aws_eks_node_group", "inherited:rocket", "aws_eks_addon", "aws_eks_access_entry");
        assertThat(cluster.writes()).containsOnly("TagResource", "UntagResource");
        assertThat(everything(cluster))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*modifiedAt")
                .isEqualTo(before);
        assertThat(eksr("history", NAME).text()).contains("No spec has been applied to inherited");
    }

    private Cluster makeByHand() {
        Cluster cluster = new Cluster(cloud, NAME);
        aws("create-cluster --name " + NAME + " --kubernetes-version 1.32 --role-arn " + Cluster.ROLES + "cluster"
                + " --resources-vpc-config subnetIds=" + String.join(",", Cluster.SUBNETS)
                + " --access-config authenticationMode=API,bootstrapClusterCreatorAdminPermissions=false");
        cluster.awaitActive();
        String in = " --cluster-name " + NAME;
        GROUPS.forEach(group -> aws("create-nodegroup" + in + " --node-role " + Cluster.ROLES + "nodes --subnets "
                + String.join(" ", Cluster.SUBNETS) + " --nodegroup-name " + group));
        Wait.until(
                "the groups are up",
                () -> cluster.groups().stream()
                        .allMatch(name -> cluster.group(name).status() == NodegroupStatus.ACTIVE));
        ADDONS.forEach(addon -> aws("create-addon" + in + " --resolve-conflicts OVERWRITE --addon-name " + addon));
        String admin = in + " --principal-arn " + Cluster.ROLES + "admin";
        aws("create-access-entry" + admin);
        aws("associate-access-policy" + admin + " --access-scope type=cluster"
                + " --policy-arn arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy");
        aws("create-access-entry" + in + " --principal-arn " + Cluster.ROLES + "loader --kubernetes-groups loaders");
        Wait.until(
                "the add-ons are up",
                () -> ADDONS.stream().allMatch(name -> cluster.addon(name).status() == AddonStatus.ACTIVE));
        return cluster;
    }

    private void aws(String arguments) {
        cloud.shell().run(Tools.aws(), ("eks " + arguments).split(" ")).orFail();
    }

    private static List<Object> everything(Cluster cluster) {
        List<Object> all = new ArrayList<>(List.of(cluster.describe()));
        cluster.groups().forEach(name -> all.add(cluster.group(name)));
        cluster.addons().forEach(name -> all.add(cluster.addon(name)));
        for (String principal : cluster.eks()
                .listAccessEntries(request -> request.clusterName(NAME))
                .accessEntries()) {
            all.add(cluster.eks()
                    .describeAccessEntry(request -> request.clusterName(NAME).principalArn(principal))
                    .accessEntry());
            all.addAll(cluster.eks()
                    .listAssociatedAccessPolicies(
                            request -> request.clusterName(NAME).principalArn(principal))
                    .associatedAccessPolicies());
        }
        return all;
    }
}
