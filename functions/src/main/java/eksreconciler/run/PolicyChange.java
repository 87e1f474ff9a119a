package eksreconciler.run;

import eksreconciler.run.report.PreviewResult;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Policy;
import eksreconciler.spec.RollWindow;
import eksreconciler.spec.Spec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Warns of an edit to the policy. It adds no step to the plan, but it changes what may happen unattended. */
public final class PolicyChange {
    public static final String CODE = PreviewResult.POLICY_CHANGED;

    private record Key(String name, Function<Policy, Object> value) {}

    /** With the defaults filled in, so that spelling one out is no change. */
    private static final List<Key> KEYS = List.of(
            new Key("drift", policy -> policy.repairsDrift() ? "repair" : "report"),
            new Key("autoPatch", Policy::patches),
            new Key("rollWindow", policy -> describe(policy.rollWindow())),
            new Key("maxParallelRolls", Policy::rollLimit),
            new Key("autoRetries", Policy::retryLimit));

    private PolicyChange() {}

    static Optional<Finding> between(Spec stored, Spec given) {
        String changes = KEYS.stream()
                .flatMap(key -> {
                    Object from = key.value().apply(stored.policy());
                    Object to = key.value().apply(given.policy());
                    return from.equals(to) ? Stream.<String>empty() : Stream.of(key.name() + " " + from + " -> " + to);
                })
                .collect(Collectors.joining("; "));
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.warning(
                                CODE,
                                given.id(),
                                "The policy changes: " + changes + ".",
                                "Check that this is meant. It holds from this apply on, for automatic runs too.")
                        .at("policy"));
    }

    private static String describe(@Nullable RollWindow window) {
        return window == null
                ? "(none)"
                : (window.days() == null ? "daily" : String.join(",", window.days())) + " " + window.start() + " "
                        + Objects.requireNonNullElse(window.timezone(), "UTC") + " for " + window.hours() + "h";
    }
}
