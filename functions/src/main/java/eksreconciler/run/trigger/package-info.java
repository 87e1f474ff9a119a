/** Turns the messages on the queue into drift checks and executions. It may use {@code run} and the packages below it. */
package eksreconciler.run.trigger;
