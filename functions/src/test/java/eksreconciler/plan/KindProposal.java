package eksreconciler.plan;

import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.List;

/** What one kind proposes before the planner gives its verdicts, with what the steps' preflights find. */
public record KindProposal(List<Step> steps, List<Finding> findings) {
    public static KindProposal of(Kind kind, World world) {
        Proposals out = new Proposals(world);
        kind.propose(world, out);
        List<Step> steps = out.steps().values().stream().flatMap(List::stream).toList();
        List<Finding> findings = new ArrayList<>(out.findings());
        steps.forEach(step -> step.preflight().accept(findings::add));
        return new KindProposal(steps, findings);
    }
}
