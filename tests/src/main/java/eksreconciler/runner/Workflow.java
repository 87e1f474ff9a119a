package eksreconciler.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.run.port.Executions;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Step Functions' side of the stack: executions by name, and the events that their ends raise. */
public final class Workflow implements Executions {
    private static final String MACHINE =
            "arn:aws:states:" + Arns.REGION + ":" + Arns.ACCOUNT + ":stateMachine:eks-reconciler";

    private final Scheduler scheduler;
    private final Supplier<Functions> functions;
    private final Consumer<String> events;
    private final Map<String, Execution> executions = new LinkedHashMap<>();

    Workflow(Scheduler scheduler, Supplier<Functions> functions, Consumer<String> events) {
        this.scheduler = scheduler;
        this.functions = functions;
        this.events = events;
    }

    @Override
    public Status status(String name) {
        return find(name)
                .map(execution -> switch (execution.status()) {
                    case RUNNING -> Status.RUNNING;
                    case SUCCEEDED -> Status.SUCCEEDED;
                    case FAILED -> Status.BROKEN;
                    case ABORTED -> Status.ABORTED;
                })
                .orElse(Status.UNKNOWN);
    }

    @Override
    public void start(String name, String input) {
        if (!name.matches("[A-Za-z0-9_-]{1,80}")) {
            throw new AssertionError("Step Functions refuses the execution name " + name);
        }
        executions.computeIfAbsent(name, any -> new Execution(name, input, scheduler, functions.get(), this::ended));
    }

    @Override
    public String arn(String name) {
        return MACHINE.replace(":stateMachine:", ":execution:") + ":" + name;
    }

    public Optional<Execution> find(String name) {
        return Optional.ofNullable(executions.get(name));
    }

    /** In the order of their starts. */
    public List<Execution> all() {
        return List.copyOf(executions.values());
    }

    /** The execution that has this one's work now, after any hand-overs. */
    public Execution latest(Execution first) {
        return Optional.of(first)
                .filter(execution -> !execution.running())
                .flatMap(Execution::result)
                .map(Result::continuedIn)
                .flatMap(arn -> find(arn.substring(arn.lastIndexOf(':') + 1)))
                .map(this::latest)
                .orElse(first);
    }

    private void ended(Execution execution) {
        if (execution.status() != Execution.Status.SUCCEEDED) {
            ObjectNode event = Json.MAPPER
                    .createObjectNode()
                    .put("source", "aws.states")
                    .put("detail-type", "Step Functions Execution Status Change");
            event.putObject("detail")
                    .put("stateMachineArn", MACHINE)
                    .put("name", execution.name())
                    .put("status", execution.status().name())
                    .put("input", execution.input())
                    .put("error", execution.error().isEmpty() ? null : execution.error());
            events.accept(event.toString());
        }
    }
}
