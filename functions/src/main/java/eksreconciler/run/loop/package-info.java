/** One iteration of a run. It may use {@code run.observe}, {@code run.notify} and what they use. */
package eksreconciler.run.loop;
