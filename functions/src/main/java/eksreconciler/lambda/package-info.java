/** The Lambda handlers, and the wiring that the CLI shares. It may use every other package. */
package eksreconciler.lambda;
