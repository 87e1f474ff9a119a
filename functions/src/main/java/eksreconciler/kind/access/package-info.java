/** Proposes the steps for access entries and pod identity associations. It may use {@code plan} and {@code spec}, and no other kind. */
package eksreconciler.kind.access;
