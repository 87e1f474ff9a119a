package eksreconciler.simulator.account;

import java.util.function.Supplier;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;

/** Passes a read of another service through the simulator's lock, permissions and journal. */
public interface Reads {
    <R extends SdkResponse> R call(String operation, SdkRequest request, Supplier<R> answer);
}
