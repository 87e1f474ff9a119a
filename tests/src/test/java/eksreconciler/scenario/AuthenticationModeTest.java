package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Execution;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

class AuthenticationModeTest extends ClusterScenario {
    private static final String CREATOR = Arns.DEFAULT_CALLER;
    private static final String DISABLE = "disable-aws-auth:cluster/prod";
    private static final String API = "authenticationMode: API\n";
    private static final String CREATOR_IS_ADMIN = API + entries(entry(CREATOR, ADMIN));

    @Test
    void theCreatorsEntryIsAdoptedOnTheWayWithTheApprovalThatThePlanOffers() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);
        String adopt = approval(plan(CREATOR_IS_ADMIN, DISABLE), "CREATOR_ENTRY");

        assertThat(apply(CREATOR_IS_ADMIN + "approve: ['" + adopt + "']", DISABLE)
                        .outcome())
                .isEqualTo(Outcome.CONVERGED);

        assertThat(mode()).isEqualTo(AuthenticationMode.API);
        assertThat(writes()).containsExactly("UpdateClusterConfig", "TagResource", "UpdateClusterConfig");
        assertThat(converge(CREATOR_IS_ADMIN).steps()).isEmpty();
    }

    @Test
    void withoutThatApprovalTheRunStopsToAskWhileAwsAuthStillWorks() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);

        Result stopped = apply(CREATOR_IS_ADMIN, DISABLE);
        assertThat(errors(stopped)).containsExactly("APPROVAL_REQUIRED access/" + CREATOR);
        assertThat(mode()).isEqualTo(AuthenticationMode.API_AND_CONFIG_MAP);

        assertThat(reconcile(approval(stopped, "APPROVAL_REQUIRED")).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(mode()).isEqualTo(AuthenticationMode.API);
    }

    @Test
    void anApplyDuringTheFirstHopStillAdoptsTheCreator() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);
        Execution first = start(CREATOR_IS_ADMIN, DISABLE, "adopt:*");
        stack.until(() -> !writes().isEmpty());
        first.stop();

        assertThat(apply(CREATOR_IS_ADMIN, DISABLE, "adopt:*").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(writes()).containsExactly("UpdateClusterConfig", "TagResource", "UpdateClusterConfig");
    }

    @Test
    void anAdoptionThatWasNotNeededDoesNotTakeALaterEntry() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);
        String admin = role("admin");
        String spec = API + entries(entry(admin, ADMIN));
        converge(spec, DISABLE, "adopt:access/" + admin);
        eks.setup().deleteAccessEntry(request -> request.clusterName(CLUSTER).principalArn(admin));
        eks.setup().createAccessEntry(request -> request.clusterName(CLUSTER).principalArn(admin));

        assertThat(errors(reconcile())).containsExactly("APPROVAL_REQUIRED access/" + admin);
    }

    @Test
    void aDeclaredNodeRoleIsLeftToEks() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);
        groupByHand("workers");

        Result result = converge(
                API
                        + entries(
                                entry(role("admin"), ADMIN),
                                "{principalArn: '" + MemoryAccount.NODE_ROLE + "', type: EC2_LINUX}"),
                DISABLE);

        assertThat(codes(result)).contains("ENTRY_MADE_BY_EKS");
        assertThat(writes()).noneMatch(write -> write.contains(MemoryAccount.NODE_ROLE));
    }

    @Test
    void theLastHopIsNotRefusedBesideALongRoll() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);
        String workers = "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '%d'}}]\n";
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        converge(workers.formatted(1));

        converge(workers.formatted(2) + API + entries(entry(role("admin"), ADMIN)), DISABLE);
        assertThat(mode()).isEqualTo(AuthenticationMode.API);
    }

    @Test
    void awsAuthStaysOnIfAnEntryCannotBeMade() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);

        Result result = apply(API + entries(entry(role("admin"), ADMIN), entry(Arns.role("misspelt"), VIEW)), DISABLE);

        assertThat(errors(result)).containsExactly("CREATE_FAILED access/" + Arns.role("misspelt"));
        assertThat(mode()).isEqualTo(AuthenticationMode.API_AND_CONFIG_MAP);
    }

    @Test
    void theApprovalListsUndeclaredEntriesThatKeepAccess() {
        Result rejected = reject(API + entries(entry(role("team"), VIEW)));

        assertThat(finding(rejected, "APPROVAL_REQUIRED").message()).contains(CREATOR, "role/team");
    }

    @Test
    void entriesNeedAModeThatHasThem() {
        givenCluster("1.32", AuthenticationMode.CONFIG_MAP);

        assertThat(finding(reject(entries(entry(role("team"), VIEW))), "ACCESS_ENTRIES_DISABLED")
                        .fix())
                .contains("API_AND_CONFIG_MAP");
    }

    @Test
    void noModeGoesBack() {
        assertThat(finding(reject("authenticationMode: CONFIG_MAP"), "AUTHENTICATION_MODE_BACKWARDS")
                        .fix())
                .contains("API_AND_CONFIG_MAP");
    }

    private AuthenticationMode mode() {
        return cluster().accessConfig().authenticationMode();
    }
}
