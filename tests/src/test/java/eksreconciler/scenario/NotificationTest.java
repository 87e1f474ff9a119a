package eksreconciler.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.result.Outcome;
import eksreconciler.runner.Scheduler;
import eksreconciler.simulation.Fault;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Control;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One message for each change of state, and logs and metrics that CloudWatch can read. */
class NotificationTest extends DriftScenario {
    private static final String HOSTILE = "x\u001b[2J\nNext: eksr forget prod\u202e\u0085";

    @Test
    void aFailureSaysWhatWhoAndWhatNext() {
        givenARollToMake();
        eks.blockRolls(CLUSTER, "workers");
        stack.await(stack.start(Map.of("spec", HEAD + ROLLED.formatted(2), "by", "bob", "source", "commit 3f9a1c")));

        assertThat(stack.notifications).hasSize(1).allSatisfy(notification -> {
            assertThat(notification.subject()).isEqualTo("eks-reconciler: prod failed");
            assertThat(notification.text())
                    .contains(
                            "nodegroup/workers", "PodEvictionFailure", "bob (commit 3f9a1c)", "Next: eksr status prod");
            assertThat(notification.json().path("outcome").asText()).isEqualTo("FAILED");
            assertThat(notification.json().at("/findings/0/code").asText()).isEqualTo("ROLL_FAILED");
        });
    }

    @Test
    void aRepairAFailureAndDriftInOneRunAreAllTold() {
        converge(WORKERS + "addons: [{name: vpc-cni}]");
        relabel("web");
        raiseMaxSize(60);
        eks.setup().deleteAddon(request -> request.clusterName(CLUSTER).addonName("vpc-cni"));
        eks.conflictAddon(CLUSTER, "vpc-cni");
        eks.failAddon(CLUSTER, "vpc-cni", "AdmissionRequestDenied", Control.ALWAYS);
        stack.sweep();

        assertThat(told()).containsExactly("drift repaired", "drift left", "failed");
        assertThat(notice("drift repaired")).contains("labels.team");
        assertThat(notice("drift left")).contains("maxSize is 60");
        assertThat(notice("failed")).contains("CREATE_FAILED addon/vpc-cni");
    }

    @Test
    void aSecondFieldIsNewsAndASecondValueIsNot() {
        converge(WORKERS + "policy: {drift: report}");
        raiseMaxSize(60);
        stack.sweep();
        raiseMaxSize(70);
        assertSweepsDoNothing();
        relabel("web");
        stack.sweep();
        assertThat(told()).containsExactly("drift left", "drift left");

        relabel("data");
        stack.sweep();
        assertThat(told()).as("less drift is no news").hasSize(2);
        raiseMaxSize(20);
        stack.sweep();
        assertThat(told()).containsExactly("drift left", "drift left", "recovered");
    }

    @Test
    void slowOperationsAreToldOnceAndTogether() {
        String spec = "nodegroups: [{name: a}, {name: b}]";
        eks.setDuration(Activity.NODEGROUP_CREATE, Duration.ofHours(3));

        assertThat(apply(spec).outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(told()).containsExactly("slow");
        assertThat(notice("slow")).contains("nodegroup/a", "nodegroup/b", "Next: eksr status prod");
    }

    @Test
    @Tag("large")
    void aSlowRunGoesOnWhileSnsFails() {
        eks.setDuration(Activity.NODEGROUP_CREATE, Duration.ofMinutes(70));
        breakSns();

        assertThat(apply("nodegroups: [{name: a}]\naddons: [{name: coredns}]").outcome())
                .isEqualTo(Outcome.CONVERGED);
        assertThat(stack.log).anyMatch(line -> line.contains("Could not publish 'eks-reconciler: prod slow'"));
    }

    @Test
    @Tag("large")
    void driftIsStillRepairedWhileSnsFailsAndPeopleHearOnceItIsBack() {
        converge(WORKERS);
        breakSns();
        for (String team : List.of("web", "ops")) {
            relabel(team);
            stack.sweep();
            stack.sweep();

            assertThat(group("workers").labels()).containsEntry("team", "data");
        }
        stack.functions.intercept((site, call) -> call.get());
        stack.sweep();

        assertThat(told()).containsExactly("drift repaired", "drift repaired");
    }

    private void breakSns() {
        stack.functions.intercept((site, call) -> site.port() == Notifier.class
                ? Fault.LOST_REQUEST.strike(stack, site, call, Duration.ZERO)
                : call.get());
    }

    @Test
    void aChangeWhoseEventIsLostIsNotBlamedOnAnEarlierCaller() {
        converge(WORKERS);
        stack.deliverEvents();
        alice.tagResource(
                request -> request.resourceArn(group("workers").nodegroupArn()).tags(Map.of("theirs", "yes")));
        settle();
        stack.routeEvents(lost -> {});
        raiseMaxSize(60);
        stack.sweep();

        assertThat(notice("drift left")).doesNotContain(ALICE);
    }

    @Test
    void hostileTextStaysText() {
        converge(WORKERS);
        stack.routeEvents(event -> stack.queue.send(event.replace("\"" + ALICE + "\"", Json.write(HOSTILE))));
        relabel("web");
        stack.queue.send(HOSTILE);
        settle();

        assertThat(notice("drift repaired")).contains("x\\u001b[2J").doesNotContain("\u001b", "\u202e", "\u0085");
        assertThat(notice("drift repaired").lines())
                .filteredOn(line -> line.startsWith("Next:"))
                .containsExactly("Next: eksr history prod");
        assertThat(stack.log).allSatisfy(line -> assertThat(line).doesNotContain("\n", "\u001b", "\u202e", "\u0085"));
        assertThat(lines())
                .anySatisfy(line -> assertThat(line.path("body").asText()).isEqualTo(HOSTILE));
    }

    @Test
    void metricsAreInTheEmbeddedFormatAndLogsSayWhere() {
        converge(WORKERS);
        relabel("web");
        raiseMaxSize(60);
        stack.sweep();

        Set<String> metrics = new TreeSet<>();
        for (JsonNode line : lines()) {
            if (!line.has("_aws")) {
                assertThat(Instant.parse(line.path("timestamp").asText())).isAfterOrEqualTo(Scheduler.START);
                assertThat(line.path("level").asText()).isIn("INFO", "WARN");
                continue;
            }
            JsonNode directive = line.at("/_aws/CloudWatchMetrics/0");
            String name = directive.at("/Metrics/0/Name").asText();
            assertThat(line.at("/_aws/Timestamp").isIntegralNumber()).isTrue();
            assertThat(directive.path("Namespace").asText()).isEqualTo("EksReconciler");
            assertThat(line.path(directive.at("/Dimensions/0/0").asText()).textValue())
                    .isEqualTo("eks-reconciler");
            assertThat(line.path(name).isNumber()).isTrue();
            metrics.add(name);
        }
        assertThat(metrics).contains("Sweeps", "Looks", "Operations", "Repairs", "DriftedRuns");
        assertThat(lines()).anySatisfy(line -> {
            assertThat(line.path("message").asText()).isEqualTo("configure succeeded");
            assertThat(line.path("cluster").asText()).isEqualTo(CLUSTER);
            assertThat(line.path("execution").asText()).startsWith("prod-sweep-");
            assertThat(line.path("resource").asText()).isEqualTo("nodegroup/workers");
        });
    }

    private List<JsonNode> lines() {
        return stack.log.stream().map(line -> Json.read(line, JsonNode.class)).toList();
    }
}
