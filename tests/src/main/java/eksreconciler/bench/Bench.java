package eksreconciler.bench;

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
        FUNCTIONS,
        COST,
        PLAN,
        ROLLS,
        CASES,
        LONG,
        SIZE,
        SWEEP;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Lazy<Bed> bed;
    private final Lazy<Latency> latency;
    private final Lazy<ThirtyGroups> thirty;

    Bench(Supplier<Bed> start) {
        bed = new Lazy<>(start);
        latency = new Lazy<>(() -> new Latency(bed.getValue()));
        thirty = new Lazy<>(() -> new ThirtyGroups(bed.getValue()));
    }

    public static void main(String[] arguments) {
        System.exit(new Bench(Bed::start).run(List.of(arguments)));
    }

    /** A missed goal is a result. Only a part that could not be measured is a failure, and the others still run. */
    int run(List<String> words) {
        List<String> known = Stream.of(Part.values()).map(Part::word).toList();
        if (!known.containsAll(words)) {
            System.err.println("Usage: eksr bench [PART...]\nThe parts, all by default: " + String.join(", ", known));
            return words.contains("--help") || words.contains("-h") ? 0 : 3;
        }
        if (!System.getProperty("os.name").equals("Linux")) {
            System.err.println("eksr: The benchmark reads CPU time and memory from /proc, so it needs Linux.");
            return 1;
        }
        Instant start = Instant.now();
        System.out.printf(
                "Measured on %s. OpenTofu %s with the AWS provider %s.%n%n",
                Proc.machine(), TofuInstallation.TOFU, TofuInstallation.PROVIDER);
        List<Part> failed = new ArrayList<>();
        Map<Part, Supplier<?>> unfinished = new EnumMap<>(Part.class);
        for (Part part : Part.values()) {
            if (words.isEmpty() || words.contains(part.word())) {
                System.err.println(Figures.time(Duration.between(start, Instant.now())) + ": " + part.word());
                attempt(part, failed, () -> measure(part, unfinished));
            }
        }
        unfinished.forEach((part, figures) -> attempt(part, failed, figures));
        System.err.println(Figures.time(Duration.between(start, Instant.now())) + ": done");
        return failed.isEmpty() ? 0 : 1;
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
            case SIZE -> Growth.cluster();
            case SWEEP -> Growth.fleet();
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
