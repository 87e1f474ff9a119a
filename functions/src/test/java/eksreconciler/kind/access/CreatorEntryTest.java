package eksreconciler.kind.access;

import static eksreconciler.kind.PlanSummary.IAM;
import static eksreconciler.kind.PlanSummary.findings;
import static eksreconciler.kind.PlanSummary.or;
import static eksreconciler.kind.PlanSummary.steps;
import static eksreconciler.kind.PlanSummary.verdicts;
import static eksreconciler.kind.access.AccessEntryKindTest.IS_ADMIN;
import static eksreconciler.kind.access.AccessEntryKindTest.spec;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Landed;
import eksreconciler.plan.Preview;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.Situation;
import eksreconciler.plan.live.Catalog;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The entries that EKS makes for node roles and for the cluster's creator. */
class CreatorEntryTest {
    private final Situation eks = new Situation();

    @BeforeEach
    void aClusterWithNodes() {
        eks.offers.roles.put(IAM + "a", new Catalog.Role(IAM + "a", ""));
        eks.unowned("nodegroup/g", "ACTIVE nodeRole=" + Situation.NODE_ROLE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # declared mode    | declared | approve | steps after the hop   | finding
                               | a; b     |         |                       | ERROR ACCESS_ENTRIES_DISABLED
            CONFIG_MAP         | a        |         |                       | ERROR ACCESS_ENTRIES_DISABLED
            API_AND_CONFIG_MAP | a        |         | create a              |
            API_AND_CONFIG_MAP | a, ADMIN |         | create a, associate a | NOTE CREATOR_ENTRY
            API_AND_CONFIG_MAP | a, ADMIN | adopt:* | create a, associate a |
            API_AND_CONFIG_MAP | nodes    |         |                       | WARNING ENTRY_MADE_BY_EKS
            """)
    void onLeavingConfigMapEksMakesSomeEntriesItself(
            String mode, String declared, String approve, String steps, String finding) {
        eks.unowned("cluster/prod", "ACTIVE authenticationMode=CONFIG_MAP");
        String spec = (mode == null ? "" : "authenticationMode: " + mode + "\n") + spec(declared);
        Preview preview = eks.preview(spec, Stream.ofNullable(approve).toArray(String[]::new));

        assertThat(or(steps(preview)).replaceFirst("authenticate cluster/prod(, )?", ""))
                .isEqualTo(or(steps));
        assertThat(findings(preview)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # approve | the entry is | made, in seconds after the hop | its adoption
            adopt:*   | cluster      | 0                              | Ready
            adopt:*   | cluster      | 1                              | Blocked
            adopt:*   | namespace:x  | 0                              | Blocked
                      | cluster      | 0                              | Blocked
            """)
    void anApprovalGivenBeforeTheHopReachesOnlyTheCreatorsEntry(
            String approve, String scope, int seconds, String verdict) {
        String spec = "authenticationMode: API_AND_CONFIG_MAP\n" + spec("a, ADMIN");
        ResourceId cluster = eks.unowned("cluster/prod", "ACTIVE authenticationMode=CONFIG_MAP")
                .id();
        eks.consent = eks.preview(spec, Stream.ofNullable(approve).toArray(String[]::new))
                .consent();

        eks.unowned("cluster/prod", "ACTIVE authenticationMode=API_AND_CONFIG_MAP");
        Instant made = eks.unowned("access/" + IAM + "a", "ACTIVE " + IS_ADMIN + "=" + scope)
                .createdAt();
        eks.records.put(
                cluster,
                ResourceRecord.blank(cluster, cluster)
                        .with(new Landed("run", made.minusSeconds(seconds), null, false, List.of())));

        assertThat(verdicts(Situation.next(eks.unattended(spec)))).isEqualTo("adopt a: " + verdict);
    }

    @ParameterizedTest
    @CsvSource({"authenticationMode: API_AND_CONFIG_MAP, true", "'', false"})
    void whenNoHopIsUnderWayEveryMissingEntryIsOursToMake(String mode, boolean otherEntries) {
        if (otherEntries) {
            eks.unowned("access/" + IAM + "b", "ACTIVE");
        }
        Preview preview = eks.preview(mode + "\n" + spec("a, ADMIN; nodes"));

        assertThat(steps(preview)).isEqualTo("create a, create nodes, associate a");
        assertThat(preview.findings()).isEmpty();
    }
}
