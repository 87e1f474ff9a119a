/** The checks on a spec that need no call to AWS. It may use {@code spec}. */
package eksreconciler.spec.rules;
