package eksreconciler.plan;

import static eksreconciler.plan.ScriptedSituation.GROUP;
import static eksreconciler.plan.ScriptedSituation.step;
import static eksreconciler.plan.Situation.NOW;
import static eksreconciler.plan.Situation.codes;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Approval;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.UntagResourceRequest;

/** What is ours, and what may be done to it. */
class OwnershipTest {
    private final ScriptedSituation eks = new ScriptedSituation();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # our record | owner tag | ours
            arn          | theirs    | true
            none         | us        | false
            create       | us        | true
            create       | theirs    | false
            tag          | us        | false
            """)
    void weOwnWhatWeRecordedOrAreCreating(String record, String tag, boolean ours) {
        if (record.equals("arn")) {
            eks.ours("nodegroup/a", "ACTIVE");
        }
        Live group = eks.unowned(
                "nodegroup/a", "ACTIVE " + Field.OWNER + "=" + (tag.equals("us") ? eks.installation.name() : tag));
        if (Set.of("create", "tag").contains(record)) {
            eks.records.put(GROUP, eks.record().with(eks.operation(step(record + " nodegroup/a"))));
        }

        assertThat(eks.world().owns(group)).isEqualTo(ours);
        assertThat(Ownership.adopt(eks.world(), group)
                        .need()
                        .orElseThrow()
                        .why()
                        .contains("tagged as owned by"))
                .isEqualTo(tag.equals("theirs"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # status      | create failed | approved | step     | needs
            ACTIVE        | false         | delete   | DELETE   | DELETE
            ACTIVE        | false         | release  | RELEASE  | RELEASE
            CREATE_FAILED | false         | force    | CLEAN_UP |
            DELETE_FAILED | true          | force    | CLEAN_UP |
            DELETE_FAILED | false         | force    | DELETE   | DELETE
            """)
    void whatTheSpecDropsGoesOnlyWithApprovalUnlessItNeverLived(
            String status, boolean failed, String verb, Action action, Approval.Verb needs) {
        eks.ours("nodegroup/a", status);
        eks.ours("nodegroup/declared-0a0a0a", "ACTIVE");
        eks.unowned("nodegroup/foreign", "ACTIVE");
        if (failed) {
            eks.tried(
                    Attempts.NONE.failed(new Setback(Action.CREATE, List.of(), "", NOW, "", 1, null, 0, false), false));
        }

        assertThat(dropped(verb)).singleElement().satisfies(only -> {
            assertThat(only.action()).isEqualTo(action);
            assertThat(only.need().map(Need::verb)).isEqualTo(Optional.ofNullable(needs));
        });
    }

    @Test
    void aReleaseRemovesOurTagButNotAnotherInstallations() {
        eks.ours("nodegroup/a", "ACTIVE");
        assertThat(((UntagResourceRequest) dropped("release").get(0).request()).tagKeys())
                .containsExactly(Field.OWNER_TAG_KEY);

        eks.unowned("nodegroup/a", "ACTIVE " + Field.OWNER + "=theirs");
        assertThat(dropped("release").get(0).changes()).extracting(Change::to).containsExactly("theirs");
    }

    @Test
    void onlyTagsThatWeSetAreRemovedAndTheyGoFirst() {
        eks.ours("nodegroup/a", "ACTIVE version=1.32 tags.old=1 tags.foreign=1", "tags.old");
        Preview preview = eks.preview("nodegroups: [{name: a, tags: {new: x}}]");

        assertThat(preview.steps())
                .extracting(each -> each.changes().toString())
                .containsExactly("[tags.old: 1 -> (none)]", "[tags.new: (none) -> x]");
        assertThat(Forecast.after(preview.steps().subList(0, 1), eks.world())
                        .record(GROUP)
                        .keys())
                .isEmpty();
        assertThat(Forecast.after(preview.steps().subList(1, 2), eks.world())
                        .record(GROUP)
                        .keys())
                .containsExactly("tags.new", "tags.old");
        assertThat(eks.preview("nodegroups: [{name: a}]").steps()).isEmpty();
        assertThat(Ownership.tags(eks.world(), Map.of("a", "b")))
                .isEqualTo(Map.of("a", "b", Field.OWNER_TAG_KEY, "us"));
    }

    @ParameterizedTest
    @CsvSource({"49, false", "50, true"})
    void theOwnerTagMustFitAmongFifty(int tags, boolean rejected) {
        IntStream.range(0, tags).forEach(n -> eks.unowned("nodegroup/a", "ACTIVE tags.t" + n + "=x"));
        eks.proposed.add(Ownership.adopt(eks.world(), eks.live.get(GROUP)));

        assertThat(eks.previewed("adopt:*").rejected()).isEqualTo(rejected);
    }

    @ParameterizedTest
    @CsvSource({
        "09:00, GUARDED, true, 1",
        "09:00, GUARDED, false, 2",
        "09:00, DISRUPTIVE, true, 1",
        "10:00, DISRUPTIVE, true, 2",
        "10:00, GUARDED, true, 1"
    })
    void aChangeThatMustWaitDoesNotHoldUpTheOthers(String opens, Risk risk, boolean asked, int parts) {
        Live group = eks.ours("nodegroup/a", "ACTIVE");
        eks.yaml = "policy: {rollWindow: {start: '" + opens + "', hours: 2}}";
        Step whole = step("configure nodegroup/a risky=1>2>" + risk + " harmless=1>2");
        if (asked) {
            eks.request(whole);
        }
        Proposals out = new Proposals(eks.world());
        out.split(
                group,
                Action.CONFIGURE,
                whole.changes(),
                part -> Step.of(GROUP, GROUP, Action.CONFIGURE, whole.request(), part));

        assertThat(out.steps().get(GROUP)).hasSize(parts);
        assertThat(out.steps().get(GROUP).get(0).changes())
                .extracting(Change::field)
                .contains("harmless");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # role              | passable  | IAM has     | trusting | findings
            111122223333:role/x | *:role/?  | role/x      | ec2      | []
            111122223333:role/x | *:role/y* | role/x      | ec2      | [ERROR ROLE_NOT_PASSABLE f]
            999999999999:role/x | *         | role/x      | ec2      | [ERROR ROLE_IN_OTHER_ACCOUNT f]
            111122223333:role/y | *         | role/x      | ec2      | [ERROR ROLE_NOT_FOUND f]
            111122223333:role/x | *         | role/path/x | ec2      | [WARNING ROLE_NOT_FOUND f]
            111122223333:role/x | *         | role/x      | lambda   | [WARNING ROLE_NOT_TRUSTED f]
            111122223333:role/x | *         | denied      | ec2      | [WARNING NOT_CHECKED f]
            """)
    void aRoleIsCheckedBeforeItIsPassed(String role, String passable, String known, String trusts, String expected) {
        String account = "arn:aws:iam::111122223333:";
        eks.installation = new Installation("us", List.of("*"), List.of(passable));
        eks.offers.roles.put(account + "role/x", new Catalog.Role(account + known, trusts));
        eks.offers.denied = known.equals("denied");
        RoleCheck.passed(eks.world(), GROUP, "f", "arn:aws:iam::" + role, Optional.of("ec2"), false, eks.found::add);

        assertThat(codes(eks.found)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "111122223333:role/new, [WARNING ROLE_NOT_FOUND f]",
        "111122223333:user/ada, []",
        "999999999999:role/x, []"
    })
    void onlyOurAccountsRolesAreLookedUpAsPrincipals(String principal, String expected) {
        RoleCheck.named(eks.world(), GROUP, "f", "arn:aws:iam::" + principal, eks.found::add);

        assertThat(codes(eks.found)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({"absent, true", "installed, false", "declared, false"})
    void aRoleForPodsMayBeNewAndWantsTheAgent(String agent, boolean warned) {
        eks.yaml = agent.equals("declared") ? "addons: [{name: eks-pod-identity-agent}]" : "";
        eks.unowned(agent.equals("installed") ? "addon/eks-pod-identity-agent" : "addon/coredns", "ACTIVE");
        RoleCheck.forPods(eks.world(), GROUP, "f", Situation.NODE_ROLE + "-new", eks.found::add);

        assertThat(codes(eks.found)).startsWith("WARNING ROLE_NOT_FOUND f");
        assertThat(codes(eks.found).contains("WARNING NO_POD_IDENTITY_AGENT f")).isEqualTo(warned);
    }

    private List<Step> dropped(String verb) {
        World world = eks.asked("nodegroups: [{name: declared}]", verb + ":nodegroup/a");
        Proposals out = new Proposals(world);
        Ownership.drop(
                world,
                out,
                ResourceKind.NODEGROUP,
                live -> DeleteNodegroupRequest.builder().build(),
                (live, delete) -> delete);
        return out.steps().values().stream().flatMap(List::stream).toList();
    }
}
