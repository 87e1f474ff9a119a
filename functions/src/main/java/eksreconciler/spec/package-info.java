/** The spec as values, and the small helpers that every layer needs. It uses no other package. */
package eksreconciler.spec;
