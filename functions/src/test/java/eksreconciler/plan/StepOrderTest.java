package eksreconciler.plan;

import static eksreconciler.plan.ScriptedSituation.shown;
import static eksreconciler.plan.ScriptedSituation.step;
import static eksreconciler.plan.Situation.verdicts;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which unfinished work a step waits for. */
class StepOrderTest {
    private static final String ROLE = "access/" + Situation.NODE_ROLE;

    private final ScriptedSituation eks = new ScriptedSituation();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # step                    | other resource               | its work            | waits
            tag nodegroup/a           | cluster/prod                 | running UPGRADE     | true
            create podidentity/x/y    | cluster/prod                 | busy                | true
            roll nodegroup/a          | cluster/prod                 | UPGRADE             | false
            create podidentity/x/y    | nodegroup/b                  | running CREATE      | false
            upgrade cluster/prod      | nodegroup/b                  | ROLL                | true
            upgrade cluster/prod      | nodegroup/b                  | busy                | true
            upgrade cluster/prod      | addon/coredns                | UPDATE              | true
            upgrade cluster/prod      | nodegroup/b                  | TAG CONFIGURE       | false
            configure cluster/prod    | nodegroup/b                  | busy                | true
            configure cluster/prod    | addon/coredns                | busy                | true
            configure cluster/prod    | nodegroup/b                  | ROLL                | false
            configure cluster/prod    | access/b                     | CREATE              | false
            authenticate cluster/prod | access/b                     | CREATE              | true
            delete access/a           | access/b                     | running CREATE      | true
            delete access/a           | access/b                     | CREATE              | false
            disassociate access/a     | access/b                     | running ASSOCIATE   | true
            delete access/a           | access/b                     | DELETE              | false
            create access/a           | access/b                     | CREATE              | false
            disassociate access/a     | access/a                     | ASSOCIATE           | false
            delete nodegroup/a        | nodegroup/b                  | CREATE              | true
            delete nodegroup/a        | nodegroup/b                  | running ROLL        | false
            create nodegroup/a        | addon/vpc-cni                | CREATE              | true
            roll nodegroup/a          | addon/kube-proxy             | UPDATE              | true
            replace nodegroup/a       | addon/eks-pod-identity-agent | busy                | true
            create nodegroup/a        | addon/vpc-cni                | TAG                 | false
            create nodegroup/a        | addon/coredns                | running CREATE      | false
            configure nodegroup/a     | addon/vpc-cni                | running CREATE      | false
            create nodegroup/a        | ROLE                         | CREATE              | true
            create nodegroup/a        | ROLE                         | TAG                 | false
            create nodegroup/a        | access/b                     | CREATE              | false
            roll nodegroup/a          | nodegroup/canary             | ROLL                | true
            roll nodegroup/a          | nodegroup/canary             | busy                | true
            replace nodegroup/a       | nodegroup/canary             | CREATE              | true
            roll nodegroup/a          | nodegroup/canary             | TAG                 | false
            roll nodegroup/a          | nodegroup/b                  | running ROLL        | false
            replace nodegroup/a       | nodegroup/b                  | running REPLACE     | true
            replace nodegroup/a       | nodegroup/b                  | REPLACE             | false
            replace nodegroup/a       | nodegroup/b                  | ROLL RETIRE         | true
            replace nodegroup/b       | nodegroup/a                  | RETIRE              | true
            replace nodegroup/b       | nodegroup/a                  | running ROLL RETIRE | true
            replace nodegroup/canary  | nodegroup/a                  | ROLL RETIRE         | false
            create addon/coredns      | addon/vpc-cni                | running UPDATE      | true
            create addon/coredns      | addon/vpc-cni                | UPDATE              | false
            create addon/coredns      | addon/other                  | running CREATE      | false
            update addon/coredns      | nodegroup/b                  | running ROLL        | true
            update addon/coredns      | nodegroup/b                  | running TAG         | false
            tag addon/coredns         | nodegroup/b                  | running ROLL        | false
            create addon/vpc-cni      | nodegroup/b                  | running CREATE      | false
            """)
    void aStepWaitsOnlyForWhatItDependsOn(String step, String other, String work, boolean waits) {
        eks.yaml = "nodegroups: [{name: a, nodeRole: '%s', rollAfter: [canary]}, {name: b}, {name: canary}]"
                .formatted(Situation.NODE_ROLE);
        String id = other.replace("ROLE", ROLE);

        assertThat(hold(step, id, work)).isEqualTo(waits ? "waits for " + id : "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # another group | its nodes | waits
            ACTIVE          | 1         | false
            ACTIVE          | 0         | true
            CREATE_FAILED   | 1         | true
            """)
    void aStuckCreateHoldsAnAddonOnlyIfItWouldBringTheFirstNodes(String status, int nodes, boolean waits) {
        eks.unowned("nodegroup/a", status + " scalingConfig.desiredSize=" + nodes);

        assertThat(hold("create addon/coredns", "nodegroup/b", "CREATE"))
                .isEqualTo(waits ? "waits for nodegroup/b" : "");
        assertThat(hold("create addon/coredns", "nodegroup/b", "ROLL")).isEmpty();
    }

    @Test
    void anAddonTakesAServiceAccountOnlyOnceItsOldAssociationIsGone() {
        String update = "update addon/vpc-cni podIdentityAssociations.aws-node=>role";

        assertThat(hold(update, "podidentity/ns/aws-node", "DELETE")).isEqualTo("waits for podidentity/ns/aws-node");
        assertThat(hold(update, "podidentity/ns/aws-node", "TAG")).isEmpty();
        assertThat(hold(update, "podidentity/ns/not-aws-node", "DELETE")).isEmpty();
    }

    @Test
    void entriesWaitForTheModeThatAllowsThemAndNotTheOtherWayRound() {
        eks.unowned("cluster/prod", "ACTIVE authenticationMode=CONFIG_MAP");

        assertThat(hold("create access/a", "cluster/prod", "AUTHENTICATE")).contains("accept access entries");
        assertThat(hold("authenticate cluster/prod", "access/a", "CREATE")).isEmpty();
    }

    @Test
    void onePassStartsNoMoreRollsThanThePolicyAllows() {
        eks.yaml = "policy: {maxParallelRolls: 2}";
        Stream.of("tag nodegroup/a", "roll nodegroup/b", "roll nodegroup/c", "roll nodegroup/d")
                .forEach(text -> eks.ask(step(text)));

        assertThat(shown(eks.plan())).isEqualTo("Ready Ready Ready Held");
    }

    @Test
    void aPreviewPutsTheNetworkBeforeNodesAndNodesBeforeOtherAddons() {
        Stream.of("addon/coredns", "nodegroup/a", "addon/vpc-cni")
                .forEach(id -> eks.proposed.add(step("create " + id)));

        assertThat(verdicts(eks.plan()))
                .containsExactly(
                        "create addon/vpc-cni: Ready", "create nodegroup/a: Held", "create addon/coredns: Held");
        assertThat(Situation.steps(eks.previewed()))
                .containsExactly("create addon/vpc-cni", "create nodegroup/a", "create addon/coredns");
    }

    @Test
    void workThatHasNotStartedAndWorkThatEksAlreadyShowsBothCount() {
        eks.ask(step("roll nodegroup/a"));
        eks.ask(step("upgrade cluster/prod"));
        assertThat(verdicts(eks.plan())).containsExactly("upgrade cluster/prod: Held", "roll nodegroup/a: Ready");

        eks.proposed.clear();
        eks.records.put(ScriptedSituation.GROUP, eks.record().with(eks.operation(step("create nodegroup/a"))));
        eks.ask(step("create addon/coredns"));
        assertThat(verdicts(eks.plan())).containsExactly("create addon/coredns: Held");
    }

    /** The work is the other resource's actions. "running" means that the first is under way; "busy", someone else's. */
    private String hold(String text, String other, String work) {
        List<Action> actions = Stream.of(work.split(" "))
                .filter(word -> word.matches("[A-Z]+"))
                .map(Action::valueOf)
                .toList();
        Optional<Action> running = actions.stream().findFirst().filter(any -> work.startsWith("running"));
        StepOrder order = new StepOrder(eks.world());
        order.put(new StepOrder.Work(
                ResourceId.parse(other), Set.copyOf(actions), running.isPresent() || work.equals("busy"), running));
        return order.hold(step(text)).orElse("");
    }
}
