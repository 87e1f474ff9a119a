package eksreconciler.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.run.port.Table;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;
import software.amazon.awssdk.services.dynamodb.model.TransactionInProgressException;

/** The answers of real DynamoDB that no local one gives. */
class DynamoTableTest {
    private static final List<Table.Write> WRITES = List.of(
            new Table.Put("prod", new Table.Item("a", 1, "new", "{}", null), "old"),
            new Table.Check("prod", "lease", "held"));

    private final List<TransactWriteItemsRequest> sent = new ArrayList<>();
    private final Deque<RuntimeException> failures = new ArrayDeque<>();
    private final DynamoDbClient dynamoDb = new DynamoDbClient() {
        @Override
        public TransactWriteItemsResponse transactWriteItems(TransactWriteItemsRequest request) {
            sent.add(request);
            if (!failures.isEmpty()) {
                throw failures.remove();
            }
            return TransactWriteItemsResponse.builder().build();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    };
    private final List<Duration> pauses = new ArrayList<>();
    private final Table table = new DynamoTable(() -> dynamoDb, "table", pauses::add);

    @Test
    void aTransactionThatMeetsAnotherOrIsThrottledIsSentAgainUnchanged() {
        failures.add(cancelled("None", "TransactionConflict"));
        failures.add(cancelled("ThrottlingError", "None"));

        assertThat(table.commit(WRITES)).isTrue();

        assertThat(sent).hasSize(3).containsOnly(sent.get(0));
        assertThat(pauses).hasSize(2);
    }

    @Test
    void aResendThatOvertakesItsOriginalWaitsForIt() {
        failures.add(TransactionInProgressException.builder().build());

        assertThat(table.commit(WRITES)).isTrue();

        assertThat(sent).hasSize(2);
    }

    @Test
    void aPutAlsoHoldsOverItsOwnRevisionSoThatAResendSucceeds() {
        table.commit(WRITES);

        assertThat(sent.get(0).transactItems().get(0).put()).satisfies(put -> {
            assertThat(put.conditionExpression()).isEqualTo("revision = :read OR revision = :written");
            assertThat(put.expressionAttributeValues())
                    .isEqualTo(Map.of(
                            ":read",
                            AttributeValue.fromS("old"),
                            ":written",
                            put.item().get("revision")));
        });
    }

    @Test
    void aFailedConditionIsFinalEvenBesideAConflict() {
        failures.add(cancelled("TransactionConflict", "ConditionalCheckFailed"));

        assertThat(table.commit(WRITES)).isFalse();

        assertThat(sent).hasSize(1);
    }

    @Test
    void anInvalidTransactionIsNotSentAgain() {
        failures.add(cancelled("ValidationError", "None"));

        assertThatThrownBy(() -> table.commit(WRITES)).isInstanceOf(TransactionCanceledException.class);

        assertThat(sent).hasSize(1);
    }

    @Test
    void endlessConflictIsAnErrorWithinSecondsAndNeverTakenForALostRace() {
        IntStream.range(0, 100).forEach(any -> failures.add(cancelled("None", "TransactionConflict")));

        assertThatThrownBy(() -> table.commit(WRITES)).isInstanceOf(TransactionCanceledException.class);

        assertThat(pauses.stream().reduce(Duration.ZERO, Duration::plus)).isLessThan(Duration.ofSeconds(3));
    }

    private static TransactionCanceledException cancelled(String... codes) {
        return TransactionCanceledException.builder()
                .cancellationReasons(Stream.of(codes)
                        .map(code -> CancellationReason.builder().code(code).build())
                        .toList())
                .build();
    }
}
