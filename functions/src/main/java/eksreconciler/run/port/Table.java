package eksreconciler.run.port;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Items by partition and key, read consistently and written only on condition. */
public interface Table {
    int MOST_WRITES = 100;

    /** For a plan made before any stack exists. */
    Table EMPTY = new Table() {
        @Override
        public Optional<Item> get(String partition, String key) {
            return Optional.empty();
        }

        @Override
        public List<Item> range(String partition, String from, String to) {
            return List.of();
        }

        @Override
        public boolean commit(List<Write> writes) {
            throw new IllegalStateException("There is no table to write to");
        }
    };

    /**
     * @param revision random, and new with every write, so it also tells a resent write from someone else's
     *
     * @param body JSON
     */
    record Item(
            String key,
            int format,
            String revision,
            String body,
            @Nullable Instant expires) {}

    /** The write succeeds only if the item still has the revision that was {@code read}; null means that it was absent. */
    sealed interface Write {
        String partition();

        String key();

        @Nullable
        String read();
    }

    /** Also succeeds if this very write has been stored already. */
    record Put(String partition, Item item, @Nullable String read) implements Write {
        @Override
        public String key() {
            return item.key();
        }
    }

    /** Also succeeds if the item is gone already. */
    record Delete(String partition, String key, @Nullable String read) implements Write {}

    record Check(String partition, String key, @Nullable String read) implements Write {}

    Optional<Item> get(String partition, String key);

    /** In key order, both ends included. It may show only part of a transaction that commits meanwhile. */
    List<Item> range(String partition, String from, String to);

    /** All or nothing. False if a condition did not hold. */
    boolean commit(List<Write> writes);
}
