package eksreconciler.plan;

import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the steps and findings that the kinds propose for one plan. */
public final class Proposals {
    private final World world;
    private final SortedMap<ResourceId, List<Step>> steps = new TreeMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<ResourceId, Set<String>> claims = new HashMap<>();
    private final Map<ResourceId, Map<String, String>> memos = new HashMap<>();

    Proposals(World world) {
        this.world = world;
    }

    public void add(Step step) {
        steps.computeIfAbsent(step.id(), id -> new ArrayList<>()).add(step);
    }

    /** An error also stops every step of its resource. */
    public void add(Finding finding) {
        findings.add(finding);
    }

    /** One step for the changes that may be made now, and one for the rest, so that neither holds up the other. */
    public void split(Live live, Action action, List<Change> changes, Function<List<Change>, Step> step) {
        Map<Boolean, List<Change>> parts = changes.stream()
                .collect(Collectors.partitioningBy(change -> Restraint.allowsNow(live, action, change, world)));
        Stream.of(true, false)
                .map(parts::get)
                .filter(part -> !part.isEmpty())
                .map(step)
                .forEach(this::add);
    }

    /** The diff of labels, tags or the like, which others may add keys to as well. Only keys that we set are removed. */
    public List<Change> diffShared(Live live, String prefix, @Nullable Map<String, String> declared) {
        if (declared == null) {
            return List.of();
        }
        Fields wanted = Fields.builder().family(prefix, declared).build();
        wanted.values().forEach((field, value) -> {
            if (value.equals(live.fields().get(field))) {
                claims.computeIfAbsent(live.id(), id -> new HashSet<>()).add(field);
            }
        });
        return Change.within(
                prefix, wanted, live.fields(), world.record(live.id()).keys()::contains);
    }

    public void remember(Live live, Map<String, String> memo) {
        memos.put(live.id(), memo);
    }

    SortedMap<ResourceId, List<Step>> steps() {
        return steps;
    }

    List<Finding> findings() {
        return findings;
    }

    boolean hasError(ResourceId id) {
        return findings.stream().anyMatch(finding -> finding.blocks() && id.equals(finding.resource()));
    }

    /** The record as it should be kept; empty if nothing needs it. */
    Optional<ResourceRecord> updatedRecord(ResourceRecord record) {
        // A read that may be stale never makes us drop the record of a resource that we own.

        if (record.operation() != null || StaleReads.mayPredate(record, world) || hasError(record.declaredAs())) {
            return Optional.of(record);
        }
        Set<Action> wanted = steps.getOrDefault(record.declaredAs(), List.of()).stream()
                .filter(step -> step.target().equals(record.id()))
                .map(step -> step.action().lineage())
                .collect(Collectors.toSet());
        Optional<Live> live = world.live().find(record.id()).filter(world::owns);
        if (live.isEmpty()) {
            // A deleted successor comes back under the spec's name, and with the settings in this record.
            boolean recreated = !record.memo().isEmpty()
                    && steps.getOrDefault(record.declaredAs(), List.of()).stream()
                            .anyMatch(step -> step.action() == Action.CREATE);
            return wanted.isEmpty() && !recreated ? Optional.empty() : Optional.of(record);
        }
        if (live.get().busy()) {
            return Optional.of(record);
        }
        NavigableSet<String> keys = new TreeSet<>(claims.getOrDefault(record.id(), Set.of()));
        record.keys().stream().filter(live.get().fields()::has).forEach(keys::add);
        return Optional.of(record.withKeysAndMemo(keys, memos.getOrDefault(record.id(), record.memo()))
                .with(record.attempts().withFailuresOf(wanted::contains)));
    }
}
