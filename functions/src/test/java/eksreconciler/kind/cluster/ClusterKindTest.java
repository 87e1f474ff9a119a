package eksreconciler.kind.cluster;

import static eksreconciler.kind.PlanSummary.IAM;
import static eksreconciler.kind.PlanSummary.assertSends;
import static eksreconciler.kind.PlanSummary.findings;
import static eksreconciler.kind.PlanSummary.or;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Preview;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.Situation;
import eksreconciler.plan.live.Catalog;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The control plane, which starts on 1.32 in the mode API_AND_CONFIG_MAP. */
class ClusterKindTest {
    private static final String ADMIN = "ACTIVE accessPolicies.aws/AmazonEKSClusterAdminPolicy=cluster";
    private static final String UPGRADE = "version: '1.33'";

    private final Situation eks = new Situation();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # enabled | declared     | sent
            api       | [api, audit] | {types: [audit], enabled: true}
            api       | [audit]      | {types: [audit], enabled: true}, {types: [api], enabled: false}
            api       | []           | {types: [api], enabled: false}
            future    | [api]        | {types: [api], enabled: true}
            """)
    void loggingNamesEachKnownTypeThatChanges(String enabled, String declared, String sent) {
        eks.unowned("cluster/prod", "ACTIVE logging." + enabled + "=enabled");

        assertSends(
                eks.preview("logging: " + declared).steps().get(0),
                "{name: prod, logging: {clusterLogging: [" + sent + "]}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS has                            | declared                       | hops                   | finding
            ACTIVE                               | version: '1.32'                |                        |
            ACTIVE                               | version: '1.35'                | 1.33 1.34 1.35         |
            ACTIVE                               | version: '1.31'                |                        | WARNING CLUSTER_AHEAD
            ACTIVE                               | version: '1.36'                |                        | ERROR VERSION_NOT_OFFERED
            FAILED                               |                                |                        | ERROR CLUSTER_FAILED
            ACTIVE authenticationMode=CONFIG_MAP | authenticationMode: API        | API_AND_CONFIG_MAP API | ERROR APPROVAL_REQUIRED
            ACTIVE authenticationMode=API        | authenticationMode: API        |                        |
            ACTIVE                               | authenticationMode: CONFIG_MAP |                        | ERROR AUTHENTICATION_MODE_BACKWARDS
            ACTIVE authenticationMode=FUTURE     | authenticationMode: API        |                        | ERROR AUTHENTICATION_MODE_BACKWARDS
            """)
    void itMovesOnlyForwardAndOneHopACall(String live, String declared, String hops, String finding) {
        eks.unowned("cluster/prod", live);
        eks.unowned("access/" + IAM + "admin", ADMIN);
        roleExists("admin");
        Preview preview = eks.preview(or(declared));

        assertThat(preview.steps().stream()
                        .filter(step -> step.action() != Action.REFRESH)
                        .map(step -> SdkJson.write(step.request()))
                        .map(request -> request.path("version").asText()
                                + request.at("/accessConfig/authenticationMode").asText())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(or(hops));
        assertThat(findings(preview)).isEqualTo(finding);
    }

    @Test
    void awsAuthIsTurnedOffOnlyWithAnAdminAndAfterNamingWhoKeepsAccess() {
        assertThat(findings(eks.preview("authenticationMode: API", "disable-aws-auth:cluster/prod")))
                .isEqualTo("ERROR NO_CLUSTER_ADMIN");

        eks.unowned("access/" + IAM + "stranger", ADMIN);
        eks.unowned("access/" + IAM + "deleted", ADMIN);
        Stream.of("stranger", "planned", "dropped").forEach(this::roleExists);
        eks.ours("access/" + IAM + "dropped", "ACTIVE");
        Preview preview = eks.preview("authenticationMode: API\naccessEntries: [{principalArn: " + IAM + "planned}]");
        assertThat(preview.findings())
                .filteredOn(each -> each.resource().is(ResourceKind.CLUSTER))
                .first()
                .satisfies(each -> assertThat(each.message())
                        .contains("role/stranger", "role/planned")
                        .doesNotContain("role/dropped", "role/deleted"));
    }

    @Test
    void anUpgradeGoesAheadWithAWarningWhenEksGivesNoListOfVersions() {
        eks.offers.versions = null;

        assertThat(findings(eks.preview(UPGRADE))).isEqualTo("WARNING NOT_CHECKED");
        assertSends(eks.preview(UPGRADE).steps().get(1), "{name: prod, version: '1.33'}");
    }

    @Test
    void aVersionThatIsNotOfferedIsAnsweredWithThoseWithinReach() {
        assertThat(eks.preview("version: '1.36'").findings().get(0).fix()).contains("of 1.32, 1.33, 1.34, 1.35.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # whose  | node group                  | cluster | finding              | its fix says
            stranger | version=1.32                | 1.33    |                      |
            stranger | version=1.30                | 1.33    | WARNING NODEGROUP_LAGS | adopt it
            stranger | version=1.30                | 1.34    | ERROR NODEGROUP_LAGS | adopt it
            ours     | version=1.31                | 1.33    | WARNING NODEGROUP_LAGS | group's own version
            ours     | version=1.31                | 1.35    | ERROR NODEGROUP_LAGS | group's own version
            ours     | version=1.31 amiType=CUSTOM | 1.33    | WARNING NODEGROUP_LAGS | launch template
            stranger | amiType=CUSTOM              | 1.33    | WARNING CUSTOM_AMI   | AMI for 1.33
            stranger | version=1.32 amiType=CUSTOM | 1.34    | WARNING NODEGROUP_LAGS | adopt it
            """)
    void everyGroupMustBeAbleToFollow(String whose, String group, String cluster, String finding, String fix) {
        String spec = "version: '" + cluster + "'";
        eks.unowned("nodegroup/g", "ACTIVE " + group);
        if (whose.equals("ours")) {
            eks.ours("nodegroup/g", "ACTIVE");
            spec += "\nnodegroups: [{name: g" + (group.contains("CUSTOM") ? "" : ", version: '1.31'") + "}]";
        }
        List<Finding> found = eks.preview(spec).findings();

        assertThat(Situation.codes(found))
                .map(code -> code.replace(" version", ""))
                .isEqualTo(Stream.ofNullable(finding).toList());
        assertThat(found).allSatisfy(each -> assertThat(each.fix()).contains(fix));
    }

    @ParameterizedTest
    @CsvSource({"v1, WARNING ADDON_INCOMPATIBLE", "v2,", "unlisted,"})
    void anUnmanagedAddonThatWillBreakIsAWarning(String installed, String finding) {
        offerAddon();
        eks.unowned("addon/dns", "ACTIVE version=" + installed);

        assertThat(findings(eks.preview(UPGRADE))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # free in one subnet | in the other | finding
            2                    | 3            |
            2                    | 2            | ERROR NO_FREE_ADDRESSES
            2                    |              | WARNING SUBNET_NOT_FOUND
            """)
    void anUpgradeTakesFiveAddresses(int one, Integer other, String finding) {
        eks.unowned("cluster/prod", "ACTIVE subnets=a,b");
        eks.offers.subnets.put("a", new Catalog.Subnet("a", "vpc-1", one, false));
        Optional.ofNullable(other)
                .ifPresent(free -> eks.offers.subnets.put("b", new Catalog.Subnet("b", "vpc-1", free, false)));

        assertThat(findings(eks.preview(UPGRADE))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # insight | approve            | sent        | finding
            PASSING   |                    |             |
            UNKNOWN   |                    |             | WARNING INSIGHT_WARNING
            ERROR     |                    |             | ERROR INSIGHT_FAILING
            ERROR     | force:cluster/prod | force: true | WARNING INSIGHT_WARNING
            PASSING   | force:cluster/prod |             | NOTE APPROVAL_UNUSED
            """)
    void onlyAFailingInsightStopsAnUpgradeOrUsesAForce(String status, String approve, String sent, String finding) {
        eks.offers.insights.add(new Catalog.Insight("APIs", status, "Why."));
        Preview preview = eks.preview(UPGRADE, Stream.ofNullable(approve).toArray(String[]::new));

        assertSends(preview.steps().get(1), "{name: prod, version: '1.33', " + or(sent) + "}");
        assertThat(findings(preview)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource({
        "ACTIVE version=v1, WARNING INSIGHT_FAILING",
        ", WARNING INSIGHT_FAILING",
        "ACTIVE version=v2, ERROR INSIGHT_FAILING"
    })
    void anInsightMayYetClearIfThePlanInstallsOrUpdatesAnAddon(String live, String finding) {
        offerAddon();
        Optional.ofNullable(live).ifPresent(text -> eks.ours("addon/dns", text));
        eks.offers.insights.add(new Catalog.Insight("Add-ons", "ERROR", "Too old."));

        assertThat(findings(eks.preview(UPGRADE + "\naddons: [{name: dns, version: latest}]")))
                .isEqualTo(finding);
    }

    private void offerAddon() {
        KubernetesVersion live = KubernetesVersion.of("1.32");
        eks.offers.addons.put(
                "dns",
                List.of(
                        new Catalog.AddonRelease("v1", Set.of(live), Set.of()),
                        new Catalog.AddonRelease("v2", Set.of(live, live.next()), Set.of())));
    }

    private void roleExists(String name) {
        eks.offers.roles.put(IAM + name, new Catalog.Role(IAM + name, ""));
    }
}
