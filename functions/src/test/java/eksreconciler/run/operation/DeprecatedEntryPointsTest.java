package eksreconciler.run.operation;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Call;
import eksreconciler.plan.Installation;
import eksreconciler.plan.Intent;
import eksreconciler.plan.Operation;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Run;
import eksreconciler.run.Ports;
import eksreconciler.run.Settings;
import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Table;
import eksreconciler.run.state.Ledger;
import eksreconciler.spec.Json;
import eksreconciler.spec.ResourceId;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation")
class DeprecatedEntryPointsTest {
    @Test
    void stillPollAndDropAnOperation() {
        Instant now = Instant.EPOCH;
        Ports ports = new Ports(
                null,
                Settings.of(new Installation("us", List.of(), List.of())),
                (Eks) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {Eks.class},
                        (eks, method, arguments) -> Optional.empty()),
                null,
                Table.EMPTY,
                null,
                null,
                null,
                null,
                InstantSource.fixed(now),
                () -> "revision",
                Runnable::run);
        Ledger ledger = ports.load("prod");
        ResourceId id = ResourceId.parse("addon/dns");
        Intent intent = new Intent(
                Action.CREATE,
                Call.CreateAddon,
                Json.MAPPER.createObjectNode(),
                List.of(),
                new TreeMap<>(),
                false,
                null,
                null,
                List.of());
        Operation unsent = new Operation(
                "token",
                intent,
                new Operation.Origin(new Run("run", false, "ada", null, now), 1, "", null),
                now,
                Set.of(),
                1,
                Operation.Progress.UNSENT,
                false);
        ResourceRecord record = ResourceRecord.blank(id, id).with(unsent);
        ledger.put(record);

        Settler.Round round = Settler.settle(ports, ledger, "run", open -> Pace.due(open, now, now), () -> {});
        Intents.drop(ledger, record, now);

        assertThat(round.lapsed()).containsExactly(id);
        assertThat(ledger.operations()).isEmpty();
    }
}
