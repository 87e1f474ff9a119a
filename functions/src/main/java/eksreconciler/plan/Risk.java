package eksreconciler.plan;

/** What it takes to make a change. */
public enum Risk {
    /** May be made to repair drift. */
    NONE,
    /** Grants access or cannot be undone, so a person must have asked for it. */
    GUARDED,
    /** Can disturb workloads, so it also keeps to the roll window. */
    DISRUPTIVE
}
