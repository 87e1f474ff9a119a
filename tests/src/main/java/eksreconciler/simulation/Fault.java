package eksreconciler.simulation;

import eksreconciler.run.port.Eks;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;

/** What can happen to one call that a function makes. */
public enum Fault {
    KILLED_BEFORE,
    KILLED_AFTER,
    /** The call fails and has no effect. */
    LOST_REQUEST,
    /** The call has its effect, and fails all the same. */
    LOST_REPLY,
    /** The SDK sends it again after it has landed. EKS writes are never resent. */
    RESENT,
    /** A second invocation with the same payload runs from start to end before the call. */
    TWIN_BEFORE,
    TWIN_AFTER,
    /** The function dies, and the call lands later. */
    ZOMBIE;

    public boolean suits(Functions.Site site) {
        return switch (this) {
            case RESENT -> site.writes() && site.port() != Eks.class;
            case ZOMBIE -> site.writes();
            default -> true;
        };
    }

    /** {@code late} is how long a zombie's call takes. */
    public @Nullable Object strike(Stack stack, Functions.Site site, Supplier<@Nullable Object> call, Duration late) {
        Runnable twin = () -> stack.functions.invoke(site.function(), site.payload());
        return switch (this) {
            case KILLED_BEFORE -> throw new Functions.Killed();
            case KILLED_AFTER -> {
                unheard(call);
                throw new Functions.Killed();
            }
            case LOST_REQUEST -> lost(site);
            case LOST_REPLY -> {
                unheard(call);
                yield lost(site);
            }
            case RESENT -> {
                unheard(call);
                yield call.get();
            }
            case TWIN_BEFORE -> {
                twin.run();
                yield call.get();
            }
            case TWIN_AFTER -> {
                Object answer = call.get();
                twin.run();
                yield answer;
            }
            case ZOMBIE -> {
                stack.scheduler.after(late, () -> unheard(call));
                throw new Functions.Killed();
            }
        };
    }

    private static Object lost(Functions.Site site) {
        if (site.port() == Eks.class && site.writes()) {
            return new Eks.Unknown(false, "Connection reset");
        }
        throw SdkClientException.create("Connection reset");
    }

    private static void unheard(Supplier<@Nullable Object> call) {
        try {
            Object unused = call.get();
        } catch (RuntimeException e) {
            // Nobody is left to hear how it ended.
        }
    }
}
