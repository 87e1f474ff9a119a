/** The life of an operation: stored, sent, polled, and recorded as done or failed. It may use {@code run.state} and {@code run.port}. */
package eksreconciler.run.calls;
