/** Deprecated entry points to {@code run.calls}, kept for programs that were written against them. Nothing may use it. */
package eksreconciler.run.operation;
