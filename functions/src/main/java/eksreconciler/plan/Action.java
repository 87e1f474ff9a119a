package eksreconciler.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a step does, in the words that plans and the history use. */
public enum Action {
    ADOPT,
    CREATE,
    /** Creates a node group's successor. */
    REPLACE,
    /** Deletes something of ours whose creation failed. */
    CLEAN_UP,
    /** Updates an add-on whose creation failed. */
    REPAIR,
    TAG,
    CONFIGURE,
    ROLL,
    UPDATE,
    ASSOCIATE,
    DISASSOCIATE,
    AUTHENTICATE,
    UPGRADE,
    RETIRE,
    DELETE,
    RELEASE,
    /** Has EKS refresh its upgrade insights. It is part of the upgrade that follows it. */
    REFRESH;

    /** The action under which this one's failures are counted. A create, its clean-up and its repair share one count. */
    public Action lineage() {
        if (this == REFRESH) {
            return UPGRADE;
        }
        return this == REPLACE || this == CLEAN_UP || this == REPAIR ? CREATE : this;
    }

    /** Whether it brings a resource into being. */
    boolean creates() {
        return this == CREATE || this == REPLACE || this == REPAIR;
    }

    /** Whether it is about some fields of a resource, and not about the resource as a whole. */
    boolean changesFields() {
        return lineage() != CREATE && this != ADOPT && this != RELEASE && !removes();
    }

    public boolean removes() {
        return this == RETIRE || this == DELETE;
    }

    /** Whether its safety depends on other resources, so that it may start only after a fresh read of the whole cluster. */
    public boolean needsFullRead() {
        return removes() || this == DISASSOCIATE || this == AUTHENTICATE || lineage() == UPGRADE;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
