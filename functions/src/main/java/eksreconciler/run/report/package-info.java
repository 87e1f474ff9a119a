/** Builds results and decides outcomes. It may use {@code run.result}, {@code run.lease} and what they use. */
package eksreconciler.run.report;
