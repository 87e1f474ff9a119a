/** The interfaces through which the engine reaches AWS. The package {@code aws} implements them. It may use {@code plan} and {@code spec}. */
package eksreconciler.run.port;
