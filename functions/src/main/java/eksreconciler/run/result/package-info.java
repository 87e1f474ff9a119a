/** The result JSON, which is part of the public contract. It may use {@code plan} and {@code spec}. */
package eksreconciler.run.result;
