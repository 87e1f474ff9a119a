package eksreconciler.scenario;

import eksreconciler.plan.live.Problem;
import eksreconciler.run.ApplyTask;
import eksreconciler.run.Settings;
import eksreconciler.run.port.Table;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.state.Ledger;
import eksreconciler.run.state.Slot;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.simulation.Fault;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Quirk;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.PodIdentityAssociation;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.UntagResourceRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupVersionRequest;

/** Each rule about the lease and open operations, against the race that it closes. */
class RacesTest extends Scenario {
    private static final String ROLLED =
            "nodegroups: [{name: workers, launchTemplate: {name: workers, version: '%d'}}]";
    private static final String LABELLED = "nodegroups: [{name: workers, labels: {team: %s}}]";

    @Test
    void aNewerRunSupersedesTheOldOneAndRejoinsItsRoll() {
        Execution old = startRoll();
        stack.until(() -> rolls() == 1);

        assertThat(apply(ROLLED.formatted(2)).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(stack.await(old).outcome()).isEqualTo(Outcome.SUPERSEDED);
        assertThat(rolls()).isOne();
    }

    @Test
    void aRunGoesOnThroughHandOversAndRollsOnce() {
        handOverSoon();
        Execution first = startRoll();

        assertThat(stack.await(first).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(stack.workflow.latest(first).name()).contains("continued");
        assertThat(rolls()).isOne();
    }

    @Test
    void aHandOverCannotTakeTheLeaseFromAPersonWhoCameBetween() {
        handOverSoon();
        Execution first = startRoll();
        List<Execution> second = new ArrayList<>();
        once("HandOver", "Table.commit", (site, call) -> {
            second.add(start(ROLLED.formatted(2)));
            pass(Duration.ofSeconds(5));
            return call.get();
        });

        assertThat(stack.await(first).outcome()).isEqualTo(Outcome.SUPERSEDED);
        assertThat(stack.await(second.get(0)).outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @Test
    void anAcceptThatIsRetriedDoesNotUndoALaterApply() {
        converge(LABELLED.formatted("a"));
        once("Accept", "Table.commit", (site, call) -> {
            Object unused = call.get();
            assertThat(apply(LABELLED.formatted("c")).outcome()).isEqualTo(Outcome.CONVERGED);
            throw new Functions.Killed();
        });

        assertThat(apply(LABELLED.formatted("b")).outcome()).isEqualTo(Outcome.SUPERSEDED);
        assertThat(group("workers").labels()).containsEntry("team", "c");
        assertThat(status().generation()).isEqualTo(4);
    }

    @Test
    void anAcceptThatIsRetriedDoesNotUndoALaterForget() {
        once("Accept", "Table.commit", (site, call) -> {
            Object unused = call.get();
            assertThat(act("forget").outcome()).isEqualTo(Outcome.CONVERGED);
            throw new Functions.Killed();
        });

        assertThat(apply(LABELLED.formatted("a")).outcome()).isEqualTo(Outcome.SUPERSEDED);
        assertThat(Ledger.fleet(stack.table)).isEmpty();
        assertThat(mutations()).isEmpty();
    }

    @Test
    void duplicatePlansStoreOneOperation() {
        rollsOnceDespite("Plan", "Table.commit", Fault.DUPLICATE_BEFORE, Quirk.TOKENS_IGNORED);
    }

    @Test
    void duplicateAppliesSendOnce() {
        rollsOnceDespite("Apply", "Table.commit", Fault.DUPLICATE_BEFORE, Quirk.TOKENS_IGNORED);
    }

    @Test
    void aTableWriteThatIsResentStillCounts() {
        rollsOnceDespite("Apply", "Table.commit", Fault.RESENT);
    }

    @Test
    void aCallWhoseReplyWasLostIsJoinedWhenTokensAreHonoured() {
        rollsOnceDespite("Apply", "Eks.send", Fault.LOST_REPLY);
    }

    @Test
    void aCallWhoseReplyWasLostIsJoinedWhenTokensAreIgnored() {
        rollsOnceDespite("Apply", "Eks.send", Fault.LOST_REPLY, Quirk.TOKENS_IGNORED);
    }

    @Test
    void aCallThatIsStillOnItsWayIsNotSentAgain() {
        rollsOnceDespite("Apply", "Eks.send", Fault.LATE_CALL, Quirk.TOKENS_IGNORED);
    }

    @Test
    void aLostCallIsSentAgainAfterItsDeadlineAndAnOlderUpdateIsNotTakenForIt() {
        converge(LABELLED.formatted("a"));
        for (String team : List.of("b", "a")) {
            converge(LABELLED.formatted(team));
        }
        List<Functions.Site> lost = new ArrayList<>();
        once("Apply", "Eks.send", (site, call) -> {
            lost.add(site);
            throw new Functions.Killed();
        });

        assertThat(apply(LABELLED.formatted("b")).outcome()).isEqualTo(Outcome.CONVERGED);
        Call resent = mutations().get(mutations().size() - 1);
        assertThat(resent.token()).contains(lost.get(0).arguments().get(1).toString());
        assertThat(resent.time())
                .isAfterOrEqualTo(lost.get(0).invocation().startedAt().plus(ApplyTask.SEND_DEADLINE));
    }

    @Test
    void aLateCallCannotLandAfterItsRunHasEnded() {
        String spec = "nodegroups: [{name: workers, tags: {team: %s}}]";
        converge(spec.formatted("a"));
        once("Apply", "Eks.send", (site, call) -> {
            eks.setup()
                    .tagResource(request ->
                            request.resourceArn(group("workers").nodegroupArn()).tags(Map.of("team", "b")));
            return Fault.LATE_CALL.strike(stack, site, call, Duration.ofSeconds(30));
        });
        apply(spec.formatted("b"));

        assertThat(apply(spec.formatted("c")).outcome()).isEqualTo(Outcome.CONVERGED);
        pass(Duration.ofMinutes(1));
        assertThat(group("workers").tags()).containsEntry("team", "c");
    }

    @Test
    void aStaleReadDoesNotMakeAQuickRevertLookDone() {
        eks.setReadLag(Duration.ofSeconds(4));
        for (int run = 0; run < 16; run++) {
            String team = run % 2 == 0 ? "a" : "b";

            assertThat(apply("nodegroups: [{name: workers, tags: {team: " + team + "}}]")
                            .outcome())
                    .isEqualTo(Outcome.CONVERGED);
            assertThat(group("workers").tags()).containsEntry("team", team);
        }
        assertThat(stack.notifications)
                .as("a revert that was asked for is no repair of drift")
                .isEmpty();
    }

    @Test
    @Tag("large")
    void aStaleReadDoesNotMakeAnEditOfAccessThatWasJustMadeOrDeletedLookLikeDrift() {
        String spec = "podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '%s'}]";
        List<String> roles = List.of(Arns.role("one"), Arns.role("two"));
        roles.forEach(eks.account()::addRole);
        eks.setReadLag(Duration.ofSeconds(4));
        for (int round = 0; round < 12; round++) {
            for (String role : roles) {
                assertThat(apply(spec.formatted(role)).outcome()).isEqualTo(Outcome.CONVERGED);
                assertThat(eks.truth().podIdentityAssociations(CLUSTER))
                        .extracting(PodIdentityAssociation::roleArn)
                        .containsExactly(role);
            }
            assertThat(apply("", "delete:podidentity/data/loader").outcome()).isEqualTo(Outcome.CONVERGED);
        }
    }

    @Test
    void anApplyIsAcceptedThoughItsPreviewEndsTheReleaseOfSomethingThatIsGone() {
        converge("addons: [{name: vpc-cni}]");
        Execution release = start("", "release:addon/vpc-cni");
        stack.until(() -> !landed(UntagResourceRequest.class).isEmpty());
        release.stop();
        eks.setup().deleteAddon(request -> request.clusterName(CLUSTER).addonName("vpc-cni"));
        pass(Duration.ofMinutes(2));

        assertThat(apply("").outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @Test
    void aChangeThatNeverShowsIsReportedAndNotMadeTwice() {
        String spec = "nodegroups: [{name: workers, tags: {team: %s}}]";
        converge(spec.formatted("a"));
        once("Apply", "Eks.send", (site, call) -> {
            Object answer = call.get();
            eks.setup()
                    .tagResource(request ->
                            request.resourceArn(group("workers").nodegroupArn()).tags(Map.of("team", "a")));
            return answer;
        });

        assertThat(finding(apply(spec.formatted("b")), "TAG_FAILED").message()).contains("DidNotTake");
        assertThat(landed(TagResourceRequest.class)).hasSize(1);
    }

    @Test
    void driftThatIsAnnouncedJustBeforeTheLeaseIsReleasedIsRepaired() {
        once("Report", "Table.commit", (site, call) -> {
            eks.setup()
                    .updateNodegroupConfig(request -> request.clusterName(CLUSTER)
                            .nodegroupName("workers")
                            .labels(labels -> labels.addOrUpdateLabels(Map.of("team", "z"))));
            stack.queue.send(Stack.SCHEDULED_EVENT);
            pass(Duration.ofSeconds(5));
            return call.get();
        });

        assertThat(apply(LABELLED.formatted("a")).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(group("workers").labels()).containsEntry("team", "a");
    }

    @Test
    void accessThatIsCutAfterARejoinedCreateIsNotRestored() {
        String role = "arn:aws:iam::000000000000:role/viewer";
        String spec =
                "accessEntries: [{principalArn: '" + role + "', kubernetesGroups: [viewers]}]\nnodegroups: [{name: a}]";
        eks.account().addRole(role);
        once("Apply", "Table.commit", (site, call) -> {
            start(spec);
            pass(Duration.ofSeconds(30));
            return call.get();
        });
        apply(spec);
        eks.setup()
                .updateAccessEntry(request ->
                        request.clusterName(CLUSTER).principalArn(role).kubernetesGroups("nobody"));
        stack.awaitIdle();

        assertThat(eks.truth().accessEntry(CLUSTER, role).orElseThrow().kubernetesGroups())
                .containsExactly("nobody");
    }

    @Test
    void aGroupWhoseCreateIsInDoubtNeedsNoAdoption() {
        once("Apply", "Eks.send", (site, call) -> Fault.LOST_REPLY.strike(stack, site, call, Duration.ZERO));
        start(LABELLED.formatted("a"));
        stack.until(() -> !landed(CreateNodegroupRequest.class).isEmpty());

        assertThat(apply(LABELLED.formatted("a")).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(landed(CreateNodegroupRequest.class)).hasSize(1);
    }

    @Test
    void aPauseThatIsStoredJustBeforeASendStopsIt() {
        converge(LABELLED.formatted("a"));
        once("Apply", "Table.commit", (site, call) -> {
            act("pause");
            return call.get();
        });

        assertThat(apply(LABELLED.formatted("b")).outcome()).isEqualTo(Outcome.WAITING);
        assertThat(landed(UpdateNodegroupConfigRequest.class)).isEmpty();
    }

    @Test
    void aClusterThatIsMadeAgainInMidRunGetsNoWrite() {
        Execution run = startRoll();
        stack.until(() -> rolls() == 1);
        eks.recreateCluster(CLUSTER);

        assertThat(stack.await(run).outcome()).isEqualTo(Outcome.FAILED);
        assertThat(landed(CreateNodegroupRequest.class)).hasSize(1);
        assertThat(stack.ports(Arns.DEFAULT_CALLER).open(CLUSTER).history(Instant.EPOCH))
                .last()
                .satisfies(roll ->
                        assertThat(roll.problems()).extracting(Problem::code).containsExactly("Vanished"));
    }

    @Test
    void recordsOfANewerFormatAreRefusedAndLeftAsTheyAre() {
        converge(LABELLED.formatted("a"));
        Table.Item item = stack.table.get(CLUSTER, Slot.SPEC.key()).orElseThrow();
        Table.Item newer = new Table.Item(item.key(), Ledger.FORMAT + 1, "newer", item.body(), null);
        stack.table.commit(List.of(new Table.Put(CLUSTER, newer, item.revision())));

        assertThat(finding(reject(LABELLED.formatted("b")), "NEWER_FORMAT").message())
                .contains("has format " + (Ledger.FORMAT + 1));
    }

    @Test
    void anApprovalOfAnEarlierGenerationIsNotRevivedByAReconcile() {
        converge("addons: [{name: vpc-cni}]");
        once("Apply", "Eks.send", (site, call) -> {
            throw new Functions.Killed();
        });
        start("", "release:addon/vpc-cni");
        pass(Duration.ofSeconds(5));
        start("", "delete:addon/vpc-cni");
        pass(Duration.ofSeconds(5));

        assertThat(reconcile().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(eks.truth().addon(CLUSTER, "vpc-cni")).isEmpty();
    }

    @Test
    void aReportWhoseDuplicateHasForgottenTheClusterSaysSoToo() {
        converge(LABELLED.formatted("a"));
        once("Report", "Table.get", (site, call) -> Fault.DUPLICATE_BEFORE.strike(stack, site, call, Duration.ZERO));

        assertThat(act("forget").outcome()).isEqualTo(Outcome.CONVERGED);
    }

    @Test
    void aFailedRunDoesNotClaimTheSuccessOfAForgetThatOvertookIt() {
        eks.failNodegroupCreates(CLUSTER, "workers", "NodeCreationFailure", 1);
        once("Report", "Table.range", (site, call) -> {
            assertThat(act("forget").outcome()).isEqualTo(Outcome.CONVERGED);
            return call.get();
        });

        assertThat(apply(LABELLED.formatted("a")).outcome()).isEqualTo(Outcome.SUPERSEDED);
    }

    @Test
    void aRunThatReportsItsFailureWhileATriggerLooksHasNotCrashed() {
        eks.failNodegroupCreates(CLUSTER, "workers", "NodeCreationFailure", 1);
        Execution run = start(LABELLED.formatted("a"));
        stack.until(() -> stack.table.get(CLUSTER, Slot.LAST_RUN.key()).isPresent());
        once("Trigger", "Executions.status", (site, call) -> {
            stack.await(run);
            return call.get();
        });
        String look = "{\"look\": {\"cluster\": \"prod\", \"cause\": \"SWEEP\"}}";
        stack.functions.invoke(Functions.Name.TRIGGER, Json.write(Map.of("look", look)));
        stack.awaitIdle();

        assertThat(staged).hasSize(1);
        assertThat(stack.notifications).extracting(Stack.Notification::event).containsOnly("failed");
    }

    private void rollsOnceDespite(String task, String site, Fault fault, Quirk... quirks) {
        eks.setQuirks(Set.of(quirks));
        Execution run = startRoll();
        List<Fault> struck = new ArrayList<>();
        once(task, site, (at, call) -> {
            struck.add(fault);
            return fault.strike(stack, at, call, Duration.ofSeconds(30));
        });

        Result result = stack.await(run);
        assertThat(result.outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(steps(result)).containsExactly("roll nodegroup/workers");
        assertThat(mutations())
                .extracting(Call::operation)
                .containsExactly("CreateNodegroup", "UpdateNodegroupVersion");
        assertThat(struck).hasSize(1);
    }

    private Execution startRoll() {
        eks.setDuration(Activity.NODEGROUP_ROLL, Duration.ofMinutes(3));
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        assertThat(apply(ROLLED.formatted(1)).outcome()).isEqualTo(Outcome.CONVERGED);
        return start(ROLLED.formatted(2));
    }

    private int rolls() {
        return landed(UpdateNodegroupVersionRequest.class).size();
    }

    private void handOverSoon() {
        Settings usual = stack.settings();
        stack.configure(new Settings(usual.installation(), usual.retry(), 100, usual.sweep(), usual.applyRole()));
    }

    /** Intercepts the next such call of that task, and no other. */
    private void once(String task, String call, Functions.Interceptor race) {
        boolean[] done = {false};
        stack.functions.intercept((site, real) -> {
            if (done[0]
                    || !site.toString().equals(call)
                    || !site.invocation().task().equals(task)) {
                return real.get();
            }
            done[0] = true;
            staged.add(site.invocation());
            return race.around(site, real);
        });
    }
}
