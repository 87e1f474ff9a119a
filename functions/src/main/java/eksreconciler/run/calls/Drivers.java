package eksreconciler.run.calls;

import eksreconciler.plan.Call;
import eksreconciler.plan.Operation;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Target;
import eksreconciler.spec.Internal;

/** Picks the driver for a call. */
@Internal
public record Drivers(Target target) {
    public Eks.Answer send(Operation operation) {
        return of(operation.intent().call()).send(operation);
    }

    OperationDriver of(Call call) {
        return switch (call.service()) {
            case EKS -> new EksDriver(target);
        };
    }
}
