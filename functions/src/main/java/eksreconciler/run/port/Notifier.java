package eksreconciler.run.port;

/** Publishes notifications. */
public interface Notifier {
    /** The subject is one short line. People get the text, and programs the JSON. */
    void tell(String subject, String text, String json);
}
