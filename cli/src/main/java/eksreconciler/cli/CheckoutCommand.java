package eksreconciler.cli;

import eksreconciler.cli.backend.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Lists a command that ./eksr serves in a checkout, before it ever gets to this jar. */
abstract class CheckoutCommand implements Subcommand {
    @Command(
            name = "demo",
            description = "Run the founding cases on a local stack (checkout only).",
            footer = "  ./eksr demo")
    static final class Demo extends CheckoutCommand {}

    @Command(
            name = "local",
            description = "Run the stack on this machine: up, env or down (checkout only).",
            footer = {"  ./eksr local up", "  eval \"$(./eksr local env)\"", "  ./eksr local down"})
    static final class Local extends CheckoutCommand {
        @Parameters(paramLabel = "up|env|down", arity = "0..1")
        String action = "";
    }

    @Command(
            name = "simulate",
            description = "Check the invariants under seeded faults (checkout only).",
            footer = {"  ./eksr simulate --help", "  ./eksr simulate --seeds 1000"})
    static final class Simulate extends CheckoutCommand {}

    @Command(
            name = "bench",
            description = "Measure the reconciler, beside OpenTofu (checkout only).",
            footer = {"  ./eksr bench --help", "  ./eksr bench long"})
    static final class Bench extends CheckoutCommand {}

    @Override
    public int run(Session session) {
        throw Failure.rejected(
                "USAGE", "This command is not part of the jar.", "Run it with ./eksr in a checkout of the source.");
    }
}
