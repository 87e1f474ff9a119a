package eksreconciler.scenario;

import eksreconciler.plan.Installation;
import eksreconciler.run.Settings;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.CreateAccessEntryRequest;

/** Entries for nodes, whose settings EKS fixes, and principals that EKS would not recognise. */
class EntryTypesAndArnsTest extends ClusterScenario {
    private static final String ENTRY = "accessEntries: [{principalArn: '%s', %s}]\n";

    @Test
    void noGroupsOnAnEntryForNodesIsNoChange() {
        for (String type : List.of("EC2_LINUX", "EC2_WINDOWS", "HYBRID_LINUX")) {
            givenCluster("1.32", AuthenticationMode.API);
            String role = role("karpenter");
            converge(ENTRY.formatted(role, "type: " + type + ", kubernetesGroups: []"));

            assertThat(plan(ENTRY.formatted(role, "kubernetesGroups: []")).steps())
                    .isEmpty();
            assertThat(eks.truth().accessEntry(CLUSTER, role).orElseThrow().kubernetesGroups())
                    .contains("system:nodes");
        }
        assertThat(landed(CreateAccessEntryRequest.class)).noneMatch(CreateAccessEntryRequest::hasKubernetesGroups);
    }

    @Test
    void whatOnlyAStandardEntryTakesIsRejectedForAnEntryForNodes() {
        String role = role("karpenter");
        converge(ENTRY.formatted(role, "type: EC2_LINUX"));

        for (String setting : List.of("username: ops", "kubernetesGroups: [ops]", "accessPolicies: [" + VIEW + "]")) {
            assertThat(errors(reject(ENTRY.formatted(role, setting))))
                    .containsExactly("IMMUTABLE_FIELD access/" + role);
        }
    }

    @Test
    void anEntryThatEksMadeWithAnotherTypeIsAnErrorWhoseWayOutWorks() {
        String workers = "nodegroups: [{name: workers}]\n";
        converge(workers);
        String spec = workers + ENTRY.formatted(MemoryAccount.NODE_ROLE, "type: EC2_WINDOWS");

        Finding mismatch = finding(reject(spec), "IMMUTABLE_FIELD");
        assertThat(mismatch.message()).contains("from EC2_LINUX to EC2_WINDOWS");
        assertThat(mismatch.fix())
                .contains("aws eks delete-access-entry --cluster-name prod --principal-arn " + MemoryAccount.NODE_ROLE);

        eks.setup().deleteAccessEntry(request -> request.clusterName(CLUSTER).principalArn(MemoryAccount.NODE_ROLE));
        converge(spec);
        assertThat(eks.truth()
                        .accessEntry(CLUSTER, MemoryAccount.NODE_ROLE)
                        .orElseThrow()
                        .type())
                .isEqualTo("EC2_WINDOWS");
    }

    @Test
    void aRoleWrittenWithoutItsPathIsAnsweredWithTheWholeArn() {
        String whole = role("aws-reserved/sso.amazonaws.com/AWSReservedSSO_Dev_11bb");

        assertThat(finding(reject(entries(entry(Arns.role("AWSReservedSSO_Dev_11bb"), VIEW))), "ROLE_NOT_FOUND")
                        .message())
                .contains(whole);

        converge(entries(entry(whole, VIEW)));
    }

    @Test
    void theRoleOfAnEntryForEc2NodesMustBePassable() {
        Settings usual = stack.settings();
        Installation narrow =
                new Installation(usual.installation().name(), List.of("*"), List.of(MemoryAccount.NODE_ROLE));
        stack.configure(new Settings(narrow, usual.retry(), usual.handOverEvents(), usual.sweep(), usual.applyRole()));
        String role = role("karpenter");

        for (String type : List.of("EC2_LINUX", "EC2_WINDOWS")) {
            assertThat(errors(reject(ENTRY.formatted(role, "type: " + type))))
                    .containsExactly("ROLE_NOT_PASSABLE access/" + role);
        }
        converge(ENTRY.formatted(role, "type: STANDARD"));
    }

    @Test
    void aSessionNameNeedsAColonBeforeIt() {
        String role = role("ops");
        for (String username : List.of("ops{{SessionName}}", "{{SessionNameRaw}}:ops")) {
            assertThat(errors(reject(ENTRY.formatted(role, "username: '" + username + "'"))))
                    .containsExactly("INVALID_ACCESS_ENTRY access/" + role);
        }
        converge(ENTRY.formatted(role, "username: 'ops:{{SessionName}}'"));
    }
}
