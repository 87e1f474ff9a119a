/** Proposes the steps for add-ons. It may use {@code plan} and {@code spec}, and no other kind. */
package eksreconciler.kind.addon;
