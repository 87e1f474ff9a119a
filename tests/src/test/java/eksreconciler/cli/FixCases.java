package eksreconciler.cli;

import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.backend.Internals;
import eksreconciler.cli.backend.Workflow;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import eksreconciler.spec.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionRequest;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.services.sfn.model.StartExecutionRequest;
import software.amazon.awssdk.services.sfn.model.StartExecutionResponse;

/** The situations in which a finding's fix names a command. */
final class FixCases {
    static final String EKSCTL = """
            apiVersion: eksctl.io/v1alpha5
            kind: ClusterConfig
            metadata: {name: prod, region: us-east-1}
            addons: [{name: vpc-cni}]
            """;

    private static final String GROUP =
            "nodegroups: [{name: w, labels: {team: a}, scalingConfig: {minSize: 1, maxSize: 5, desiredSize: 3}}]\n";
    private static final String BIGGER_DISK = GROUP.replace("name: w", "name: w, diskSize: 50");
    private static final String SMALLER = GROUP.replace("maxSize: 5, desiredSize: 3", "maxSize: 2");
    private static final String UPGRADED = GROUP + "version: '1.33'\n";
    private static final String CONVERGED = "CONVERGED prod: EKS matches the spec";

    /**
     * @param stage gives a result that holds the finding
     * @param mend does what the fix asks for before its command
     * @param promise a regular expression over what the commands print
     */
    record Case(String code, String when, Function<Desk, Result> stage, Consumer<Desk> mend, String promise) {
        String fix(Desk desk) {
            Result result = stage.apply(desk);
            return result.findings().stream()
                    .filter(finding -> finding.code().equals(code))
                    .map(Finding::fix)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No " + code + " " + when + ": " + result));
        }

        @Override
        public String toString() {
            return code + " " + when;
        }
    }

    private FixCases() {}

    static List<Case> all() {
        return Stream.of(failures(), drift(), halts(), commandLine())
                .flatMap(List::stream)
                .toList();
    }

    private static List<Case> failures() {
        return List.of(
                converges("ROLL_FAILED", "on a budget", FixCases::failedRoll),
                converges("RETRIES_SPENT", "on a budget", desk -> {
                    failedRoll(desk);
                    sweep(desk, 4);
                    return status(desk);
                }),
                converges("CREATE_FAILED", "for a successor", desk -> {
                    apply(desk, GROUP);
                    desk.simulator.failNodegroupCreates("prod", "w-*", "NodeCreationFailure", 1);
                    return apply(desk, BIGGER_DISK, "replace:nodegroup/w", "retire:nodegroup/w");
                }),
                converges("DELETE_FAILED", "on a security group", desk -> {
                    apply(desk, GROUP);
                    desk.simulator.blockDeletion("prod", "w", "sg-1");
                    return apply(desk, "", "delete:nodegroup/w");
                }),
                converges("RETIRE_FAILED", "on a security group", desk -> {
                    apply(desk, GROUP);
                    desk.simulator.blockDeletion("prod", "w", "sg-1");
                    return apply(desk, BIGGER_DISK, "replace:nodegroup/w", "retire:nodegroup/w");
                }),
                converges("CONFIGURE_FAILED", "for a shrink", desk -> {
                    apply(desk, GROUP);
                    desk.simulator.disturb(Disturbance.ACCESS_DENIED, "UpdateNodegroupConfig", Control.ALWAYS);
                    return apply(desk, SMALLER, "shrink:nodegroup/w");
                }),
                converges("ADOPT_FAILED", "on a denial", desk -> {
                    desk.seedGroup("w", group -> {});
                    desk.simulator.disturb(Disturbance.ACCESS_DENIED, "TagResource", Control.ALWAYS);
                    return apply(desk, "nodegroups: [{name: w}]", "adopt:*");
                }),
                converges("BLOCKED", "for a delete", desk -> {
                    apply(desk, GROUP);
                    desk.stack.scheduler.runFor(Duration.ofMinutes(1));
                    apply(desk, GROUP.replace("}}]", "}}, {name: x}]"));
                    desk.simulator.degradeNodegroup("prod", "x", "AsgInstanceLaunchFailures");
                    return apply(desk, "nodegroups: [{name: x}]", "delete:nodegroup/w");
                }));
    }

    private static List<Case> drift() {
        return List.of(
                converges("DRIFT_LEFT", "for a raised bound", desk -> drifted(desk, GROUP, () -> resize(desk, 9, 3))),
                converges("DRIFT_LEFT", "that takes a shrink", desk -> drifted(desk, GROUP, () -> resize(desk, 9, 8))),
                converges(
                        "DRIFT_LEFT",
                        "under the policy report",
                        desk -> drifted(desk, GROUP + "policy: {drift: report}", () -> relabel(desk))),
                converges("DRIFT_LEFT", "beside a group that was made again by hand", desk -> {
                    String two =
                            GROUP.replace("[{name: w", "[{name: a, scalingConfig: {minSize: 1, maxSize: 5}}, {name: w");
                    return drifted(desk, two, () -> {
                        configure(desk, "a", group -> group.scalingConfig(sizes -> sizes.maxSize(9)));
                        remake(desk);
                    });
                }),
                converges("DRIFT_LEFT", "beside drift that takes a shrink", desk -> {
                    String two = GROUP.replace("[{name: w", "[{name: a, labels: {team: a}}, {name: w");
                    return drifted(desk, two + "policy: {drift: report}", () -> {
                        configure(desk, "a", group -> group.labels(labels -> labels.removeLabels("team")));
                        resize(desk, 9, 8);
                    });
                }),
                converges("ROLL_FAILED", "beside drift that takes a shrink", desk -> {
                    failedRoll(desk);
                    resize(desk, 9, 8);
                    return status(desk);
                }),
                converges("LAST_ROLL_FAILED", "of an adopted group", desk -> {
                    failedRoll(desk);
                    desk.run("forget prod");
                    return apply(desk, GROUP + "version: '1.33'", "adopt:*");
                }),
                new Case(
                        "REPAIR_LIMIT",
                        "for a label",
                        desk -> drifted(desk, GROUP, () -> {
                            for (int times = 0; times < 4; times++) {
                                relabel(desk);
                                desk.stack.sweep();
                            }
                        }),
                        desk -> {},
                        "(?s)repairs drift.*" + CONVERGED));
    }

    private static List<Case> halts() {
        return List.of(
                converges("PAUSED", "with a delete waiting", desk -> {
                    apply(desk, GROUP);
                    desk.run("pause prod");
                    return apply(desk, "", "delete:nodegroup/w");
                }),
                converges("PAUSED", "for a forget", desk -> {
                    apply(desk, GROUP);
                    desk.run("pause prod");
                    return desk.run("forget prod --json").json();
                }),
                converges("STOPPED", "in mid-replacement", desk -> {
                    apply(desk, GROUP);
                    start(desk, BIGGER_DISK, " --approve replace:nodegroup/w --approve retire:nodegroup/w");
                    desk.stack.workflow.all().get(1).stop();
                    desk.stack.sweep();
                    return status(desk);
                }),
                new Case("CLUSTER_GONE", "and paused", desk -> gone(desk, false), desk -> {}, "Forgotten"),
                new Case("CLUSTER_GONE", "and made again", desk -> gone(desk, true), desk -> {}, "Forgotten"),
                new Case(
                        "OPERATION_OPEN",
                        "for a forget",
                        desk -> {
                            start(desk, GROUP, "");
                            return desk.run("forget prod --json").json();
                        },
                        desk -> {},
                        "nodegroup/w +changing .*create for"),
                converges("STATUS_UNREADABLE", "after a pause", desk -> {
                    apply(desk, GROUP);
                    desk.simulator.disturb(Disturbance.THROTTLED, "*", Control.ALWAYS);
                    return desk.run("pause prod --json").json();
                }));
    }

    private static List<Case> commandLine() {
        return List.of(
                listsProd(
                        "NOT_MANAGED",
                        "for status",
                        desk -> desk.run("status prd --json").json()),
                listsProd(
                        "NOT_MANAGED",
                        "for history",
                        desk -> desk.run("history prd --json").json()),
                listsProd(
                        "START_UNSURE",
                        "with no answer",
                        desk -> Assertions.assertThrows(
                                        Failure.class,
                                        () -> stepFunctions(ExecutionStatus.RUNNING)
                                                .start("name", "{}"))
                                .result()),
                converges("USAGE", "for --follow", desk -> {
                    start(desk, GROUP, "");
                    return desk.run("status --follow --json").json();
                }),
                converges("LOST_CONTACT", "in mid-run", desk -> {
                    desk.beforePoll = () -> {
                        throw SdkClientException.create("Connection reset");
                    };
                    Result lost = apply(desk, GROUP);
                    desk.beforePoll = () -> {};
                    return lost;
                }),
                showsWhatIsLeft("STOPPED", ExecutionStatus.ABORTED),
                showsWhatIsLeft("CRASHED", ExecutionStatus.TIMED_OUT),
                new Case(
                        "EKSCTL_FILE",
                        "in the console",
                        desk -> desk.stack.await(desk.stack.start(Map.of("spec", EKSCTL))),
                        desk -> {},
                        "(?s)" + CONVERGED + ".*cluster: prod"));
    }

    /** Once its cause is removed. */
    private static Case converges(String code, String when, Function<Desk, Result> stage) {
        return new Case(code, when, stage, desk -> desk.simulator.clearFaults(), CONVERGED);
    }

    private static Case listsProd(String code, String when, Function<Desk, Result> stage) {
        return new Case(code, when, stage, desk -> apply(desk, GROUP), "prod +CONVERGED");
    }

    private static Case showsWhatIsLeft(String code, ExecutionStatus status) {
        return new Case(
                code,
                "while following",
                desk -> {
                    start(desk, GROUP, "");
                    desk.stack.workflow.all().get(0).stop();
                    return stepFunctions(status).result("arn", "prod").orElseThrow();
                },
                desk -> {},
                "Work remains: nodegroup/w");
    }

    private static Result apply(Desk desk, String spec, String... approvals) {
        String flags = Stream.of(approvals).map(" --approve "::concat).reduce("", String::concat);
        return desk.runOn(Desk.HEAD + spec, "apply --yes --json" + flags).json();
    }

    /** Returns once EKS has the first call. */
    private static void start(Desk desk, String spec, String flags) {
        desk.runOn(Desk.HEAD + spec, "apply --yes --no-wait" + flags);
        desk.stack.until(() -> desk.ports().load("prod").operations().stream().anyMatch(open -> !open.inDoubt()));
    }

    private static Result status(Desk desk) {
        return desk.run("status prod --json").json();
    }

    private static void sweep(Desk desk, int hours) {
        for (int hour = 0; hour < hours; hour++) {
            desk.stack.scheduler.runFor(Duration.ofHours(1));
            desk.stack.sweep();
        }
    }

    private static Result failedRoll(Desk desk) {
        apply(desk, GROUP);
        desk.simulator.blockRolls("prod", "w");
        return apply(desk, UPGRADED);
    }

    private static Result drifted(Desk desk, String spec, Runnable byHand) {
        apply(desk, spec);
        byHand.run();
        desk.stack.sweep();
        return status(desk);
    }

    private static Result gone(Desk desk, boolean madeAgain) {
        apply(desk, GROUP);
        if (madeAgain) {
            desk.simulator.recreateCluster("prod");
        } else {
            desk.run("pause prod");
            desk.simulator.removeCluster("prod");
        }
        return status(desk);
    }

    private static void resize(Desk desk, int max, int desired) {
        configure(
                desk,
                "w",
                group -> group.scalingConfig(sizes -> sizes.maxSize(max).desiredSize(desired)));
    }

    private static void relabel(Desk desk) {
        configure(desk, "w", group -> group.labels(labels -> labels.addOrUpdateLabels(Map.of("team", "b"))));
    }

    private static void configure(Desk desk, String name, Consumer<UpdateNodegroupConfigRequest.Builder> change) {
        desk.simulator
                .setup()
                .updateNodegroupConfig(
                        request -> change.accept(request.clusterName("prod").nodegroupName(name)));
        desk.stack.scheduler.runFor(Duration.ofMinutes(1));
    }

    private static void remake(Desk desk) {
        desk.simulator
                .setup()
                .deleteNodegroup(group -> group.clusterName("prod").nodegroupName("w"));
        desk.stack.scheduler.runFor(Duration.ofMinutes(30));
        desk.seedGroup("w", group -> {});
    }

    /** The real client's side, over a service that answers no start and gives every execution this status. */
    private static Workflow stepFunctions(ExecutionStatus status) {
        return Internals.workflow(
                new SfnClient() {
                    @Override
                    public StartExecutionResponse startExecution(StartExecutionRequest request) {
                        throw SdkClientException.create("Connection reset");
                    }

                    @Override
                    public DescribeExecutionResponse describeExecution(DescribeExecutionRequest request) {
                        return DescribeExecutionResponse.builder()
                                .status(status)
                                .build();
                    }

                    @Override
                    public String serviceName() {
                        return SERVICE_NAME;
                    }

                    @Override
                    public void close() {}
                },
                "machine");
    }
}
