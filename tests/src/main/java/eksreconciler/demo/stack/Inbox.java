package eksreconciler.demo.stack;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** Reads a queue, and remembers what it read, so that several readers can each look for their own messages. */
public final class Inbox {
    private final Aws aws;
    private final String queueUrl;
    private final List<String> received = new ArrayList<>();

    public Inbox(Aws aws, String queueUrl) {
        this.aws = aws;
        this.queueUrl = queueUrl;
    }

    static Inbox subscribedTo(Aws aws, String topicArn) {
        String url = aws.sqs().createQueue(queue -> queue.queueName("inbox")).queueUrl();
        String arn = aws.sqs()
                .getQueueAttributes(queue -> queue.queueUrl(url).attributeNames(QueueAttributeName.QUEUE_ARN))
                .attributes()
                .get(QueueAttributeName.QUEUE_ARN);
        aws.sns()
                .subscribe(subscription -> subscription
                        .topicArn(topicArn)
                        .protocol("sqs")
                        .endpoint(arn)
                        .attributes(Map.of("RawMessageDelivery", "true")));
        return new Inbox(aws, url);
    }

    public synchronized List<String> received() {
        List<Message> batch;
        do {
            batch = aws.sqs()
                    .receiveMessage(request ->
                            request.queueUrl(queueUrl).maxNumberOfMessages(10).visibilityTimeout(3600))
                    .messages();
            batch.forEach(message -> received.add(message.body()));
        } while (!batch.isEmpty());
        return List.copyOf(received);
    }
}
