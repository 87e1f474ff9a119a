package eksreconciler.simulator.eks;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.LogSetup;
import software.amazon.awssdk.services.eks.model.LogType;
import software.amazon.awssdk.services.eks.model.Logging;

/** Control plane logging, as the set of enabled types. */
final class LogTypes {
    private LogTypes() {}

    /** A type that the change does not mention stays as it is. */
    static Set<LogType> apply(Set<LogType> enabled, @Nullable Logging change) {
        Set<LogType> result = new TreeSet<>(enabled);
        Set<LogType> mentioned = EnumSet.noneOf(LogType.class);
        for (LogSetup setup : change == null ? List.<LogSetup>of() : change.clusterLogging()) {
            for (LogType type : setup.types()) {
                Refusals.require(
                        type != LogType.UNKNOWN_TO_SDK_VERSION, "Invalid log type in " + setup.typesAsStrings());
                Refusals.require(mentioned.add(type), "Log type " + type + " is specified more than once");
                if (Boolean.TRUE.equals(setup.enabled())) {
                    result.add(type);
                } else {
                    result.remove(type);
                }
            }
        }
        return result;
    }

    static Logging describe(Set<LogType> enabled) {
        return Logging.builder()
                .clusterLogging(Stream.of(true, false)
                        .map(on -> LogSetup.builder()
                                .enabled(on)
                                .types(LogType.knownValues().stream()
                                        .sorted()
                                        .filter(type -> enabled.contains(type) == on)
                                        .toList())
                                .build())
                        .filter(setup -> !setup.types().isEmpty())
                        .toList())
                .build();
    }
}
