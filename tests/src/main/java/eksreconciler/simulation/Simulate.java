package eksreconciler.simulation;

import eksreconciler.simulation.oracle.Violation;
import java.util.Locale;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code ./eksr simulate}. */
@Command(
        name = "eksr simulate",
        exitCodeOnInvalidInput = 3,
        description = "Runs seeded simulations of the reconciler under faults, and checks its invariants.")
public final class Simulate implements Callable<Integer> {
    private static final int MOST_LISTED = 40;
    private static final int PROGRESS_EVERY = 5000;

    @Option(names = "--from", paramLabel = "N", description = "The first seed (default: 1).")
    private long from = 1;

    @Option(names = "--seeds", paramLabel = "N", description = "How many seeds to run (default: 1000).")
    private int seeds = 1000;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "How many to run at once (default: one for each processor).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--seed", paramLabel = "N", description = "Replays one seed instead, and prints its trace.")
    private @Nullable Long seed;

    @Option(
            names = "--without-safeguards",
            description = "Removes each safeguard in turn, and reports the first seed that notices.")
    private boolean withoutSafeguards;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Simulate()).execute(args));
    }

    @Override
    public Integer call() {
        require(seeds >= 1, "--seeds must be at least 1.");
        require(threads >= 1 && threads <= 1024, "--threads must be from 1 to 1024.");
        require(
                from <= Long.MAX_VALUE - seeds,
                "--from is too large: the last seed must be below " + Long.MAX_VALUE + ".");
        if (withoutSafeguards) {
            return SafeguardRemoval.report(from, seeds, threads) ? 0 : 1;
        }
        return seed == null ? many() : replay(seed);
    }

    private void require(boolean valid, String otherwise) {
        if (!valid) {
            throw new CommandLine.ParameterException(new CommandLine(this), otherwise);
        }
    }

    private static int replay(long seed) {
        Simulation.Report report = Simulation.run(seed, true);
        report.trace().forEach(System.out::println);
        System.out.println("Seed " + seed + ": "
                + report.violation().map(Violation::getMessage).orElse("every invariant held."));
        return report.violation().isPresent() ? 1 : 0;
    }

    private int many() {
        long start = System.nanoTime();
        SortedMap<Long, Violation> failures = new ConcurrentSkipListMap<>();
        LongAdder writes = new LongAdder();
        AtomicLong taken = new AtomicLong();
        // One seed at a time, as equal shares would leave threads idle at the end.
        Runnable worker = () -> LongStream.generate(taken::getAndIncrement)
                .takeWhile(index -> index < seeds)
                .forEach(index -> {
                    if (index > 0 && index % PROGRESS_EVERY == 0) {
                        System.err.printf(Locale.ROOT, "%,d of %,d%n", index, seeds);
                    }
                    Simulation.Report report = Simulation.run(from + index, false);
                    writes.add(report.writes());
                    report.violation().ifPresent(violation -> {
                        failures.put(report.seed(), violation);
                        if (failures.size() <= MOST_LISTED) {
                            System.out.println("Seed " + report.seed() + ": " + violation.getMessage());
                        }
                    });
                });
        ForkJoinPool pool = new ForkJoinPool(threads);
        Stream.generate(() -> pool.submit(worker)).limit(threads).toList().forEach(ForkJoinTask::join);
        System.out.printf(
                Locale.ROOT,
                "%,d seeds from %d, %,d writes to EKS, %,d failed, in %.0f s.%n",
                seeds,
                from,
                writes.sum(),
                failures.size(),
                (System.nanoTime() - start) / 1e9);
        if (!failures.isEmpty()) {
            System.out.println("For a trace, run: ./eksr simulate --seed " + failures.firstKey());
        }
        return failures.isEmpty() ? 0 : 1;
    }
}
