package eksreconciler.run.port;

/** Tells people. */
public interface Notifier {
    /** The subject is one short line. People get the text, and programs the JSON. */
    void tell(String subject, String text, String json);
}
