package eksreconciler.simulation;

import eksreconciler.run.port.Eks;
import eksreconciler.run.port.Table;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.runner.TableRaces;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;

/** What can happen to one call that a function makes. */
public enum Fault {
    KILLED_BEFORE,
    KILLED_AFTER,
    /** The call fails and has no effect. */
    LOST_REQUEST,
    /** The call has its effect, and fails all the same. */
    LOST_REPLY,
    /** The SDK sends it again after it has landed. EKS writes are never resent. */
    RESENT,
    /** A second invocation with the same payload runs from start to end before the call. */
    DUPLICATE_BEFORE,
    DUPLICATE_AFTER,
    /** The function dies, and the call lands later. */
    LATE_CALL,
    /** A second invocation with the same payload runs during a Query, which shows only part of what it wrote. */
    QUERY_TORN_BY_DUPLICATE,
    /** A Query lasts until something else has written, for two seconds at most, and shows only part of that. */
    QUERY_TORN_BY_OTHERS,
    /** DynamoDB cancels a transaction with TransactionConflict, sometimes more often than the adapter tries again. */
    TRANSACTION_CONFLICT;

    public boolean suits(Functions.Site site) {
        return switch (this) {
            case RESENT -> site.writes() && site.port() != Eks.class;
            case LATE_CALL -> site.writes();
            case QUERY_TORN_BY_DUPLICATE, QUERY_TORN_BY_OTHERS -> site.method().equals("range");
            case TRANSACTION_CONFLICT -> site.method().equals("commit");
            default -> true;
        };
    }

    /** {@code late} is how long a killed task's call takes to arrive. */
    public @Nullable Object strike(Stack stack, Functions.Site site, Supplier<@Nullable Object> call, Duration late) {
        Runnable duplicate = () -> stack.functions.invoke(site.function(), site.payload());
        return switch (this) {
            case KILLED_BEFORE -> throw new Functions.Killed();
            case KILLED_AFTER -> {
                unheard(call);
                throw new Functions.Killed();
            }
            case LOST_REQUEST -> lost(site);
            case LOST_REPLY -> {
                unheard(call);
                yield lost(site);
            }
            case RESENT -> {
                unheard(call);
                yield call.get();
            }
            case DUPLICATE_BEFORE -> {
                duplicate.run();
                yield call.get();
            }
            case DUPLICATE_AFTER -> {
                Object answer = call.get();
                duplicate.run();
                yield answer;
            }
            case LATE_CALL -> {
                stack.scheduler.after(late, () -> unheard(call));
                throw new Functions.Killed();
            }
            case QUERY_TORN_BY_DUPLICATE -> torn(site, call, duplicate);
            case QUERY_TORN_BY_OTHERS -> {
                long commits = stack.table.commits();
                yield torn(
                        site,
                        call,
                        () -> stack.scheduler.runUntil(() -> stack.table.commits() > commits, Duration.ofSeconds(2)));
            }
            case TRANSACTION_CONFLICT ->
                TableRaces.commitAfterConflicts(
                        1 + dice(site).nextInt(10),
                        listOf(Table.Write.class, site.arguments().get(0)),
                        () -> Boolean.TRUE.equals(call.get()));
        };
    }

    private static List<Table.Item> torn(Functions.Site site, Supplier<@Nullable Object> query, Runnable meanwhile) {
        List<Table.Item> before = listOf(Table.Item.class, query.get());
        meanwhile.run();
        SplittableRandom dice = dice(site);
        // The first two changes get opposite fates, so that the answer is never simply the old or the new state.
        int shown = dice.nextInt(2);
        return TableRaces.tornQuery(
                before,
                listOf(Table.Item.class, query.get()),
                change -> change < 2 ? change == shown : dice.nextBoolean());
    }

    private static SplittableRandom dice(Functions.Site site) {
        return new SplittableRandom(site.invocation().number());
    }

    private static <T> List<T> listOf(Class<T> type, @Nullable Object list) {
        return ((List<?>) Objects.requireNonNull(list)).stream().map(type::cast).toList();
    }

    private static Object lost(Functions.Site site) {
        if (site.port() == Eks.class && site.writes()) {
            return new Eks.Unknown(false, "Connection reset");
        }
        throw SdkClientException.create("Connection reset");
    }

    private static void unheard(Supplier<@Nullable Object> call) {
        try {
            Object unused = call.get();
        } catch (RuntimeException e) {
            // Nobody is left to hear how it ended.
        }
    }
}
