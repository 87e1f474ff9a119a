package eksreconciler.bench;

import eksreconciler.spec.Json;
import java.util.stream.Stream;

/** The CLI, started through its launcher as a user starts it. */
record Eksr(Site site) implements Tool {
    @Override
    public Command apply(Wanted wanted, String... approvals) {
        return run(
                wanted,
                "apply",
                Stream.concat(Stream.of("--yes"), Stream.of(approvals).map(each -> "--approve=" + each)));
    }

    @Override
    public Command plan(Wanted wanted) {
        return run(wanted, "plan", Stream.empty());
    }

    /** Stops the execution too, which would otherwise simply finish. */
    @Override
    public void abandon() {
        site.bed().stopExecutions(site.cluster());
    }

    @Override
    public Command.Exit recover(Wanted wanted, String addon) {
        return apply(wanted, "adopt:addon/" + addon).await();
    }

    private Command run(Wanted wanted, String command, Stream<String> options) {
        Disk.write(site.folder().resolve("spec.json"), Json.write(wanted.spec(site.cluster())));
        return new Command(
                Stream.concat(Stream.of(Bed.LAUNCHER, command, "-f", "spec.json"), options)
                        .toList(),
                site.bed().environment,
                site.folder());
    }
}
