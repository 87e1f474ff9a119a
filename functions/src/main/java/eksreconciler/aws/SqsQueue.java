package eksreconciler.aws;

import eksreconciler.run.port.Queue;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** The {@link Queue} port over SQS. */
public final class SqsQueue implements Queue {
    private static final int BATCH = 10;

    private final Supplier<SqsClient> sqs;
    private final String url;
    private final String deadLetterUrl;

    public SqsQueue(Supplier<SqsClient> sqs, String url, String deadLetterUrl) {
        this.sqs = sqs;
        this.url = url;
        this.deadLetterUrl = deadLetterUrl;
    }

    @Override
    public void send(List<Message> messages) {
        for (int first = 0; first < messages.size(); first += BATCH) {
            List<SendMessageBatchRequestEntry> entries = IntStream.range(
                            first, Math.min(first + BATCH, messages.size()))
                    .mapToObj(i -> SendMessageBatchRequestEntry.builder()
                            .id(Integer.toString(i))
                            .messageBody(messages.get(i).body())
                            .delaySeconds((int) messages.get(i).delay().toSeconds())
                            .build())
                    .toList();
            List<BatchResultErrorEntry> failed = sqs.get()
                    .sendMessageBatch(request -> request.queueUrl(url).entries(entries))
                    .failed();
            if (!failed.isEmpty()) {
                throw new IllegalStateException(
                        "SQS did not take a message: " + failed.get(0).message());
            }
        }
    }

    @Override
    public void deadLetter(String body, String reason) {
        MessageAttributeValue why = MessageAttributeValue.builder()
                .dataType("String")
                .stringValue(reason)
                .build();
        sqs.get()
                .sendMessage(request ->
                        request.queueUrl(deadLetterUrl).messageBody(body).messageAttributes(Map.of("reason", why)));
    }
}
