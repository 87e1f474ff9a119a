package eksreconciler.plan;

import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The world as it will be if operations succeed. */
final class Forecast {
    static final String NEW_ARN = "(new)";

    private final World before;
    private final Map<ResourceId, Optional<Live>> readings = new HashMap<>();
    private final Map<ResourceId, ResourceRecord> records;
    private Consent consent;

    private Forecast(World before) {
        this.before = before;
        records = new TreeMap<>(before.records());
        consent = before.consent();
    }

    /** The world once every running operation has succeeded. A call whose outcome is unknown counts as not made, so that the plan shows it. */
    static World afterRunningOperations(World world) {
        Forecast forecast = new Forecast(world);
        for (Live live : world.live().resources().values()) {
            if (live.busy()) {
                forecast.readings.put(
                        live.id(),
                        live.is(Live.DELETING) && !live.id().is(ResourceKind.CLUSTER)
                                ? Optional.empty()
                                : Optional.of(settled(live, live.fields())));
            }
        }
        for (ResourceRecord record : world.records().values()) {
            Operation open = record.operation();
            if (open != null && !open.inDoubt()) {
                // Recorded as a real success would be, so that insights from before this operation count as out of
                // date.
                Landed end = new Landed(open.origin().run().id(), world.now(), null, false, List.of());
                forecast.succeed(record, open.intent());
                forecast.records.computeIfPresent(record.id(), (id, after) -> after.with(end));
            } else {
                forecast.records.put(record.id(), record.with((Operation) null));
            }
        }
        return forecast.world(world.stance(), world.assumed());
    }

    static World after(List<Step> steps, World world) {
        Forecast forecast = new Forecast(world);
        Stance stance = world.stance();
        for (Step step : steps) {
            ResourceRecord record = Optional.ofNullable(world.records().get(step.target()))
                    .filter(stored -> stored.declaredAs().equals(step.id()))
                    .orElseGet(() -> ResourceRecord.blank(step.target(), step.id()));
            forecast.succeed(record, Intent.of(step, world));
            stance = stance.after(step);
        }
        return forecast.world(
                stance, Stream.concat(world.assumed().stream(), steps.stream()).toList());
    }

    private void succeed(ResourceRecord record, Intent intent) {
        if (intent.action() == Action.REFRESH) {
            records.put(
                    record.id(),
                    InsightsRefresh.ended(record, intent, before.stance().run().id(), before.now(), List.of()));
            return;
        }
        Optional<Live> seen = before.live().find(record.id());
        Live live = seen.orElseGet(
                () -> new Live(record.id(), NEW_ARN, Live.ACTIVE, before.now(), Fields.NONE, List.of(), false));
        Fields fields = Change.apply(
                intent.changes(),
                live.fields().toBuilder().family("", intent.implied()).build());
        boolean gone =
                intent.call().deletes() || (seen.isEmpty() && !intent.call().creates());
        // Only an update repairs a failed resource. Adopting or tagging it leaves it failed.
        boolean heals = live.busy() || (live.failed() && intent.call().startsUpdate());
        readings.put(
                record.id(), gone ? Optional.empty() : Optional.of(heals ? settled(live, fields) : live.with(fields)));
        records.put(record.id(), record.succeeded(intent, live.arn(), before.now()));
        consent = consent.spending(intent);
    }

    private static Live settled(Live live, Fields fields) {
        return new Live(live.id(), live.arn(), Live.ACTIVE, live.createdAt(), fields, List.of(), live.sizesUnsure());
    }

    private World world(Stance stance, List<Step> assumed) {
        return new World(
                before.generation(),
                before.live().with(readings),
                records,
                consent,
                stance,
                before.installation(),
                before.catalog(),
                before.now(),
                assumed);
    }
}
