package eksreconciler.bench;

import eksreconciler.spec.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.utils.Lazy;

/** {@code eksr bench [PART...]}: prints each figure beside its goal, as Markdown. Progress goes to stderr. */
public final class Bench {
    /** In the order that they run: those that time the local stack come first, while nothing else is going on. */
    private enum Part {
        FUNCTIONS("cold starts, memory and response on the local stack"),
        COST("idle cost for a month"),
        PLAN("a plan of 30 unchanged groups, beside OpenTofu"),
        ROLLS("30 rolls of 2 minutes, beside OpenTofu"),
        CASES("the founding cases, beside OpenTofu"),
        LONG("long runs in virtual time"),
        SIZE("a cluster of ten times the usual size"),
        SWEEP("one sweep of 1,000 clusters");

        final String measures;

        Part(String measures) {
            this.measures = measures;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Lazy<BenchStack> bed;
    private final Lazy<Latency> latency;
    private final Lazy<ThirtyGroups> thirty;

    Bench(Supplier<BenchStack> start) {
        bed = new Lazy<>(start);
        latency = new Lazy<>(() -> new Latency(bed.getValue()));
        thirty = new Lazy<>(() -> new ThirtyGroups(bed.getValue()));
    }

    public static void main(String[] arguments) {
        System.exit(new Bench(BenchStack::start).run(List.of(arguments)));
    }

    /** A missed goal is a result. Only a part that could not be measured is a failure, and the others still run. */
    int run(List<String> words) {
        List<String> known = Stream.of(Part.values()).map(Part::word).toList();
        if (!known.containsAll(words)) {
            return usage(words.stream().filter(word -> !known.contains(word)).toList());
        }
        if (!System.getProperty("os.name").equals("Linux")) {
            System.err.println("eksr: The benchmark reads CPU time and memory from /proc, so it needs Linux.");
            return 1;
        }
        Instant start = Instant.now();
        System.out.printf(
                "Measured on %s. Where there is a peer, it is OpenTofu %s with the AWS provider %s.%n%n",
                Proc.machine(), TofuInstallation.TOFU, TofuInstallation.PROVIDER);
        List<Part> failed = new ArrayList<>();
        Map<Part, Supplier<?>> unfinished = new EnumMap<>(Part.class);
        for (Part part : Part.values()) {
            if (words.isEmpty() || words.contains(part.word())) {
                System.err.println(
                        "At " + ResultTable.time(Duration.between(start, Instant.now())) + ": starting " + part.word());
                attempt(part, failed, () -> measure(part, unfinished));
            }
        }
        unfinished.forEach((part, figures) -> attempt(part, failed, figures));
        System.err.println("At " + ResultTable.time(Duration.between(start, Instant.now())) + ": done");
        return failed.isEmpty() ? 0 : 1;
    }

    private static int usage(List<String> unknown) {
        boolean asked = unknown.contains("--help") || unknown.contains("-h");
        if (!asked) {
            System.err.println("eksr: There is no part '" + Text.plain(unknown.get(0)) + "'.");
        }
        System.err.println("Usage: eksr bench [PART...]\nThe parts, all by default:");
        Stream.of(Part.values()).forEach(part -> System.err.printf("  %-10s %s%n", part.word(), part.measures));
        System.err.println("OpenTofu takes micromamba on the path, and 1 GB in .local/bench.");
        return asked ? 0 : 3;
    }

    private Object measure(Part part, Map<Part, Supplier<?>> unfinished) {
        return switch (part) {
            case FUNCTIONS -> latency.getValue().measure();
            case COST -> IdleCost.work(latency.getValue().idleLook());
            case PLAN -> thirty.getValue().plan();
            case ROLLS -> {
                unfinished.put(part, thirty.getValue().roll());
                yield "";
            }
            case CASES -> FoundingCases.play(bed.getValue());
            case LONG -> LongRuns.measure();
            case SIZE -> ScalingBenchmarks.cluster();
            case SWEEP -> ScalingBenchmarks.fleet();
        };
    }

    private static void attempt(Part part, List<Part> failed, Supplier<?> figures) {
        try {
            System.out.print(figures.get());
        } catch (RuntimeException | AssertionError e) {
            System.err.println("eksr: Could not measure '" + part.word() + "': " + e);
            failed.add(part);
        }
    }
}
