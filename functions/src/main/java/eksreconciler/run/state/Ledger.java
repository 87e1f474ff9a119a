package eksreconciler.run.state;

import eksreconciler.plan.Consent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.run.port.ClusterRef;
import eksreconciler.run.port.Table;
import eksreconciler.spec.Internal;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task's unit of work on a cluster's items in the table. Changes are staged, reads see them, and {@link #commit} stores them in one transaction, on condition that nothing which they replace has changed since it was read. */
public final class Ledger {
    /** The newest format that this release reads. */
    public static final int FORMAT = 2;
    /** No cluster's name starts with '#'. */
    private static final String FLEET = "#fleet";

    private static final String HIGHEST = "\uffff";
    private static final Duration HISTORY_KEPT = Duration.ofDays(90);
    private static final int ROOM_FOR_ONE_MORE_CHANGE = 10;

    /** Somebody else wrote first. The task starts again from a fresh read. */
    public static final class Conflict extends RuntimeException {
        private static final long serialVersionUID = 1;

        Conflict() {
            super("The cluster's records keep changing under this task");
        }
    }

    public static final class NewerFormat extends RuntimeException {
        private static final long serialVersionUID = 1;

        NewerFormat(String cluster, Table.Item item) {
            super("The item " + item.key() + " of " + cluster + " has format " + item.format()
                    + ", and this release reads up to format " + FORMAT
                    + ". Use the release that wrote it, or a later one.");
        }
    }

    /** The values of the items that a ledger has read or written. */
    @Internal
    public static final class Decoded {
        private record Value(String revision, Object value) {}

        private final Map<String, Value> byKey = new HashMap<>();

        private Decoded() {}
    }

    private final Table table;
    private final Supplier<String> tokens;
    private final String cluster;
    private final SortedMap<String, Optional<Table.Item>> stored = new TreeMap<>();
    private final SortedMap<String, Optional<?>> values = new TreeMap<>();
    /** Built only at the commit, as a large item may be staged many times before that. */
    private final Map<String, Supplier<Table.Write>> staged = new LinkedHashMap<>();

    private final Set<String> fences = new LinkedHashSet<>();
    private final Decoded decoded = new Decoded();
    private Decoded decodedEarlier = new Decoded();
    private Runnable beforeCommit = () -> {};
    private boolean loaded;
    private @Nullable SortedMap<ResourceId, ResourceRecord> records;

    public Ledger(Table table, Supplier<String> tokens, String cluster) {
        this.table = table;
        this.tokens = tokens;
        this.cluster = cluster;
    }

    /** The names of all managed clusters, with no scan. */
    public static List<String> fleet(Table table) {
        return table.range(FLEET, " ", HIGHEST).stream().map(Table.Item::key).toList();
    }

    /** Runs a task again when it loses a race. */
    public static <T> T retrying(Supplier<T> task) {
        for (int tries = 1; ; tries++) {
            try {
                return task.get();
            } catch (Conflict e) {
                if (tries == 8) {
                    throw e;
                }
            }
        }
    }

    public Ledger load() {
        ConsistentRead.of(() -> table.range(cluster, Slot.STATE, Slot.STATE + HIGHEST))
                .forEach(item -> stored.put(item.key(), Optional.of(readable(item))));
        loaded = true;
        records = null;
        return this;
    }

    /** Avoids decoding again the items that have not changed since an earlier task read them. */
    public void reuse(Ledger earlier) {
        reuse(earlier.decoded());
    }

    @Internal
    public void reuse(Decoded earlier) {
        decodedEarlier = earlier;
    }

    @Internal
    public Decoded decoded() {
        return decoded;
    }

    public String cluster() {
        return cluster;
    }

    @Internal
    public ResourceId clusterId() {
        return new ResourceId(ResourceKind.CLUSTER, ClusterRef.ofKey(cluster).name());
    }

    public <T> Optional<T> get(Slot<T> slot) {
        return values.computeIfAbsent(slot.key(), key -> item(key).map(item -> decode(item, slot.type())))
                .map(slot.type()::cast);
    }

    public Consent consent() {
        return get(Slot.CONSENT).orElse(Consent.NONE);
    }

    /** By the resource's name in EKS. Call {@link #load} first. */
    public SortedMap<ResourceId, ResourceRecord> records() {
        return new TreeMap<>(index());
    }

    /** The records that have an open operation. */
    @Internal
    public List<ResourceRecord> withOperation() {
        return index().values().stream()
                .filter(record -> record.operation() != null)
                .toList();
    }

    private SortedMap<ResourceId, ResourceRecord> index() {
        if (records == null || !loaded) {
            SortedMap<ResourceId, ResourceRecord> all = new TreeMap<>();
            Stream.of(stored, values)
                    .flatMap(items -> items.subMap(Slot.RESOURCES, Slot.RESOURCES + HIGHEST).keySet().stream())
                    .toList()
                    .forEach(key -> get(new Slot<>(key, ResourceRecord.class))
                            .ifPresent(record -> all.put(record.id(), record)));
            records = all;
        }
        return records;
    }

    public List<Operation> operations() {
        return index().values().stream()
                .map(ResourceRecord::operation)
                .filter(Objects::nonNull)
                .toList();
    }

    /** What is stored, oldest first. */
    public List<HistoryEntry> history(Instant since) {
        return table.range(cluster, Slot.historyFrom(since), Slot.HISTORY + HIGHEST).stream()
                .map(item -> Json.read(readable(item).body(), HistoryEntry.class))
                .toList();
    }

    public Optional<String> revision(Slot<?> slot) {
        return item(slot.key()).map(Table.Item::revision);
    }

    /** Makes every later commit conditional on nobody else having changed this item. */
    public void fence(Slot<?> slot) {
        item(slot.key());
        fences.add(slot.key());
    }

    public void unfence(Slot<?> slot) {
        fences.remove(slot.key());
    }

    /** Every later commit also rewrites this slot, so of two tasks that read the same state only one can write. */
    public <T> void serialiseOn(Slot<T> slot) {
        beforeCommit = () -> put(slot, get(slot).orElseThrow());
    }

    /** The value must not be changed afterwards, as it is serialised at the commit. */
    public <T> void put(Slot<T> slot, T value) {
        stage(slot, value, null);
    }

    @Internal
    public <T> void putIfChanged(Slot<T> slot, T value) {
        if (!get(slot).equals(Optional.of(value))) {
            put(slot, value);
        }
    }

    public <T> void putExpiring(Slot<T> slot, T value, Instant now) {
        stage(slot, value, now.plus(HISTORY_KEPT));
    }

    /** Stores the proof that an execution's input has been acted on, so that a repeated Accept does not act on it again. */
    @Internal
    public void noteAccepted(Run run) {
        putExpiring(Slot.accepted(run.id()), run, run.startedAt());
    }

    public void put(ResourceRecord record) {
        put(Slot.of(record.id()), record);
    }

    public void append(HistoryEntry entry, String token) {
        Slot<HistoryEntry> slot = Slot.history(entry.endedAt(), token);
        stored.put(slot.key(), Optional.empty());
        putExpiring(slot, entry, entry.endedAt());
    }

    public void remove(Slot<?> slot) {
        remove(slot.key());
    }

    public void joinFleet() {
        if (table.get(FLEET, cluster).isEmpty()) {
            Table.Item member = new Table.Item(cluster, 1, tokens.get(), "{}", null);
            staged.put(FLEET, () -> new Table.Put(FLEET, member, null));
        }
    }

    /** Removes all of the cluster's items but two sorts. The proofs of accepted requests stay until they expire, so that a late Accept does not store its request again. Spent approvals stay, so that they do not work after a new adoption. The items that make the cluster managed go last, in one transaction, so a run can resume after a crash. */
    public void erase() {
        stageErasure();
        commit();
    }

    /** The same, with proof that this run did it, as a retry would otherwise find a cluster that was never managed. */
    public void erase(Run run) {
        stageErasure();
        noteAccepted(run);
        commit();
    }

    private void stageErasure() {
        List<Table.Item> items = table.range(cluster, " ", HIGHEST).stream()
                .filter(item -> !item.key().startsWith(Slot.ACCEPTED))
                .toList();
        items.forEach(item -> stored.putIfAbsent(item.key(), Optional.of(item)));
        Predicate<String> last = key ->
                key.equals(Slot.LAST_RUN.key()) || (key.startsWith(Slot.STATE) && !key.startsWith(Slot.RESOURCES));
        items.stream().map(Table.Item::key).filter(last.negate()).forEach(key -> {
            remove(key);
            commitIfFull();
        });
        List<String> spent = consent().withPending(List.of()).spent();
        items.stream().map(Table.Item::key).filter(last).forEach(this::remove);
        if (!spent.isEmpty()) {
            put(Slot.CONSENT, new Consent("", List.of(), Set.of(), spent));
        }
        table.get(FLEET, cluster)
                .ifPresent(item -> staged.put(FLEET, () -> new Table.Delete(FLEET, cluster, item.revision())));
    }

    /** To be called between changes that need not be stored together. */
    public void commitIfFull() {
        if (staged.size() + fences.size() > Table.MOST_WRITES - ROOM_FOR_ONE_MORE_CHANGE) {
            commit();
        }
    }

    public void commit() {
        if (staged.isEmpty()) {
            return;
        }
        beforeCommit.run();
        Map<String, Table.Write> changes = new LinkedHashMap<>();
        staged.forEach((key, write) -> changes.put(key, write.get()));
        List<Table.Write> writes = new ArrayList<>(changes.values());
        fences.stream()
                .filter(key -> !staged.containsKey(key))
                .forEach(key -> writes.add(new Table.Check(cluster, key, read(key))));
        if (!table.commit(writes)) {
            throw new Conflict();
        }
        changes.forEach((key, write) -> {
            Optional<Table.Item> item = write instanceof Table.Put put ? Optional.of(put.item()) : Optional.empty();
            stored.put(key, item);
            item.ifPresent(written -> values.getOrDefault(key, Optional.empty())
                    .ifPresent(value -> decoded.byKey.put(key, new Decoded.Value(written.revision(), value))));
        });
        staged.clear();
    }

    private <T> void stage(Slot<T> slot, T value, @Nullable Instant expires) {
        String revision = tokens.get();
        String replaces = read(slot.key());
        staged.put(
                slot.key(),
                () -> new Table.Put(
                        cluster,
                        new Table.Item(slot.key(), Formats.of(value), revision, Json.write(value), expires),
                        replaces));
        values.put(slot.key(), Optional.of(value));
        if (records != null && value instanceof ResourceRecord record) {
            records.put(record.id(), record);
        }
    }

    private void remove(String key) {
        Table.Delete delete = new Table.Delete(cluster, key, read(key));
        staged.put(key, () -> delete);
        if (records != null
                && values.getOrDefault(key, Optional.empty()).orElse(null) instanceof ResourceRecord record) {
            records.remove(record.id());
        }
        values.put(key, Optional.empty());
    }

    private Object decode(Table.Item item, Class<?> type) {
        Decoded.Value earlier = decodedEarlier.byKey.get(item.key());
        Decoded.Value found = earlier != null && earlier.revision().equals(item.revision())
                ? earlier
                : new Decoded.Value(item.revision(), Json.read(item.body(), type));
        decoded.byKey.put(item.key(), found);
        return found.value();
    }

    private @Nullable String read(String key) {
        return item(key).map(Table.Item::revision).orElse(null);
    }

    private Optional<Table.Item> item(String key) {
        return stored.computeIfAbsent(
                key,
                any -> loaded && key.startsWith(Slot.STATE)
                        ? Optional.empty()
                        : table.get(cluster, key).map(this::readable));
    }

    private Table.Item readable(Table.Item item) {
        if (item.format() > FORMAT) {
            throw new NewerFormat(cluster, item);
        }
        return item;
    }
}
