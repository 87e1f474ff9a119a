/** Notifications and metrics. It may use {@code run.report} and what that uses. */
package eksreconciler.run.notify;
