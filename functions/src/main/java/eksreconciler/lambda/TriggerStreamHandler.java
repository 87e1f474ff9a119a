package eksreconciler.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.amazonaws.services.lambda.runtime.events.SQSEvent;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The {@link TriggerHandler} on raw bytes, as Lambda's own mapper would add 750 classes to a cold start. */
public final class TriggerStreamHandler implements RequestStreamHandler {
    private final TriggerHandler handler;

    public TriggerStreamHandler() {
        this(new TriggerHandler());
    }

    public TriggerStreamHandler(TriggerHandler handler) {
        this.handler = handler;
    }

    @Override
    public void handleRequest(InputStream in, OutputStream out, @Nullable Context context) throws IOException {
        SQSEvent event = new SQSEvent();
        event.setRecords(Json.MAPPER
                .readTree(in)
                .path("Records")
                .valueStream()
                .map(TriggerStreamHandler::message)
                .toList());
        Json.MAPPER.writeValue(out, handler.handleRequest(event, context));
    }

    private static SQSEvent.SQSMessage message(JsonNode record) {
        SQSEvent.SQSMessage message = new SQSEvent.SQSMessage();
        message.setMessageId(record.path("messageId").asText());
        message.setBody(record.path("body").asText());
        return message;
    }
}
