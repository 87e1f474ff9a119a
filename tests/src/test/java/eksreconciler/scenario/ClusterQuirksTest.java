package eksreconciler.scenario;

import eksreconciler.simulator.Quirk;
import java.util.EnumSet;
import org.junit.jupiter.api.Nested;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;

/** The same scenarios, where EKS takes the other side on every point that its documentation leaves open. */
class ClusterQuirksTest {
    private static void withEveryQuirk(ClusterScenario scenario) {
        scenario.stack.overTheWire(false);
        scenario.eks.setQuirks(EnumSet.allOf(Quirk.class));
        scenario.givenCluster("1.32", AuthenticationMode.API_AND_CONFIG_MAP);
    }

    @Nested
    class Logging extends LoggingTest {
        Logging() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class Modes extends AuthenticationModeTest {
        Modes() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class Entries extends AccessEntryTest {
        Entries() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class PodIdentities extends PodIdentityTest {
        PodIdentities() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class Upgrades extends UpgradeTest {
        Upgrades() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class Preflight extends UpgradePreflightTest {
        Preflight() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class Replacements extends ReplacementTest {
        Replacements() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class Removals extends RemovalTest {
        Removals() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class Approvals extends ApprovalTest {
        Approvals() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class TakeOver extends TakeOverTest {
        TakeOver() {
            withEveryQuirk(this);
        }
    }

    @Nested
    class LongUpgrade extends LongUpgradeTest {
        LongUpgrade() {
            withEveryQuirk(this);
        }

        @Override
        protected LongUpgradeTest another() {
            return new LongUpgrade();
        }
    }
}
