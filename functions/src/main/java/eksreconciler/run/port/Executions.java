package eksreconciler.run.port;

/** The workflow's executions, by name. */
public interface Executions {
    enum Status {
        RUNNING,
        ABORTED,
        /** Failed or timed out. */
        BROKEN,
        SUCCEEDED,
        /** Never started, or too new to show. */
        UNKNOWN
    }

    Status status(String name);

    /** Does nothing if the name is taken. */
    void start(String name, String input);

    String arn(String name);
}
