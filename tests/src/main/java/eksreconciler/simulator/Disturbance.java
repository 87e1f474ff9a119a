package eksreconciler.simulator;

/** What can go wrong with one call, whatever it asks for. */
public enum Disturbance {
    THROTTLED,
    SERVER_ERROR,
    UNAVAILABLE,
    ACCESS_DENIED,
    /** The call lands and the caller gets a 500. */
    SERVER_ERROR_AFTER_LANDING,
    /** The call lands and the caller gets an I/O failure. */
    LOST_REPLY
}
