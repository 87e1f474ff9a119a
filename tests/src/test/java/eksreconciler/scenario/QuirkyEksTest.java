package eksreconciler.scenario;

import eksreconciler.simulator.Quirk;
import java.util.EnumSet;
import org.junit.jupiter.api.Nested;

/** The node group and add-on scenarios again, with EKS on the other side of every point that its documentation leaves open. */
class QuirkyEksTest {
    @Nested
    class NodegroupSettings extends NodegroupSettingsTest {
        NodegroupSettings() {
            eks.setQuirks(EnumSet.allOf(Quirk.class));
        }
    }

    @Nested
    class NodegroupSizes extends NodegroupSizesTest {
        NodegroupSizes() {
            eks.setQuirks(EnumSet.allOf(Quirk.class));
        }
    }

    @Nested
    class NodegroupRolls extends NodegroupRollsTest {
        NodegroupRolls() {
            eks.setQuirks(EnumSet.allOf(Quirk.class));
        }
    }

    @Nested
    class NodegroupFailures extends NodegroupFailuresTest {
        NodegroupFailures() {
            eks.setQuirks(EnumSet.allOf(Quirk.class));
        }
    }

    @Nested
    class AddonVersions extends AddonVersionsTest {
        AddonVersions() {
            eks.setQuirks(EnumSet.allOf(Quirk.class));
        }
    }

    @Nested
    class AddonSettings extends AddonSettingsTest {
        AddonSettings() {
            eks.setQuirks(EnumSet.allOf(Quirk.class));
        }
    }

    @Nested
    class AddonFailures extends AddonFailuresTest {
        AddonFailures() {
            eks.setQuirks(EnumSet.allOf(Quirk.class));
        }
    }
}
