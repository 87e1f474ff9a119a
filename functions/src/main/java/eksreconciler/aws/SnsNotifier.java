package eksreconciler.aws;

import eksreconciler.run.port.Notifier;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import software.amazon.awssdk.services.sns.SnsClient;

/** The {@link Notifier} port over SNS: text by mail, JSON by every other protocol. */
public final class SnsNotifier implements Notifier {
    /** An SNS that hangs must not use up a function's time. The message is kept and published later. */
    private static final Duration LONGEST_CALL = Duration.ofSeconds(10);

    private final Supplier<SnsClient> sns;
    private final String topicArn;

    public SnsNotifier(Supplier<SnsClient> sns, String topicArn) {
        this.sns = sns;
        this.topicArn = topicArn;
    }

    @Override
    public void tell(String subject, String text, String json) {
        String message = Json.write(Map.of("default", json, "email", text, "sms", subject));
        sns.get()
                .publish(request -> request.topicArn(topicArn)
                        .subject(subject)
                        .messageStructure("json")
                        .message(message)
                        .overrideConfiguration(call -> call.apiCallTimeout(LONGEST_CALL)));
    }
}
