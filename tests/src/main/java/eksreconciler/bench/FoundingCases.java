package eksreconciler.bench;

import eksreconciler.bench.CaseRun.Ending;
import eksreconciler.bench.DesiredCluster.Group;
import eksreconciler.simulator.Activity;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.account.MemoryAccount;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.Addon;
import software.amazon.awssdk.services.eks.model.AddonStatus;
import software.amazon.awssdk.services.eks.model.AuthenticationMode;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.NodegroupStatus;
import software.amazon.awssdk.services.iam.IamClient;

/** The failures that this project was started to end, each played by every tool on a cluster of its own. */
final class FoundingCases {
    private static final int AT_ONCE = 4;
    private static final Group WORKERS = Group.named("workers");

    private record Case(
            String title, Function<CaseRun, Ending> story, AuthenticationMode mode, boolean replacesGroups) {
        Case(String title, Function<CaseRun, Ending> story) {
            this(title, story, AuthenticationMode.API_AND_CONFIG_MAP, false);
        }

        /** Each of the peer's commands costs many seconds, and its settings change only how it replaces a group. */
        Stream<ToolConfiguration> contenders() {
            return Stream.of(ToolConfiguration.values())
                    .filter(each -> replacesGroups || each != ToolConfiguration.TOFU_DEFAULTS);
        }
    }

    private static final List<Case> CASES = List.of(
            new Case("A disruption budget fails a roll", FoundingCases::blockedRoll),
            new Case(
                    "A replacement has a bad AMI; the spec is reverted",
                    FoundingCases::badSuccessor,
                    AuthenticationMode.API_AND_CONFIG_MAP,
                    true),
            new Case("The run is cancelled while an add-on is created", trial -> slowAddon(trial, Command::terminate)),
            new Case("The run is killed while an add-on is created", trial -> slowAddon(trial, Command::kill)),
            new Case("Three rolls, with a bad size and a name clash", FoundingCases::lateErrors),
            new Case("A policy is attached to the node role", FoundingCases::rolePolicy),
            new Case("Two bad labels, then a good one", FoundingCases::badLabels),
            new Case("A new group's nodes cannot join", FoundingCases::failedCreate),
            new Case("CONFIG_MAP to API", FoundingCases::authenticationMode, AuthenticationMode.CONFIG_MAP, false));

    private FoundingCases() {}

    static ResultTable play(BenchStack bed) {
        ExecutorService players = Executors.newFixedThreadPool(AT_ONCE);
        List<CompletableFuture<Object[]>> rows = CASES.stream()
                .flatMap(each -> each.contenders()
                        .map(contender -> CompletableFuture.supplyAsync(() -> row(bed, each, contender), players)))
                .toList();
        players.shutdown();
        ResultTable figures = new ResultTable(
                "The founding cases",
                "Case",
                "Tool",
                "Exit codes",
                "Outcome",
                "Writes before the first error",
                "Writes in all",
                "Repeated",
                "Manual steps",
                "Goal");
        rows.forEach(row -> figures.row(row.join()));
        return figures;
    }

    private static Object[] row(BenchStack bed, Case played, ToolConfiguration contender) {
        CaseRun trial =
                new CaseRun(contender.at(BenchCluster.create(bed, "case", played.mode(), played.replacesGroups())));
        boolean ours = contender == ToolConfiguration.EKSR;
        return Stream.concat(
                        Stream.of(ours ? played.title() : "", contender),
                        trial.cells(played.story().apply(trial), ours).stream())
                .toArray();
    }

    private static Ending blockedRoll(CaseRun trial) {
        BenchCluster site = trial.site;
        String template = site.template(null);
        trial.given(DesiredCluster.of(WORKERS.from(template, 1)));
        site.bed().simulator.blockRolls(site.cluster(), "workers");
        trial.apply(DesiredCluster.of(WORKERS.from(template, 2)));
        site.bed().simulator.unblockRolls(site.cluster(), "workers");
        trial.apply(DesiredCluster.of(WORKERS.from(template, 2)));
        return new Ending(rolled(site, "workers"), "the roll is lost", 1);
    }

    private static Ending badSuccessor(CaseRun trial) {
        BenchCluster site = trial.site;
        DesiredCluster good = DesiredCluster.of(WORKERS.from(site.template("ami-0000000000000600d"), 1));
        site.bed().simulator.breakImage("ami-00000000000000bad");
        trial.given(good);
        Nodegroup old = site.groups().get(0);
        trial.apply(
                DesiredCluster.of(WORKERS.from(site.template("ami-00000000000000bad"), 1)),
                "replace:nodegroup/workers",
                "retire:nodegroup/workers");
        trial.apply(good);
        List<String> left = site.groups().stream().map(Nodegroup::nodegroupArn).toList();
        List<String> writes = trial.writes().stream()
                .map(write -> write.operation() + " "
                        + write.request().path("nodegroupName").asText())
                .toList();
        boolean gap = writes.stream()
                .dropWhile(write -> !write.equals("DeleteNodegroup " + old.nodegroupName()))
                .anyMatch(write -> write.startsWith("CreateNodegroup"));
        String loss = gap
                ? "the healthy group was deleted before it had a successor"
                : "the healthy group was replaced for no reason, with no gap";
        return new Ending(
                left.equals(List.of(old.nodegroupArn())),
                left.contains(old.nodegroupArn()) ? "the dead group is left" : loss,
                0);
    }

    private static Ending slowAddon(CaseRun trial, Consumer<Command> interruption) {
        BenchCluster site = trial.site;
        Control simulator = site.bed().simulator;
        DesiredCluster wanted = DesiredCluster.of(WORKERS).withAddons(List.of("coredns"));
        Supplier<Addon> coredns = () -> site.bed()
                .eks
                .describeAddon(request -> request.clusterName(site.cluster()).addonName("coredns"))
                .addon();
        trial.given(DesiredCluster.of(WORKERS));
        simulator.setDurationOf(Activity.ADDON_CREATE, site.cluster(), "coredns", Duration.ofSeconds(15));
        Command first = trial.tool.apply(wanted);
        Command.until(
                "the add-on",
                () -> !first.running()
                        || !site.bed()
                                .eks
                                .listAddons(request -> request.clusterName(site.cluster()))
                                .addons()
                                .isEmpty());
        String original = coredns.get().addonArn();
        interruption.accept(first);
        trial.tool.abandon();
        trial.await(first);
        if (!trial.apply(wanted)) {
            trial.byHand("import the add-on");
            trial.tool.recover(wanted, "coredns").orThrow();
            trial.apply(wanted);
        }
        Command.until("the add-on to settle", () -> coredns.get().status() != AddonStatus.CREATING);
        return new Ending(coredns.get().addonArn().equals(original), "the add-on was deleted and made again", 0);
    }

    static DesiredCluster dataGroups(String template, int version, int neo4jSize, Group... more) {
        return DesiredCluster.of(Stream.concat(
                        Stream.of(
                                        Group.named("kafka").sized(23, 30),
                                        Group.named("neo4j").sized(neo4jSize, 6),
                                        Group.named("starburst"))
                                .map(group -> group.from(template, version)),
                        Stream.of(more))
                .toArray(Group[]::new));
    }

    static Group madeByHand(BenchCluster site) {
        Group system = Group.named("system");
        site.bed().simulator.setDurationOf(Activity.NODEGROUP_CREATE, site.cluster(), system.name(), Duration.ZERO);
        site.bed()
                .eks
                .createNodegroup(request -> request.clusterName(site.cluster())
                        .nodegroupName(system.name())
                        .nodeRole(MemoryAccount.NODE_ROLE)
                        .subnets(MemoryAccount.SUBNETS)
                        .labels(system.labels())
                        .scalingConfig(
                                size -> size.minSize(1).maxSize(system.max()).desiredSize(system.desired())));
        return system;
    }

    private static Ending lateErrors(CaseRun trial) {
        String template = trial.site.template(null);
        Group system = madeByHand(trial.site);
        trial.given(dataGroups(template, 1, 3));
        trial.apply(dataGroups(template, 2, 23, system));
        trial.apply(dataGroups(template, 2, 3, system), "adopt:nodegroup/system");
        return new Ending(
                Stream.of("kafka", "neo4j", "starburst").allMatch(name -> rolled(trial.site, name)),
                "a roll is lost",
                0);
    }

    private static Ending rolePolicy(CaseRun trial) {
        BenchStack bed = trial.site.bed();
        trial.given(DesiredCluster.of(WORKERS));
        String old = trial.site.group("workers").nodegroupArn();
        String policy =
                "{\"Version\": \"2012-10-17\", \"Statement\": [{\"Effect\": \"Allow\", \"Action\": \"s3:GetObject\","
                        + " \"Resource\": \"*\"}]}";
        IamClient iam = bed.client(IamClient.builder(), bed.awsUrl());
        String arn = iam.createPolicy(
                        request -> request.policyName(trial.site.cluster()).policyDocument(policy))
                .policy()
                .arn();
        iam.attachRolePolicy(request -> request.roleName("nodes").policyArn(arn));
        trial.apply(DesiredCluster.of(WORKERS));
        return new Ending(trial.site.group("workers").nodegroupArn().equals(old), "the group was replaced", 0);
    }

    private static Ending badLabels(CaseRun trial) {
        Stream.of("kubernetes.io/test", "node-role.kubernetes.io/test", "example.com/test")
                .forEach(key -> trial.apply(DesiredCluster.of(WORKERS.labelled(key))));
        return new Ending(
                active(trial.site) && trial.site.group("workers").labels().containsKey("example.com/test"),
                "no working group",
                0);
    }

    private static Ending failedCreate(CaseRun trial) {
        trial.site.bed().simulator.failNodegroupCreates(trial.site.cluster(), "workers", "NodeCreationFailure", 1);
        trial.apply(DesiredCluster.of(WORKERS));
        trial.apply(DesiredCluster.of(WORKERS));
        return new Ending(active(trial.site), "no working group", 1);
    }

    private static Ending authenticationMode(CaseRun trial) {
        BenchCluster site = trial.site;
        DesiredCluster admin = DesiredCluster.of().withAdmins(List.of(Arns.role("admin")));
        String approval = "disable-aws-auth:cluster/" + site.cluster();
        trial.given(DesiredCluster.of().in(AuthenticationMode.CONFIG_MAP));
        if (!trial.apply(admin.in(AuthenticationMode.API), approval)) {
            trial.byHand("apply API_AND_CONFIG_MAP first");
            trial.apply(admin.in(AuthenticationMode.API_AND_CONFIG_MAP));
            trial.apply(admin.in(AuthenticationMode.API), approval);
        }
        AuthenticationMode mode = site.bed()
                .eks
                .describeCluster(request -> request.name(site.cluster()))
                .cluster()
                .accessConfig()
                .authenticationMode();
        return new Ending(mode == AuthenticationMode.API, "still " + mode, 0);
    }

    private static boolean rolled(BenchCluster site, String group) {
        return site.group(group).launchTemplate().version().equals("2")
                && !site.bed().simulator.hasMixedNodes(site.cluster(), group);
    }

    private static boolean active(BenchCluster site) {
        return site.groups().stream().map(Nodegroup::status).toList().equals(List.of(NodegroupStatus.ACTIVE));
    }
}
