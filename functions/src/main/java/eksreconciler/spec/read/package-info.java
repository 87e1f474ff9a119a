/** Reads YAML and JSON into a spec, with line numbers for every finding, and writes a spec back. It may use {@code spec} and {@code spec.rules}. */
package eksreconciler.spec.read;
