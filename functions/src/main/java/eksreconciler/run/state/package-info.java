/** The table's items, and the transactions that change them. It may use {@code run.port} and {@code run.result}. */
package eksreconciler.run.state;
