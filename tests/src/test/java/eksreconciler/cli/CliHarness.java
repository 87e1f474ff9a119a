package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Workflow;
import eksreconciler.cli.term.Host;
import eksreconciler.cli.term.Screen;
import eksreconciler.run.Ports;
import eksreconciler.run.result.Result;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Simulator;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.spec.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;

/** A person with eksr, in front of the in-process stack and a cluster named prod at 1.32. */
final class CliHarness implements Backend, Workflow {
    static final String ALICE = "arn:aws:iam::000000000000:user/alice";
    static final String HEAD = """
            cluster: prod
            nodegroupDefaults:
              nodeRole: arn:aws:iam::000000000000:role/nodes
              subnets: [subnet-0a1b2c3d, subnet-0e4f5a6b]
            """;

    record Output(int exitCode, String out, String err) {
        Result json() {
            return Json.read(out, Result.class);
        }
    }

    final Stack stack = new Stack(1);
    final Simulator simulator = stack.simulator;
    boolean deployed = true;
    boolean terminal;
    boolean errorsRedirected;
    boolean outputFull;
    BooleanSupplier ctrlC = () -> false;
    Runnable beforeStart = () -> {};
    Runnable beforePoll = () -> {};

    CliHarness() {
        simulator.seedCluster("prod", "1.32", AuthenticationMode.API_AND_CONFIG_MAP);
    }

    /** Makes a node group without the reconciler. */
    void seedGroup(String name, Consumer<CreateNodegroupRequest.Builder> settings) {
        simulator
                .setup()
                .createNodegroup(request -> settings.accept(request.clusterName("prod")
                        .nodegroupName(name)
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS)));
    }

    Output run(String command) {
        return run(command, "");
    }

    /** The command reads {@code file} from a real file, and the answers from standard input. */
    Output runOn(String file, String command, String... answers) {
        try {
            Path path = Files.writeString(Files.createTempFile("spec", ".yaml"), file);
            try {
                List<String> arguments = new ArrayList<>(List.of(command.split(" ")));
                arguments.addAll(List.of("-f", path.toString()));
                return run(arguments, String.join("\n", answers) + "\n");
            } finally {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Output run(String command, String stdin) {
        return run(List.of(command.split(" ")), stdin);
    }

    private Output run(List<String> arguments, String stdin) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Map<String, String> environment = Map.of("NO_COLOR", "1", "EKSR_DEBUG", "1");
        Host host = new Host(
                new ByteArrayInputStream(stdin.getBytes(StandardCharsets.UTF_8)),
                new Screen(disk(out), terminal, environment),
                new Screen(err, terminal && !errorsRedirected, environment),
                terminal,
                environment,
                stack.scheduler,
                duration -> {
                    stack.scheduler.runFor(duration);
                    return !ctrlC.getAsBoolean();
                });
        int exitCode = new Eksr(host, target -> this).run(arguments.toArray(String[]::new));
        return new Output(exitCode, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    private OutputStream disk(OutputStream written) {
        return new FilterOutputStream(written) {
            @Override
            public void write(int next) throws IOException {
                if (outputFull) {
                    throw new IOException("No space left on device");
                }
                super.write(next);
            }
        };
    }

    @Override
    public String region() {
        return "us-east-1";
    }

    @Override
    public boolean deployed() {
        return deployed;
    }

    @Override
    public Ports ports() {
        return stack.ports(ALICE);
    }

    @Override
    public EksClient eks() {
        return simulator.eks(ALICE);
    }

    @Override
    public Workflow workflow() {
        return this;
    }

    @Override
    public Optional<String> caller() {
        return Optional.of(ALICE);
    }

    @Override
    public Execution start(String name, String input) {
        beforeStart.run();
        stack.workflow.start(name, input);
        return new Execution(stack.workflow.arn(name), stack.scheduler.instant());
    }

    @Override
    public Optional<Result> result(String executionArn, String cluster) {
        beforePoll.run();
        return stack.workflow
                .find(executionArn.substring(executionArn.lastIndexOf(':') + 1))
                .filter(execution -> !execution.running())
                .map(execution -> execution.result().orElseThrow());
    }
}
