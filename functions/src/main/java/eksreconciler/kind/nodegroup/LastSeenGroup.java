package eksreconciler.kind.nodegroup;

import eksreconciler.plan.World;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A group's settings as they were last read, kept in its record so that it can be made again as it was. */
final class LastSeenGroup {
    private LastSeenGroup() {}

    static Fields settings(Live live) {
        return live.fields().toBuilder()
                .remove(Field.OWNER)
                .remove(Field.SPEC_NAME)
                .build();
    }

    /** The group that last stood for this name in the spec, if its settings are known. */
    static Optional<Live> of(World world, ResourceId id) {
        return world.records().values().stream()
                .filter(record ->
                        record.declaredAs().equals(id) && !record.memo().isEmpty())
                .max(Comparator.comparing(record ->
                        record.landed() == null ? Instant.MIN : record.landed().at()))
                .map(record -> new Live(
                        record.id(),
                        "",
                        Live.ACTIVE,
                        Instant.EPOCH,
                        Fields.builder().family("", record.memo()).build(),
                        List.of(),
                        false));
    }
}
