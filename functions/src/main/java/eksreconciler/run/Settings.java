package eksreconciler.run;

import eksreconciler.plan.Installation;
import java.time.Duration;

/**
 * What the stack's parameters say.
 *
 * @param retry the first back-off, which doubles with each try
 * @param handOverEvents how many history events an execution gathers before a new one takes over
 * @param applyRole the name of the role that our own EKS calls come from
 */
public record Settings(
        Installation installation, Duration retry, int handOverEvents, Duration sweep, String applyRole) {
    /** The stack's defaults. */
    public static Settings of(Installation installation) {
        return new Settings(installation, Duration.ofSeconds(30), 12_000, Duration.ofMinutes(5), "");
    }
}
