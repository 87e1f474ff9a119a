package eksreconciler.run.port;

import java.time.Duration;
import java.util.List;

/** The queue that feeds the Trigger function. */
public interface Queue {
    record Message(String body, Duration delay) {}

    void send(List<Message> messages);

    /** Keeps a message that cannot be understood where a person will find it. */
    void deadLetter(String body, String reason);
}
