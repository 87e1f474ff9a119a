/** Reads a cluster and plans against it, from a full read or from the cache. It may use {@code run.calls}, {@code run.lease} and what they use. */
package eksreconciler.run.observe;
