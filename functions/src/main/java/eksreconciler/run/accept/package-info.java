/** Previews a person's request, and stores it if nothing is wrong. It may use {@code run.observe}, {@code run.report} and what they use. */
package eksreconciler.run.accept;
