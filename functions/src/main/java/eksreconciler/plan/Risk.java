package eksreconciler.plan;

/** What it takes to make a change. */
public enum Risk {
    /** May be made to repair drift. */
    NONE,
    /** Changes access, can lead to fewer nodes, or cannot be undone, so a person must have asked for it. */
    GUARDED,
    /**
     * Replaces or removes nodes, evicts pods, removes software, or upgrades the control plane. It takes a request too, and
     * keeps to the roll window.
     */
    DISRUPTIVE
}
