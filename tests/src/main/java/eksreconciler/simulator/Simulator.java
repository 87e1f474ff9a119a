package eksreconciler.simulator;

import eksreconciler.simulator.account.Account;
import eksreconciler.simulator.account.Ec2View;
import eksreconciler.simulator.account.IamView;
import eksreconciler.simulator.account.MemoryAccount;
import eksreconciler.simulator.account.SsmView;
import eksreconciler.simulator.eks.AddonCatalog;
import eksreconciler.simulator.eks.Cloud;
import eksreconciler.simulator.eks.Gateway;
import eksreconciler.simulator.eks.SimulatedEks;
import eksreconciler.simulator.eks.SimulatorControl;
import eksreconciler.simulator.eks.Truth;
import eksreconciler.simulator.wire.InProcessHttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.eks.EksClient;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Cluster;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.ssm.SsmClient;

/**
 * Amazon EKS in memory. The same seed, clock readings and calls give the same answers. Operations advance when the
 * simulator is next touched, so a test only moves its clock. Thread-safe; listeners run under the simulator's lock.
 */
public final class Simulator extends SimulatorControl {
    private final Gateway gateway;

    /** With a {@link MemoryAccount#standard} account. */
    public Simulator(InstantSource clock, long seed) {
        this(clock, seed, MemoryAccount.standard());
    }

    public Simulator(InstantSource clock, long seed, Account account) {
        this(new Cloud(clock, seed, account));
    }

    private Simulator(Cloud cloud) {
        super(cloud);
        this.gateway = new Gateway(cloud);
    }

    public EksClient eks() {
        return eks(Arns.DEFAULT_CALLER);
    }

    /** A client without retries that acts as a user, a role or a role's session. */
    public EksClient eks(String callerArn) {
        return new SimulatedEks(cloud, gateway.as(callerArn));
    }

    /** A client for arranging a test: its operations end at once, with no journal, event, lag or disturbance. */
    public EksClient setup() {
        return new SimulatedEks(cloud, gateway.asSetup());
    }

    /** An ACTIVE cluster in the standard account's subnets, without the self-managed add-ons that EKS installs by default. */
    public Cluster seedCluster(String name, String version, AuthenticationMode mode) {
        return seedCluster(name, version, mode, false);
    }

    public Cluster seedCluster(String name, String version, AuthenticationMode mode, boolean selfManagedAddons) {
        setup().createCluster(request -> request.name(name)
                .bootstrapSelfManagedAddons(selfManagedAddons)
                .version(version)
                .roleArn(MemoryAccount.CLUSTER_ROLE)
                .resourcesVpcConfig(vpc -> vpc.subnetIds(MemoryAccount.SUBNETS))
                .accessConfig(access -> access.authenticationMode(mode)));
        return truth().cluster(name).orElseThrow();
    }

    /** Carries a real SDK client's requests to this simulator, through JSON but without a socket. */
    public SdkHttpClient httpClient(String callerArn) {
        return new InProcessHttpClient(eks(callerArn));
    }

    public Ec2Client ec2(String callerArn) {
        return new Ec2View(account(), gateway.readsAs(callerArn, "ec2"));
    }

    public IamClient iam(String callerArn) {
        return new IamView(account(), gateway.readsAs(callerArn, "iam"));
    }

    public SsmClient ssm(String callerArn) {
        return new SsmView(cloud.releases(), gateway.readsAs(callerArn, "ssm"));
    }

    public MemoryAccount account() {
        if (cloud.account() instanceof MemoryAccount memory) {
            return memory;
        }
        throw new IllegalStateException("This simulator reads its account from elsewhere; change it there");
    }

    /** Denies, or allows again, every read of {@code ec2}, {@code iam} or {@code ssm}. */
    public void denyAccess(String service, boolean denied) {
        cloud.run(() -> gateway.deny(service, denied));
    }

    public AddonCatalog addonCatalog() {
        return cloud.catalog();
    }

    public Truth truth() {
        return new Truth(cloud);
    }

    public List<Call> journal() {
        return cloud.get(() -> List.copyOf(cloud.journal()));
    }

    /** The calls that changed EKS. */
    public List<Call> writes() {
        return cloud.get(() -> cloud.journal().stream().filter(Call::landed).toList());
    }

    /** Runs as each write lands, before its caller hears of it. What the listener throws reaches that caller. */
    public void onMutation(Consumer<Call> listener) {
        cloud.run(() -> gateway.onMutation(listener));
    }

    public void onEvent(Consumer<Event> listener) {
        cloud.run(() -> cloud.events().subscribe(listener));
    }

    /** Replaces the real sleep of a held reply, for instance with a step of a virtual clock. */
    public void onHeldReply(Consumer<Duration> wait) {
        gateway.onHeldReply(wait);
    }

    /** Ends every operation that is due. */
    public void tick() {
        cloud.run(() -> {});
    }

    /** When something may next change unasked; empty once all is at rest. */
    public Optional<Instant> nextChange() {
        return cloud.get(cloud::nextDue);
    }
}
