package eksreconciler.simulator.eks;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Disturbance;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.account.Reads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.iam.model.IamException;
import software.amazon.awssdk.services.ssm.model.SsmException;

/** What every call passes through: disturbances, tokens, the journal and listeners. */
public final class Gateway {
    /** The way in for one caller. */
    public interface Door {
        <Q extends SdkRequest, R extends SdkResponse> R call(String operation, Q request, Function<Q, R> handler);
    }

    private record Outcome(Call call, @Nullable Disturbance disturbance, Optional<Duration> hold) {}

    private final Cloud cloud;
    private final List<Consumer<Call>> listeners = new ArrayList<>();
    private final Set<String> deniedServices = new HashSet<>();
    private volatile Consumer<Duration> wait = Gateway::sleep;
    private long currentSecond;
    private int callsThisSecond;

    public Gateway(Cloud cloud) {
        this.cloud = cloud;
    }

    public void onMutation(Consumer<Call> listener) {
        listeners.add(listener);
    }

    public void onHeldReply(Consumer<Duration> newWait) {
        wait = newWait;
    }

    public void deny(String service, boolean denied) {
        if (!Set.of("ec2", "iam", "ssm").contains(service)) {
            throw new IllegalArgumentException("The service must be ec2, iam or ssm, not " + service);
        }
        if (denied) {
            deniedServices.add(service);
        } else {
            deniedServices.remove(service);
        }
    }

    public Door as(String caller) {
        return new Door() {
            @Override
            @SuppressWarnings("unchecked") // A replayed answer is to the same operation.
            public <Q extends SdkRequest, R extends SdkResponse> R call(
                    String operation, Q request, Function<Q, R> handler) {
                return (R) deliver(cloud.get(() -> receive(caller, operation, request, () -> handler.apply(request))));
            }
        };
    }

    public Door asSetup() {
        return new Door() {
            @Override
            public <Q extends SdkRequest, R extends SdkResponse> R call(
                    String operation, Q request, Function<Q, R> handler) {
                return cloud.asSetup(() -> {
                    cloud.caller = Arns.DEFAULT_CALLER;
                    return handler.apply(request);
                });
            }
        };
    }

    public Reads readsAs(String caller, String service) {
        return new Reads() {
            @Override
            public <R extends SdkResponse> R call(String operation, SdkRequest request, Supplier<R> answer) {
                return cloud.get(() -> {
                    try {
                        if (deniedServices.contains(service)) {
                            throw denial(caller, service, operation);
                        }
                        R response = answer.get();
                        cloud.journal()
                                .add(new Call(
                                        cloud.now(),
                                        caller,
                                        service,
                                        operation,
                                        request,
                                        response,
                                        null,
                                        false,
                                        false));
                        return response;
                    } catch (AwsServiceException e) {
                        cloud.journal()
                                .add(new Call(cloud.now(), caller, service, operation, request, null, e, false, false));
                        throw e;
                    }
                });
            }
        };
    }

    private Outcome receive(String caller, String operation, SdkRequest request, Supplier<SdkResponse> handler) {
        boolean mutation = !operation.startsWith("Describe") && !operation.startsWith("List");
        Disturbance disturbance = nextDisturbance(operation);
        AwsServiceException refusal = disturbance == null ? null : refusalFor(disturbance, caller, operation);
        SdkResponse response = null;
        boolean replay = false;
        if (refusal == null) {
            try {
                cloud.caller = caller;
                response = mutation ? Tokens.replay(cloud, operation, request) : null;
                replay = response != null;
                if (response == null) {
                    response = handler.get();
                }
            } catch (AwsServiceException e) {
                refusal = e;
            }
        }
        Call call = new Call(cloud.now(), caller, "eks", operation, request, response, refusal, mutation, replay);
        cloud.journal().add(call);
        if (mutation) {
            cloud.events().apiCall(call);
        }
        if (call.landed()) {
            Tokens.remember(cloud, call);
            listeners.forEach(listener -> listener.accept(call));
        }
        return new Outcome(call, disturbance, cloud.faults.heldReplies.take("", operation));
    }

    /** Runs outside the lock, so that a held reply holds nobody else. */
    private SdkResponse deliver(Outcome outcome) {
        outcome.hold().ifPresent(wait);
        if (outcome.disturbance() == Disturbance.LOST_REPLY) {
            throw SdkClientException.create(
                    "Unable to execute HTTP request: Connection reset", new IOException("Connection reset"));
        }
        if (outcome.disturbance() == Disturbance.SERVER_ERROR_AFTER_LANDING) {
            throw Refusals.serverError("Internal server error");
        }
        AwsServiceException refusal = outcome.call().refusal();
        if (refusal != null) {
            throw refusal;
        }
        return Objects.requireNonNull(outcome.call().response());
    }

    private @Nullable Disturbance nextDisturbance(String operation) {
        if (cloud.now().getEpochSecond() != currentSecond) {
            currentSecond = cloud.now().getEpochSecond();
            callsThisSecond = 0;
        }
        if (callsThisSecond++ >= cloud.faults.callsPerSecond) {
            return Disturbance.THROTTLED;
        }
        for (Map.Entry<Disturbance, Double> rate : cloud.faults.disturbanceRates.entrySet()) {
            if (cloud.random.nextDouble() < rate.getValue()) {
                return rate.getKey();
            }
        }
        return cloud.faults.disturbances.take("", operation).orElse(null);
    }

    private @Nullable AwsServiceException refusalFor(Disturbance disturbance, String caller, String operation) {
        return switch (disturbance) {
            case THROTTLED ->
                cloud.has(Quirk.THROTTLING_IS_UNMODELLED)
                        ? Refusals.unmodelled(429, "TooManyRequestsException", "Too Many Requests")
                        : Refusals.throttled();
            case SERVER_ERROR -> Refusals.serverError("Internal server error");
            case UNAVAILABLE -> Refusals.unavailable();
            case ACCESS_DENIED -> denial(caller, "eks", operation);
            case SERVER_ERROR_AFTER_LANDING, LOST_REPLY -> null;
        };
    }

    private static AwsServiceException denial(String caller, String service, String operation) {
        String action = service + ":" + operation;
        String message = "User: " + caller + " is not authorized to perform: " + action
                + " because no identity-based policy allows the " + action + " action";
        return switch (service) {
            case "ec2" ->
                Refusals.of(
                        Ec2Exception.builder(),
                        "Ec2",
                        403,
                        "UnauthorizedOperation",
                        "You are not authorized to perform this operation. " + message);
            case "iam" -> Refusals.of(IamException.builder(), "Iam", 403, "AccessDenied", message);
            case "ssm" -> Refusals.of(SsmException.builder(), "Ssm", 400, "AccessDeniedException", message);
            default -> Refusals.accessDenied(message);
        };
    }

    private static void sleep(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SdkClientException.create("Interrupted while waiting for the reply", e);
        }
    }
}
