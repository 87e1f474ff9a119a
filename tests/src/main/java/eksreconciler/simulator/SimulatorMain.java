package eksreconciler.simulator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import eksreconciler.simulator.account.LocalStack;
import eksreconciler.simulator.wire.SimulatorServer;
import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Serves the simulator on loopback, on the real clock and with short durations, until the process is stopped. */
public final class SimulatorMain {
    private static final String USAGE = "Usage: SimulatorMain --port N --aws-endpoint URL";

    private SimulatorMain() {}

    public static void main(String[] args) throws InterruptedException {
        Simulator simulator;
        try {
            simulator = serve(options(args));
        } catch (IllegalArgumentException | IOException e) {
            System.err.println("Cannot start the simulator: " + e.getMessage() + "\n" + USAGE);
            System.exit(2);
            return;
        }
        System.out.println("Ready.");
        while (true) {
            MILLISECONDS.sleep(100);
            simulator.tick();
        }
    }

    private static Simulator serve(Map<String, String> options) throws IOException {
        String port = options.getOrDefault("--port", "");
        if (!port.matches("\\d{1,5}")) {
            throw new IllegalArgumentException("--port needs a port number");
        }
        LocalStack aws = new LocalStack(URI.create(options.getOrDefault("--aws-endpoint", "")));
        Simulator simulator = new Simulator(InstantSource.system(), System.nanoTime(), aws.account());
        for (Activity activity : Activity.values()) {
            simulator.setDuration(activity, activity.brief());
        }
        simulator.onEvent(aws::publish);
        SimulatorServer.start(
                simulator,
                Integer.parseInt(port),
                accessKey -> aws.callerOf(accessKey).orElse(Arns.DEFAULT_CALLER));
        return simulator;
    }

    private static Map<String, String> options(String[] args) {
        Map<String, String> options = new HashMap<>();
        for (int i = 0; i < args.length; i += 2) {
            if (!Set.of("--port", "--aws-endpoint").contains(args[i])) {
                throw new IllegalArgumentException("unknown option " + args[i]);
            }
            if (i + 1 == args.length) {
                throw new IllegalArgumentException(args[i] + " needs a value");
            }
            options.put(args[i], args[i + 1]);
        }
        return options;
    }
}
