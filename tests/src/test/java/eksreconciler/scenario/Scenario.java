package eksreconciler.scenario;

import eksreconciler.permissions.Audit;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Invocation;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Simulator;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Nodegroup;

/** A scenario that runs against the in-process stack. The cluster "prod" exists, on 1.32. A test method must build all else that it needs, since other suites run these methods again under faults. */
public abstract class Scenario extends ScenarioAssertions {
    protected static final String CLUSTER = "prod";
    protected static final String HEAD = """
            cluster: prod
            nodegroupDefaults:
              nodeRole: arn:aws:iam::000000000000:role/nodes
              subnets: [subnet-0a1b2c3d, subnet-0e4f5a6b]
            """;

    /** Mutation testing runs each scenario many thousand times, so it goes without the SDK's HTTP layer and the audit. */
    static final boolean HURRIED = Boolean.getBoolean("scenario.hurried");

    public final Stack stack = new Stack(1);

    /** Those in which the scenario stages a race of its own. A fault there would make it another scenario. */
    public final List<Invocation> staged = new ArrayList<>();

    protected final Simulator eks = stack.simulator;

    protected final Audit audit = new Audit(stack);

    protected Scenario() {
        stack.overTheWire(!HURRIED);
        eks.seedCluster(CLUSTER, "1.32", AuthenticationMode.API_AND_CONFIG_MAP);
    }

    @AfterEach
    void theTemplateAllowsEveryCallThatWasMade() {
        if (!HURRIED) {
            assertThat(audit.denied())
                    .as("calls that template.yaml does not allow")
                    .isEmpty();
        }
    }

    /** Starts again from an empty cluster. */
    protected void givenCluster(String version, AuthenticationMode mode) {
        eks.removeCluster(CLUSTER);
        eks.seedCluster(CLUSTER, version, mode);
    }

    /** Here and below, {@code spec} is what follows {@link #HEAD}. */
    protected Execution start(String spec, String... approve) {
        return stack.start(Map.of("spec", HEAD + spec, "approve", List.of(approve)));
    }

    protected Result apply(String spec, String... approve) {
        return stack.await(start(spec, approve));
    }

    protected Result plan(String spec, String... approve) {
        return stack.await(stack.start(Map.of("spec", HEAD + spec, "approve", List.of(approve), "dryRun", true)));
    }

    protected Result reconcile(String... approve) {
        return stack.await(stack.start(Map.of("cluster", CLUSTER, "approve", List.of(approve))));
    }

    protected Result act(String action) {
        return stack.await(stack.start(Map.of("cluster", CLUSTER, "action", action)));
    }

    protected Result status() {
        return act("status");
    }

    /**
     * Applies a spec that should simply work: EKS refuses nothing, the steps taken are the steps previewed, and a second
     * run writes nothing.
     */
    protected Result converge(String spec, String... approve) {
        int before = mutations().size();
        Result preview = plan(spec, approve);
        assertThat(preview.outcome()).as(preview.text()).isEqualTo(Outcome.PLANNED);
        assertThat(mutations()).as("writes of a dry run").hasSize(before);

        Result result = apply(spec, approve);
        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.CONVERGED);
        List<Call> made = mutations().subList(before, mutations().size());
        assertThat(made)
                .allSatisfy(
                        call -> assertThat(call.refusal()).as(call.operation()).isNull());
        if (!preview.truncated() && !result.truncated()) {
            assertThat(byResource(result)).as("steps taken").isEqualTo(byResource(preview));
            assertThat(made.stream().filter(Call::landed)).as("writes").hasSameSizeAs(preview.steps());
        }

        assertThat(apply(spec).outcome()).as("a second run").isEqualTo(Outcome.CONVERGED);
        assertThat(mutations()).as("writes of a second run").hasSize(before + made.size());
        return result;
    }

    /** Applies a spec that must be rejected with nothing written, to EKS or to the table. */
    protected Result reject(String spec, String... approve) {
        int writes = mutations().size();
        long commits = stack.table.commits();
        Result result = apply(spec, approve);
        assertThat(result.outcome()).as(result.text()).isEqualTo(Outcome.REJECTED);
        assertThat(mutations()).hasSize(writes);
        assertThat(stack.table.commits()).isEqualTo(commits);
        return result;
    }

    /** Every write that we sent, accepted or not. */
    protected List<Call> mutations() {
        return eks.journal().stream()
                .filter(call -> call.mutation() && call.caller().equals(Functions.Name.APPLY.caller()))
                .toList();
    }

    /** The requests of one type with which we changed EKS. */
    protected <R> List<R> landed(Class<R> request) {
        return mutations().stream()
                .filter(Call::landed)
                .map(Call::request)
                .filter(request::isInstance)
                .map(request::cast)
                .toList();
    }

    protected Nodegroup group(String name) {
        return eks.truth()
                .nodegroup(CLUSTER, name)
                .orElseThrow(() -> new AssertionError("EKS has no node group " + name));
    }

    protected Addon addon(String name) {
        return eks.truth().addon(CLUSTER, name).orElseThrow(() -> new AssertionError("EKS has no add-on " + name));
    }

    protected void pass(Duration time) {
        stack.scheduler.runFor(time);
    }

    protected static Finding finding(Result result, String code) {
        return result.findings().stream()
                .filter(finding -> finding.code().equals(code))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + code + " among " + result.findings()));
    }

    protected static List<String> errors(Result result) {
        return result.findings().stream()
                .filter(Finding::blocks)
                .map(finding -> finding.code() + " " + finding.resource())
                .toList();
    }

    /** Such as "roll nodegroup/workers". */
    protected static List<String> steps(Result result) {
        return result.steps().stream()
                .map(step -> step.action() + " " + step.resource())
                .toList();
    }

    protected static ResourceView resource(Result result, String id) {
        return result.resources().stream()
                .filter(view -> view.resource().toString().equals(id))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + id + " among " + result.resources()));
    }

    private static Map<ResourceId, List<String>> byResource(Result result) {
        return result.steps().stream()
                .collect(Collectors.groupingBy(
                        StepView::resource,
                        TreeMap::new,
                        Collectors.mapping(
                                step -> step.action() + " "
                                        + step.changes().stream()
                                                .map(change -> change.field() + "=" + change.to())
                                                .toList(),
                                Collectors.toList())));
    }
}
