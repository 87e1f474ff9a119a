package eksreconciler.plan;

/** How dangerous a change is, which decides whether it may be made to repair drift. */
public enum Risk {
    /** May be made to repair drift. */
    NONE,
    /** Changes access, can lead to fewer nodes, or cannot be undone, so a person must have asked for it. */
    GUARDED,
    /** Replaces or removes nodes, evicts pods, removes software, or upgrades the control plane. It needs a request too, and waits for the roll window. */
    DISRUPTIVE
}
