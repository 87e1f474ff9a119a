package eksreconciler.permissions;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.cli.Eksr;
import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Internals;
import eksreconciler.cli.backend.Workflow;
import eksreconciler.cli.term.Host;
import eksreconciler.cli.term.Screen;
import eksreconciler.run.Ports;
import eksreconciler.run.port.Executions;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Queue;
import eksreconciler.run.port.Table;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.cloudformation.CloudFormationClient;
import software.amazon.awssdk.services.cloudformation.model.DescribeStacksResponse;
import software.amazon.awssdk.services.cloudformation.model.Output;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.StartExecutionResponse;

/** Runs each eksr command that talks to AWS against the in-process stack, and notes what it asks of IAM. */
final class CliPermissions implements Backend {
    private static final Template TEMPLATE = Template.allowing(List.of("*"), List.of("*"));
    private static final Set<String> READING = Set.of("plan", "status", "history", "export");
    private static final String SPEC = """
            cluster: prod
            nodegroups: [{name: workers, nodeRole: "arn:aws:iam::000000000000:role/nodes", subnets: [subnet-0a1b2c3d], releaseVersion: latest}]
            addons: [{name: coredns}]
            """;

    private final Stack stack = new Stack(1);
    private final Set<Access> asked = new HashSet<>();
    private final Adapters adapters = new Adapters(
            TEMPLATE.environment("TriggerFunction"), request -> asked.addAll(RequiredPermissions.of(request)));
    private final Map<String, Set<Access>> byPolicy = new TreeMap<>();
    private Map<String, String> variables = Map.of();

    /** By the policy that must allow it. A command that only reads has the plan policy alone, and the others both. */
    static Map<String, Set<Access>> needsOfEveryCommand() {
        CliPermissions person = new CliPermissions();
        person.stack.simulator.seedCluster("prod", "1.32", AuthenticationMode.API_AND_CONFIG_MAP);
        person.stack.simulator.failNodegroupCreates("prod", "workers", "NodeCreationFailure", 1);
        person.run(2, "plan -f -");
        person.run(1, "apply --yes -f -");
        person.run(0, "reconcile prod --yes");
        Stream.of(
                        "status",
                        "status prod --follow",
                        "history prod",
                        "export prod",
                        "pause prod",
                        "resume prod",
                        "forget prod --yes")
                .forEach(command -> person.run(0, command));
        return person.byPolicy;
    }

    private void run(int exitCode, String command) {
        asked.clear();
        stack.simulator.clearJournal();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Screen screen = new Screen(out, false, Map.of());
        Host host = new Host(
                new ByteArrayInputStream(SPEC.getBytes(StandardCharsets.UTF_8)),
                screen,
                screen,
                false,
                Map.of("EKSR_DEBUG", "1"),
                stack.scheduler,
                time -> {
                    stack.scheduler.runFor(time);
                    return true;
                });

        int actual = new Eksr(host, target -> connect()).run(command.split(" "));

        assertThat(actual)
                .as("%s: %s", command, out.toString(StandardCharsets.UTF_8))
                .isEqualTo(exitCode);
        stack.simulator.journal().stream()
                .filter(call -> call.caller().equals(Arns.DEFAULT_CALLER))
                .forEach(call -> asked.addAll(RequiredPermissions.of(call.request())));
        for (Access access : asked) {
            boolean planning = READING.contains(command.split(" ")[0])
                    || Audit.denied(TEMPLATE, output("PlanPolicyArn"), List.of(access))
                            .isEmpty();
            byPolicy.computeIfAbsent(output(planning ? "PlanPolicyArn" : "ApplyPolicyArn"), any -> new HashSet<>())
                    .add(access);
        }
    }

    private Backend connect() {
        List<Output> outputs = Template.SOURCE
                .get("Outputs")
                .propertyStream()
                .map(each -> Output.builder()
                        .outputKey(each.getKey())
                        .outputValue(output(each.getKey()))
                        .build())
                .toList();
        variables = Internals.stackVariables(adapters.client(
                CloudFormationClient.class,
                Map.of(
                        DescribeStacksResponse.class,
                        request -> DescribeStacksResponse.builder()
                                .stacks(List.of(software.amazon.awssdk.services.cloudformation.model.Stack.builder()
                                        .stackName(Template.STACK)
                                        .outputs(outputs)
                                        .build()))
                                .build())));
        return this;
    }

    @Override
    public String region() {
        return Arns.REGION;
    }

    @Override
    public boolean deployed() {
        return !variables.isEmpty();
    }

    @Override
    public Ports ports() {
        Ports real = stack.ports(Arns.DEFAULT_CALLER);
        return new Ports(
                real.planner(),
                real.settings(),
                real.eks(),
                real.catalogs(),
                noted(Table.class, real.table()),
                noted(Executions.class, real.executions()),
                noted(Notifier.class, real.notifier()),
                noted(Queue.class, real.queue()),
                real.telemetry(),
                real.clock(),
                real.tokens(),
                real.readers());
    }

    @Override
    public EksClient eks() {
        return stack.simulator.eks();
    }

    @Override
    public Workflow workflow() {
        return Internals.workflow(
                adapters.client(
                        SfnClient.class,
                        Map.of(
                                StartExecutionResponse.class,
                                this::start,
                                DescribeExecutionResponse.class,
                                this::describe)),
                variables.get("STATE_MACHINE_ARN"));
    }

    /** GetCallerIdentity needs no permission. */
    @Override
    public Optional<String> caller() {
        return Optional.of(Arns.DEFAULT_CALLER);
    }

    private Object start(SdkRequest request) {
        stack.workflow.start(text(request, "name"), text(request, "input"));
        return StartExecutionResponse.builder()
                .executionArn(stack.workflow.arn(text(request, "name")))
                .startDate(stack.scheduler.instant())
                .build();
    }

    private Object describe(SdkRequest request) {
        String arn = text(request, "executionArn");
        Execution execution =
                stack.workflow.find(arn.substring(arn.lastIndexOf(':') + 1)).orElseThrow();
        return DescribeExecutionResponse.builder()
                .executionArn(arn)
                .status(execution.status().name())
                .output(execution.result().map(Json::write).orElse(null))
                .build();
    }

    private <P> P noted(Class<P> port, P real) {
        return port.cast(
                Proxy.newProxyInstance(port.getClassLoader(), new Class<?>[] {port}, (proxy, method, arguments) -> {
                    adapters.repeat(port, method.getName(), Arrays.asList(arguments));
                    return method.invoke(real, arguments);
                }));
    }

    private static String text(SdkRequest request, String field) {
        return request.getValueForField(field, String.class).orElseThrow();
    }

    private static String output(String name) {
        return TEMPLATE.resolve(Template.SOURCE.get("Outputs").required(name).get("Value"))
                .asText();
    }
}
