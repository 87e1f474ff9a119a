package eksreconciler.simulator.eks;

import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.account.Account;
import eksreconciler.simulator.account.Releases;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.eks.model.CreateClusterRequest;

/** The state of the simulated Region, its clock and its one lock. Only {@link #get} and {@link #run} take the lock. */
public final class Cloud {
    private record Task(Instant due, long order, String cluster, Runnable action) {}

    final Random random;
    final Settings settings = new Settings();
    final Faults faults = new Faults();
    final LaggingStore<Cluster> clusters = new LaggingStore<>(this);
    final Map<String, ClusterState> states = new TreeMap<>();
    final Map<String, CreateClusterRequest> blueprints = new HashMap<>();
    String caller = Arns.DEFAULT_CALLER;

    private final InstantSource clock;
    private final Account account;
    private final Releases releases;
    private final AddonCatalog catalog = new AddonCatalog();
    private final Events events;
    private final List<Call> journal = new ArrayList<>();
    private final PriorityQueue<Task> agenda =
            new PriorityQueue<>(Comparator.comparing(Task::due).thenComparingLong(Task::order));
    private long tasksMade;
    private Instant now;
    private boolean advancing;
    private boolean asSetup;

    public Cloud(InstantSource clock, long seed, Account account) {
        this.clock = clock;
        this.account = account;
        this.releases = new Releases(account);
        this.random = new Random(seed);
        this.events = new Events(this, new Random(~seed));
        this.now = clock.instant();
    }

    /** Brings the state up to the clock, then reads or changes it. */
    public synchronized <T> T get(Supplier<T> action) {
        advanceTo(clock.instant());
        return action.get();
    }

    public synchronized void run(Runnable action) {
        advanceTo(clock.instant());
        action.run();
    }

    /** Runs an action whose operations end at once and whose effects every reader sees. */
    synchronized <T> T asSetup(Supplier<T> action) {
        advanceTo(clock.instant());
        boolean before = asSetup;
        asSetup = true;
        try {
            T result = action.get();
            advanceTo(now);
            return result;
        } finally {
            asSetup = before;
        }
    }

    private void advanceTo(Instant target) {
        // A listener may look at the state while a task runs.
        if (advancing) {
            return;
        }
        advancing = true;
        try {
            while (!agenda.isEmpty() && !agenda.element().due().isAfter(target)) {
                Task task = agenda.remove();
                now = task.due();
                task.action().run();
            }
            now = target.isAfter(now) ? target : now;
        } finally {
            advancing = false;
        }
    }

    public Optional<Instant> nextDue() {
        return Optional.ofNullable(agenda.peek()).map(Task::due);
    }

    public Account account() {
        return account;
    }

    public Releases releases() {
        return releases;
    }

    public AddonCatalog catalog() {
        return catalog;
    }

    public Events events() {
        return events;
    }

    public List<Call> journal() {
        return journal;
    }

    Instant now() {
        return now;
    }

    /** The present, as precisely as the wire carries it. */
    Instant timestamp() {
        return now.truncatedTo(ChronoUnit.MILLIS);
    }

    boolean isSetup() {
        return asSetup;
    }

    boolean has(Quirk quirk) {
        return settings.quirks.contains(quirk);
    }

    /** The action is dropped if its cluster is gone by then. */
    void after(Duration delay, ClusterState cluster, Runnable action) {
        agenda.add(new Task(asSetup ? now : now.plus(delay), tasksMade++, cluster.name, () -> {
            if (cluster.equals(states.get(cluster.name))) {
                action.run();
            }
        }));
    }

    /** Makes all that the cluster is waiting for due now, in the order in which it would have come. */
    void hasten(ClusterState cluster) {
        List<Task> waiting = agenda.stream()
                .filter(task -> task.cluster().equals(cluster.name))
                .sorted(agenda.comparator())
                .toList();
        agenda.removeAll(waiting);
        waiting.forEach(task -> agenda.add(new Task(now, tasksMade++, task.cluster(), task.action())));
    }

    /** The moment whose state the next read shows. */
    Instant readTime() {
        long lag = settings.readLag.toMillis();
        return asSetup || lag == 0 || random.nextBoolean() ? now : now.minusMillis(random.nextLong(lag + 1));
    }

    String newId() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    String newHex() {
        return "0" + HexFormat.of().toHexDigits(random.nextLong());
    }

    ClusterState cluster(@Nullable String name) {
        ClusterState state = name == null ? null : states.get(name);
        if (state == null) {
            throw noCluster(name);
        }
        return state;
    }

    AwsServiceException noCluster(@Nullable String name) {
        String message = "No cluster found for name: " + name + ".";
        return has(Quirk.MISSING_CLUSTER_IS_CLIENT_EXCEPTION)
                ? Refusals.clientError(message)
                : Refusals.notFound(message);
    }

    boolean seesRole(String roleArn) {
        return !now.isBefore(faults.hiddenRoles.getOrDefault(roleArn, now))
                && account.role(roleArn).isPresent();
    }
}
