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
    record Case(
            String code, String when, Function<CliHarness, Result> stage, Consumer<CliHarness> mend, String promise) {
        String fix(CliHarness cli) {
            Result result = stage.apply(cli);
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
                converges("RETRIES_SPENT", "on a budget", cli -> {
                    failedRoll(cli);
                    sweep(cli, 4);
                    return status(cli);
                }),
                converges("CREATE_FAILED", "for a successor", cli -> {
                    apply(cli, GROUP);
                    cli.simulator.failNodegroupCreates("prod", "w-*", "NodeCreationFailure", 1);
                    return apply(cli, BIGGER_DISK, "replace:nodegroup/w", "retire:nodegroup/w");
                }),
                converges("DELETE_FAILED", "on a security group", cli -> {
                    apply(cli, GROUP);
                    cli.simulator.blockDeletion("prod", "w", "sg-1");
                    return apply(cli, "", "delete:nodegroup/w");
                }),
                converges("RETIRE_FAILED", "on a security group", cli -> {
                    apply(cli, GROUP);
                    cli.simulator.blockDeletion("prod", "w", "sg-1");
                    return apply(cli, BIGGER_DISK, "replace:nodegroup/w", "retire:nodegroup/w");
                }),
                converges("CONFIGURE_FAILED", "for a shrink", cli -> {
                    apply(cli, GROUP);
                    cli.simulator.disturb(Disturbance.ACCESS_DENIED, "UpdateNodegroupConfig", Control.ALWAYS);
                    return apply(cli, SMALLER, "shrink:nodegroup/w");
                }),
                converges("ADOPT_FAILED", "on a denial", cli -> {
                    cli.seedGroup("w", group -> {});
                    cli.simulator.disturb(Disturbance.ACCESS_DENIED, "TagResource", Control.ALWAYS);
                    return apply(cli, "nodegroups: [{name: w}]", "adopt:*");
                }),
                converges("BLOCKED", "for a delete", cli -> {
                    apply(cli, GROUP);
                    cli.stack.scheduler.runFor(Duration.ofMinutes(1));
                    apply(cli, GROUP.replace("}}]", "}}, {name: x}]"));
                    cli.simulator.degradeNodegroup("prod", "x", "AsgInstanceLaunchFailures");
                    return apply(cli, "nodegroups: [{name: x}]", "delete:nodegroup/w");
                }));
    }

    private static List<Case> drift() {
        return List.of(
                converges("DRIFT_LEFT", "for a raised bound", cli -> drifted(cli, GROUP, () -> resize(cli, 9, 3))),
                converges("DRIFT_LEFT", "that takes a shrink", cli -> drifted(cli, GROUP, () -> resize(cli, 9, 8))),
                converges(
                        "DRIFT_LEFT",
                        "under the policy report",
                        cli -> drifted(cli, GROUP + "policy: {drift: report}", () -> relabel(cli))),
                converges("DRIFT_LEFT", "beside a group that was made again by hand", cli -> {
                    String two =
                            GROUP.replace("[{name: w", "[{name: a, scalingConfig: {minSize: 1, maxSize: 5}}, {name: w");
                    return drifted(cli, two, () -> {
                        configure(cli, "a", group -> group.scalingConfig(sizes -> sizes.maxSize(9)));
                        remake(cli);
                    });
                }),
                converges("DRIFT_LEFT", "beside drift that takes a shrink", cli -> {
                    String two = GROUP.replace("[{name: w", "[{name: a, labels: {team: a}}, {name: w");
                    return drifted(cli, two + "policy: {drift: report}", () -> {
                        configure(cli, "a", group -> group.labels(labels -> labels.removeLabels("team")));
                        resize(cli, 9, 8);
                    });
                }),
                converges("ROLL_FAILED", "beside drift that takes a shrink", cli -> {
                    failedRoll(cli);
                    resize(cli, 9, 8);
                    return status(cli);
                }),
                converges("LAST_ROLL_FAILED", "of an adopted group", cli -> {
                    failedRoll(cli);
                    cli.run("forget prod");
                    return apply(cli, GROUP + "version: '1.33'", "adopt:*");
                }),
                new Case(
                        "REPAIR_LIMIT",
                        "for a label",
                        cli -> drifted(cli, GROUP, () -> {
                            for (int times = 0; times < 4; times++) {
                                relabel(cli);
                                cli.stack.sweep();
                            }
                        }),
                        cli -> {},
                        "(?s)repairs drift.*" + CONVERGED));
    }

    private static List<Case> halts() {
        return List.of(
                converges("PAUSED", "with a delete waiting", cli -> {
                    apply(cli, GROUP);
                    cli.run("pause prod");
                    return apply(cli, "", "delete:nodegroup/w");
                }),
                converges("PAUSED", "for a forget", cli -> {
                    apply(cli, GROUP);
                    cli.run("pause prod");
                    return cli.run("forget prod --json").json();
                }),
                converges("STOPPED", "in mid-replacement", cli -> {
                    apply(cli, GROUP);
                    start(cli, BIGGER_DISK, " --approve replace:nodegroup/w --approve retire:nodegroup/w");
                    cli.stack.workflow.all().get(1).stop();
                    cli.stack.sweep();
                    return status(cli);
                }),
                new Case("CLUSTER_GONE", "and paused", cli -> gone(cli, false), cli -> {}, "Forgotten"),
                new Case("CLUSTER_GONE", "and made again", cli -> gone(cli, true), cli -> {}, "Forgotten"),
                new Case(
                        "OPERATION_OPEN",
                        "for a forget",
                        cli -> {
                            start(cli, GROUP, "");
                            return cli.run("forget prod --json").json();
                        },
                        cli -> {},
                        "nodegroup/w +changing .*create for"),
                converges("STATUS_UNREADABLE", "after a pause", cli -> {
                    apply(cli, GROUP);
                    cli.simulator.disturb(Disturbance.THROTTLED, "*", Control.ALWAYS);
                    return cli.run("pause prod --json").json();
                }));
    }

    private static List<Case> commandLine() {
        return List.of(
                listsProd(
                        "NOT_MANAGED",
                        "for status",
                        cli -> cli.run("status prd --json").json()),
                listsProd(
                        "NOT_MANAGED",
                        "for history",
                        cli -> cli.run("history prd --json").json()),
                listsProd(
                        "START_UNSURE",
                        "with no answer",
                        cli -> Assertions.assertThrows(
                                        Failure.class,
                                        () -> stepFunctions(ExecutionStatus.RUNNING)
                                                .start("name", "{}"))
                                .result()),
                converges("USAGE", "for --follow", cli -> {
                    start(cli, GROUP, "");
                    return cli.run("status --follow --json").json();
                }),
                converges("LOST_CONTACT", "in mid-run", cli -> {
                    cli.beforePoll = () -> {
                        throw SdkClientException.create("Connection reset");
                    };
                    Result lost = apply(cli, GROUP);
                    cli.beforePoll = () -> {};
                    return lost;
                }),
                showsWhatIsLeft("STOPPED", ExecutionStatus.ABORTED),
                showsWhatIsLeft("CRASHED", ExecutionStatus.TIMED_OUT),
                new Case(
                        "EKSCTL_FILE",
                        "in the console",
                        cli -> cli.stack.await(cli.stack.start(Map.of("spec", EKSCTL))),
                        cli -> {},
                        "(?s)" + CONVERGED + ".*cluster: prod"));
    }

    /** Once its cause is removed. */
    private static Case converges(String code, String when, Function<CliHarness, Result> stage) {
        return new Case(code, when, stage, cli -> cli.simulator.clearFaults(), CONVERGED);
    }

    private static Case listsProd(String code, String when, Function<CliHarness, Result> stage) {
        return new Case(code, when, stage, cli -> apply(cli, GROUP), "prod +CONVERGED");
    }

    private static Case showsWhatIsLeft(String code, ExecutionStatus status) {
        return new Case(
                code,
                "while following",
                cli -> {
                    start(cli, GROUP, "");
                    cli.stack.workflow.all().get(0).stop();
                    return stepFunctions(status).result("arn", "prod").orElseThrow();
                },
                cli -> {},
                "Work remains: nodegroup/w");
    }

    private static Result apply(CliHarness cli, String spec, String... approvals) {
        String flags = Stream.of(approvals).map(" --approve "::concat).reduce("", String::concat);
        return cli.runOn(CliHarness.HEAD + spec, "apply --yes --json" + flags).json();
    }

    /** Returns once EKS has the first call. */
    private static void start(CliHarness cli, String spec, String flags) {
        cli.runOn(CliHarness.HEAD + spec, "apply --yes --no-wait" + flags);
        cli.stack.until(() -> cli.ports().load("prod").operations().stream().anyMatch(open -> !open.inDoubt()));
    }

    private static Result status(CliHarness cli) {
        return cli.run("status prod --json").json();
    }

    private static void sweep(CliHarness cli, int hours) {
        for (int hour = 0; hour < hours; hour++) {
            cli.stack.scheduler.runFor(Duration.ofHours(1));
            cli.stack.sweep();
        }
    }

    private static Result failedRoll(CliHarness cli) {
        apply(cli, GROUP);
        cli.simulator.blockRolls("prod", "w");
        return apply(cli, UPGRADED);
    }

    private static Result drifted(CliHarness cli, String spec, Runnable byHand) {
        apply(cli, spec);
        byHand.run();
        cli.stack.sweep();
        return status(cli);
    }

    private static Result gone(CliHarness cli, boolean madeAgain) {
        apply(cli, GROUP);
        if (madeAgain) {
            cli.simulator.recreateCluster("prod");
        } else {
            cli.run("pause prod");
            cli.simulator.removeCluster("prod");
        }
        return status(cli);
    }

    private static void resize(CliHarness cli, int max, int desired) {
        configure(
                cli,
                "w",
                group -> group.scalingConfig(sizes -> sizes.maxSize(max).desiredSize(desired)));
    }

    private static void relabel(CliHarness cli) {
        configure(cli, "w", group -> group.labels(labels -> labels.addOrUpdateLabels(Map.of("team", "b"))));
    }

    private static void configure(CliHarness cli, String name, Consumer<UpdateNodegroupConfigRequest.Builder> change) {
        cli.simulator
                .setup()
                .updateNodegroupConfig(
                        request -> change.accept(request.clusterName("prod").nodegroupName(name)));
        cli.stack.scheduler.runFor(Duration.ofMinutes(1));
    }

    private static void remake(CliHarness cli) {
        cli.simulator.setup().deleteNodegroup(group -> group.clusterName("prod").nodegroupName("w"));
        cli.stack.scheduler.runFor(Duration.ofMinutes(30));
        cli.seedGroup("w", group -> {});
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
