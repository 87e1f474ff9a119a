package eksreconciler.bench;

import eksreconciler.spec.Json;
import java.util.stream.Stream;

/** The CLI, started through its launcher as a user starts it. */
record Eksr(BenchCluster site) implements Tool {
    @Override
    public Command apply(DesiredCluster wanted, String... approvals) {
        return run(
                wanted,
                "apply",
                Stream.concat(Stream.of("--yes"), Stream.of(approvals).map(each -> "--approve=" + each)));
    }

    @Override
    public Command plan(DesiredCluster wanted) {
        return run(wanted, "plan", Stream.empty());
    }

    /** Stops the execution too, which would otherwise simply finish. */
    @Override
    public void abandon() {
        site.bed().stopExecutions(site.cluster());
    }

    @Override
    public Command.Exit recover(DesiredCluster wanted, String addon) {
        return apply(wanted, "adopt:addon/" + addon).await();
    }

    private Command run(DesiredCluster wanted, String command, Stream<String> options) {
        Disk.write(site.folder().resolve("spec.json"), Json.write(wanted.spec(site.cluster())));
        return new Command(
                Stream.concat(Stream.of(BenchStack.LAUNCHER, command, "-f", "spec.json"), options)
                        .toList(),
                site.bed().environment,
                site.folder());
    }
}
