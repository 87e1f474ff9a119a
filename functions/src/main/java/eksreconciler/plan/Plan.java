package eksreconciler.plan;

import eksreconciler.spec.Finding;
import eksreconciler.spec.Internal;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the planner has decided to do now.
 *
 *
 * @param decisions each unfinished resource's next step, and any drift that is left
 *
 * @param moving declared or owned resources, by their names in EKS, that are being changed, by us or by anyone else
 *
 * @param upkeep records that should change though no call is made; empty means drop it
 */
public record Plan(
        List<Decision> decisions,
        Set<ResourceId> moving,
        List<Finding> findings,
        Map<ResourceId, Optional<ResourceRecord>> upkeep) {
    public static final String RETRIES_SPENT = "RETRIES_SPENT";

    @Internal
    public static final String VERSION_UNREACHABLE = "VERSION_UNREACHABLE";

    public record Decision(Step step, Verdict verdict) {}

    public List<Step> ready() {
        return decisions.stream()
                .filter(decision -> decision.verdict() instanceof Verdict.Ready)
                .map(Decision::step)
                .toList();
    }

    public Optional<Instant> nextTry() {
        return verdicts(Verdict.Later.class).map(Verdict.Later::at).min(Comparator.naturalOrder());
    }

    /** Whether a run has anything to start or to wait for. */
    public boolean active() {
        return !ready().isEmpty() || !moving.isEmpty() || nextTry().isPresent();
    }

    public boolean failed() {
        return findings.stream().anyMatch(Finding::blocks);
    }

    /** The groups that are behind the spec, and that no step can take to its version. */
    @Internal
    public List<ResourceId> stuckBehind() {
        return findings.stream()
                .filter(finding -> finding.code().equals(VERSION_UNREACHABLE))
                .map(Finding::resource)
                .filter(Objects::nonNull)
                .toList();
    }

    public boolean parked() {
        return verdicts(Verdict.Parked.class).findAny().isPresent();
    }

    private <V extends Verdict> Stream<V> verdicts(Class<V> type) {
        return decisions.stream()
                .map(Decision::verdict)
                .filter(type::isInstance)
                .map(type::cast);
    }
}
