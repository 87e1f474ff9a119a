package eksreconciler.kind.access;

import static eksreconciler.kind.PlanSummary.IAM;
import static eksreconciler.kind.PlanSummary.assertSends;
import static eksreconciler.kind.PlanSummary.findings;
import static eksreconciler.kind.PlanSummary.steps;
import static eksreconciler.kind.PlanSummary.verdicts;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Preview;
import eksreconciler.plan.Situation;
import eksreconciler.plan.live.Catalog;
import eksreconciler.spec.Finding;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Access entries: the calls, and the rules that keep people and nodes from being locked out. */
class AccessEntryKindTest {
    private static final String POLICY = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy";
    static final String IS_ADMIN = "accessPolicies." + POLICY;
    private static final String ADMIN = "accessPolicies: [{policyArn: '" + POLICY + "', accessScope: {type: cluster}}]";
    private static final String NARROW = ADMIN.replace("cluster}", "namespace, namespaces: [x]}");

    private final Situation eks = new Situation();

    @BeforeEach
    void offer() {
        Stream.of(IAM + "a", IAM + "b").forEach(arn -> eks.offers.roles.put(arn, new Catalog.Role(arn, "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS has                     | declared                          | sent
                                          | username: u, tags: {k: v}         | username: u, tags: {k: v, 'eks-reconciler:owner': us}
            username=u kubernetesGroups=g | kubernetesGroups: [h]             | username: u, kubernetesGroups: [h]
            username=u kubernetesGroups=g | username: v, type: STANDARD       | username: v, kubernetesGroups: [g]
            username=u | NARROW             | policyArn: 'POLICY', accessScope: {type: namespace, namespaces: [x]}
            IS_ADMIN=namespace:x          | accessPolicies: []                | policyArn: 'POLICY'
            """)
    void oneCallMakesTheChangeAndKeepsTheRestButOnlyForAPerson(String live, String declared, String sent) {
        Optional.ofNullable(live).ifPresent(text -> ours("a", text));
        String spec = spec("a, " + declared);

        assertThat(eks.preview(spec).steps())
                .singleElement()
                .satisfies(step -> assertSends(
                        step, "{clusterName: prod, principalArn: IAM/a, " + sent.replace("POLICY", POLICY) + "}"));
        assertThat(verdicts(Situation.next(eks.unattended(spec)))).endsWith("a: Left");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # whose  | EKS has            | declared           | steps       | finding
                     |                    | gone               | create gone | WARNING ROLE_NOT_FOUND
            ours     | username=u         | a, tags: {k: v}    | tag a       |
            ours     | username=u         | a, type: EC2_LINUX |             | ERROR IMMUTABLE_FIELD
            stranger | type=STANDARD      | a                  | adopt a     | ERROR APPROVAL_REQUIRED
            stranger | type=FARGATE_LINUX | a                  |             | WARNING ENTRY_MADE_BY_EKS
            """)
    void whoseEntryItIsDecidesWhatIsDone(String whose, String live, String declared, String steps, String finding) {
        if ("ours".equals(whose)) {
            ours("a", live);
        } else if (whose != null) {
            eks.unowned("access/" + IAM + "a", "ACTIVE " + live);
        }
        Preview preview = eks.preview(spec(declared));

        assertThat(steps(preview)).isEqualTo(steps);
        assertThat(findings(preview)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # b is         | declared                 | steps                           | finding
                           |                          | delete a                        | ERROR LAST_ADMIN
                           | a, accessPolicies: []    | disassociate a                  | ERROR LAST_ADMIN
                           | a, NARROW                | associate a                     | ERROR LAST_ADMIN
                           | a, NARROW; b, ADMIN      | create b, associate b, associate a |
            stranger       |                          | delete a                        | ERROR LAST_ADMIN
            stranger admin |                          | delete a                        |
            our admin      | b                        | delete a                        |
            our admin      | b, ADMIN                 | delete a                        |
            our admin      | a, NARROW; b, NARROW     | associate a, associate b        | ERROR LAST_ADMIN
            our admin      | a; b, accessPolicies: [] | disassociate b                  |
            our admin      | a, accessPolicies: []    | disassociate a, delete b        | ERROR LAST_ADMIN
            """)
    void someoneIsAlwaysLeftToAdministerTheCluster(String other, String declared, String steps, String finding) {
        ours("a", "IS_ADMIN=cluster");
        if ("our admin".equals(other)) {
            ours("b", "IS_ADMIN=cluster");
        } else if (other != null) {
            eks.unowned("access/" + IAM + "b", "ACTIVE " + (other.endsWith("admin") ? IS_ADMIN + "=cluster" : ""));
        }
        Preview preview = eks.preview(spec(declared), "delete:access/" + IAM + "a", "delete:access/" + IAM + "b");

        assertThat(steps(preview)).isEqualTo(steps);
        assertThat(preview.findings().stream()
                        .filter(Finding::blocks)
                        .map(each -> "ERROR " + each.code())
                        .findFirst())
                .isEqualTo(Optional.ofNullable(finding));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # group is | its role | declared                | the entry's delete
            ours       | a        | nodegroups: []          | Held
            ours       | a        | nodegroups: [{name: g}] | Blocked
            stranger   | a        | nodegroups: []          | Blocked
            stranger   | b        | nodegroups: []          | Ready
            """)
    void anEntryOutlivesTheNodesThatJoinThroughIt(String whose, String role, String spec, String verdict) {
        ours("a", "");
        String group = "ACTIVE version=1.32 nodeRole=" + IAM + role;
        if (whose.equals("ours")) {
            eks.ours("nodegroup/g", group);
        } else {
            eks.unowned("nodegroup/g", group);
        }

        assertThat(verdicts(eks.applying(spec, "delete:access/" + IAM + "a", "delete:nodegroup/g")))
                .contains("delete a: " + verdict);
    }

    @Test
    void aNewPolicyIsGrantedBeforeTheOldOneIsTakenAway() {
        eks.ours("access/" + IAM + "a", "ACTIVE accessPolicies.old=cluster", "accessPolicies.old");

        assertThat(steps(eks.preview(spec("a, ADMIN")))).isEqualTo("associate a, disassociate a");
    }

    @ParameterizedTest
    @CsvSource({"2998,", "2999, WARNING QUOTA"})
    void passingTheDefaultQuotaIsOnlyAWarning(int others, String finding) {
        IntStream.range(0, others).forEach(each -> eks.unowned("access/" + IAM + each, "ACTIVE"));
        ours("b", "");

        assertThat(findings(eks.preview(spec("a; b")))).isEqualTo(finding);
    }

    private void ours(String role, String fields) {
        eks.ours("access/" + IAM + role, "ACTIVE type=STANDARD " + fields.replace("IS_ADMIN", IS_ADMIN), IS_ADMIN);
    }

    /** Entries are parted by semicolons, and each starts with the name of its role. */
    static String spec(String entries) {
        return Stream.ofNullable(entries)
                .flatMap(all -> Arrays.stream(all.split("; ")))
                .map(entry ->
                        "{principalArn: " + IAM + entry.replace("ADMIN", ADMIN).replace("NARROW", NARROW) + "}")
                .collect(Collectors.joining(", ", "accessEntries: [", "]"));
    }
}
