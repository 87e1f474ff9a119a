package eksreconciler.permissions;

import eksreconciler.aws.DynamoTable;
import eksreconciler.aws.SnsNotifier;
import eksreconciler.aws.SqsQueue;
import eksreconciler.aws.StepFunctions;
import eksreconciler.plan.live.Catalog;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Executions;
import eksreconciler.run.port.Notifier;
import eksreconciler.run.port.Queue;
import eksreconciler.run.port.Table;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.utils.builder.SdkBuilder;

/** The real adapters for the ports that the in-process stack keeps in memory, over clients that only note each request. */
final class Adapters {
    private final Map<Class<?>, Object> byPort;
    private final Consumer<SdkRequest> listener;

    Adapters(Map<String, String> environment, Consumer<SdkRequest> listener) {
        this.listener = listener;
        byPort = Map.of(
                Table.class, new DynamoTable(() -> client(DynamoDbClient.class), environment.get("TABLE_NAME")),
                Executions.class,
                        new StepFunctions(() -> client(SfnClient.class), environment.get("STATE_MACHINE_ARN")),
                Notifier.class, new SnsNotifier(() -> client(SnsClient.class), environment.get("TOPIC_ARN")),
                Queue.class,
                        new SqsQueue(
                                () -> client(SqsClient.class),
                                environment.get("QUEUE_URL"),
                                environment.get("DEAD_LETTER_URL")));
    }

    /** Makes the same call, unless it is one that the simulator serves. */
    void repeat(Class<?> port, String name, List<Object> arguments) {
        if (port == Eks.class || port == Catalog.class) {
            return;
        }
        try {
            Stream.of(port.getMethods())
                    .filter(method -> method.getName().equals(name) && method.getParameterCount() == arguments.size())
                    .findFirst()
                    .orElseThrow()
                    .invoke(byPort.get(port), arguments.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The real adapter cannot make the call " + name, e);
        }
    }

    private <C> C client(Class<C> type) {
        return client(
                type,
                Map.of(
                        DescribeExecutionResponse.class,
                        request -> DescribeExecutionResponse.builder()
                                .status("RUNNING")
                                .build()));
    }

    /** Gives an empty response, unless {@code answers} has one of that type. */
    <C> C client(Class<C> type, Map<Class<?>, Function<SdkRequest, Object>> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().endsWith("Paginator") || !(arguments[0] instanceof SdkRequest request)) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    listener.accept(request);
                    return answers.containsKey(method.getReturnType())
                            ? answers.get(method.getReturnType()).apply(request)
                            : ((SdkBuilder<?, ?>) method.getReturnType()
                                            .getMethod("builder")
                                            .invoke(null))
                                    .build();
                }));
    }
}
