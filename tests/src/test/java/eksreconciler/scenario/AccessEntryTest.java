package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.account.MemoryAccount;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AccessEntry;
import software.amazon.awssdk.services.eks.model.DeleteAccessEntryRequest;

class AccessEntryTest extends ClusterScenario {
    private static final String NARROW_ADMIN =
            policy("AmazonEKSClusterAdminPolicy", "{type: namespace, namespaces: [dev]}");

    @Test
    void aFailedTagDoesNotKeepAScopeThatIsToBeNarrowed() {
        String team = role("team");
        converge(entries(entry(team, ADMIN)));
        eks.disturb(Disturbance.ACCESS_DENIED, "TagResource", 1000);

        apply("accessEntries: [{principalArn: '%s', tags: {a: b}, accessPolicies: [%s]}]"
                .formatted(team, policy("AmazonEKSClusterAdminPolicy", "{type: namespace, namespaces: [dev]}")));

        assertThat(eks.truth().accessPolicies(CLUSTER, team))
                .singleElement()
                .satisfies(
                        policy -> assertThat(policy.accessScope().namespaces()).containsExactly("dev"));
    }

    @Test
    void changingOneSettingKeepsTheOther() {
        String team = role("team");
        converge(entries("{principalArn: '" + team + "', username: ada, kubernetesGroups: [dev, ops]}"));

        converge(entries("{principalArn: '" + team + "', kubernetesGroups: [ops]}"));
        assertThat(eks.truth().accessEntry(CLUSTER, team).orElseThrow())
                .extracting(AccessEntry::username, AccessEntry::kubernetesGroups)
                .containsExactly("ada", List.of("ops"));

        converge(entries("{principalArn: '" + team + "', username: grace}"));
        assertThat(eks.truth().accessEntry(CLUSTER, team).orElseThrow())
                .extracting(AccessEntry::username, AccessEntry::kubernetesGroups)
                .containsExactly("grace", List.of("ops"));

        converge(entries("{principalArn: '" + team + "', kubernetesGroups: []}"));
        assertThat(eks.truth().accessEntry(CLUSTER, team).orElseThrow().kubernetesGroups())
                .isEmpty();
    }

    @Test
    void policiesAreRescopedAndRemovedButOnlyOurs() {
        String team = role("team");
        converge(entries(entry(team, VIEW)));
        eks.setup()
                .associateAccessPolicy(request -> request.clusterName(CLUSTER)
                        .principalArn(team)
                        .policyArn(POLICY + "AmazonEKSEditPolicy")
                        .accessScope(scope -> scope.type("cluster")));

        converge(entries(entry(team, policy("AmazonEKSViewPolicy", "{type: namespace, namespaces: [b, a]}"))));
        assertThat(eks.truth().accessPolicies(CLUSTER, team))
                .flatExtracting(policy -> policy.accessScope().namespaces())
                .containsExactlyInAnyOrder("a", "b");

        converge(entries(entry(team)));
        assertThat(policiesOf(team)).containsExactly("AmazonEKSEditPolicy");
    }

    @Test
    void aTypeCannotChange() {
        String team = role("team");
        converge(entries("{principalArn: '" + team + "'}"));

        assertThat(errors(reject(entries("{principalArn: '" + team + "', type: EC2_LINUX}"))))
                .containsExactly("IMMUTABLE_FIELD access/" + team);
    }

    @Test
    void theEntryThatEksMadeForNodesIsNotAdopted() {
        groupByHand("workers");

        Result result =
                converge(entries("{principalArn: '" + MemoryAccount.NODE_ROLE + "', type: EC2_LINUX}"), "adopt:*");

        assertThat(codes(result)).contains("ENTRY_MADE_BY_EKS");
        assertThat(writes()).isEmpty();
    }

    @Test
    void ourEntryForANodeRoleComesBeforeItsGroupAndGoesAfterIt() {
        String nodes = MemoryAccount.NODE_ROLE;
        converge(entries("{principalArn: '" + nodes + "', type: EC2_LINUX}") + "nodegroups: [{name: workers}]");
        assertThat(errors(reject("nodegroups: [{name: workers}]", "delete:access/" + nodes)))
                .containsExactly("ENTRY_IN_USE access/" + nodes);
        assertThat(errors(reject("", "delete:access/" + nodes, "release:nodegroup/workers")))
                .containsExactly("ENTRY_IN_USE access/" + nodes);

        List<List<String>> groups = whenever(DeleteAccessEntryRequest.class, this::groupNames);
        converge("", "delete:access/" + nodes, "delete:nodegroup/workers");
        assertThat(groups).isEqualTo(List.of(List.of()));
    }

    @Test
    void theLastAdminIsNeitherDeletedNorStrippedNorNarrowed() {
        String admin = role("admin");
        onlyAdmins(admin);

        String refusal = "LAST_ADMIN access/" + admin;
        assertThat(errors(reject("", "delete:access/" + admin))).containsExactly(refusal);
        assertThat(errors(reject(entries(entry(admin, VIEW))))).containsExactly(refusal);
        assertThat(errors(reject(entries(entry(admin, NARROW_ADMIN))))).containsExactly(refusal);
    }

    @Test
    void twoAdminsWhoGoTogetherDoNotVouchForEachOther() {
        String ada = role("ada");
        String bob = role("bob");
        onlyAdmins(ada, bob);

        assertThat(codes(reject("", "delete:access/" + ada, "delete:access/" + bob)))
                .contains("LAST_ADMIN");
        assertThat(codes(reject(entries(entry(ada)), "delete:access/" + bob))).contains("LAST_ADMIN");
        assertThat(codes(reject(entries(entry(ada, NARROW_ADMIN), entry(bob, NARROW_ADMIN)))))
                .contains("LAST_ADMIN");

        converge("", "release:access/" + ada, "delete:access/" + bob);
        assertThat(principals()).contains(ada).doesNotContain(bob);
    }

    @Test
    void theNextAdminIsGrantedBeforeTheLastOneGoes() {
        String ada = role("ada");
        String bob = role("bob");
        String cy = role("cy");
        onlyAdmins(ada);

        converge(entries(entry(ada, NARROW_ADMIN), entry(bob, ADMIN)));
        converge(entries(entry(ada, NARROW_ADMIN), entry(cy, ADMIN)), "delete:access/" + bob);

        assertThat(writes())
                .endsWith(
                        "CreateAccessEntry " + bob,
                        "AssociateAccessPolicy " + bob,
                        "AssociateAccessPolicy " + ada,
                        "CreateAccessEntry " + cy,
                        "AssociateAccessPolicy " + cy,
                        "DeleteAccessEntry " + bob);
    }

    @Test
    void theLastAdminStaysIfTheNextCannotBeMade() {
        String ada = role("ada");
        onlyAdmins(ada);

        Result result = apply(entries(entry(Arns.role("misspelt"), ADMIN)), "delete:access/" + ada);

        assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
        assertThat(policiesOf(ada)).containsExactly("AmazonEKSClusterAdminPolicy");
    }

    @Test
    void aRoleMadeSecondsAgoIsTriedUntilEksSeesIt() {
        String fresh = role("fresh");
        eks.hideRole(fresh, Duration.ofSeconds(50));

        Result result = apply(entries(entry(fresh, VIEW))
                + "podIdentityAssociations: [{namespace: a, serviceAccount: b, roleArn: '" + fresh + "'}]");

        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        assertThat(policiesOf(fresh)).containsExactly("AmazonEKSViewPolicy");
        assertThat(associations()).hasSize(1);
    }

    @Test
    void aRoleThatNeverAppearsEndsTheRunAfterAFewTries() {
        String absent = Arns.role("absent");

        Result result = apply(entries(entry(absent, VIEW))
                + "podIdentityAssociations: [{namespace: a, serviceAccount: b, roleArn: '" + absent + "'}]");

        assertThat(errors(result))
                .containsExactlyInAnyOrder("CREATE_FAILED access/" + absent, "CREATE_FAILED podidentity/a/b");
        assertThat(mutations()).hasSizeBetween(4, 12).noneMatch(Call::landed);
    }

    private void onlyAdmins(String... admins) {
        converge(entries(Stream.of(admins).map(admin -> entry(admin, ADMIN)).toArray(String[]::new)));
        eks.setup().deleteAccessEntry(request -> request.clusterName(CLUSTER).principalArn(Arns.DEFAULT_CALLER));
    }
}
