package eksreconciler.run.calls;

import eksreconciler.plan.Call;
import eksreconciler.plan.Landed;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Live;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Target;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The driver for EKS's own calls. */
record EksDriver(Target target) implements OperationDriver {
    @Override
    public Set<String> existingBefore(Step step, World world) {
        Call call = Call.of(step.request());
        ResourceRecord record = world.record(step.target());
        Set<String> known =
                new TreeSet<>(call.startsUpdate() ? target.eks().updateIds(target.name(), step.target()) : Set.of());
        Optional.ofNullable(record.landed()).map(Landed::reference).ifPresent(known::add);
        Optional.ofNullable(record.arn()).filter(arn -> call.creates()).ifPresent(known::add);
        world.live()
                .find(step.target())
                .map(Live::status)
                .filter(Live.DELETE_FAILED::equals)
                .ifPresent(known::add);
        return known;
    }

    @Override
    public Eks.Answer send(Operation operation) {
        return target.eks().send(operation.intent(), operation.token());
    }

    @Override
    public PollResult poll(ResourceId id, Operation open, Instant now, Map<ResourceId, Optional<Live>> readings) {
        return new EksPoll(target, id, open, now, readings).result();
    }
}
