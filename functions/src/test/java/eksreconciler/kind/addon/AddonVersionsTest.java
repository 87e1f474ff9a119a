package eksreconciler.kind.addon;

import static eksreconciler.kind.PlanSummary.assertSends;
import static eksreconciler.kind.PlanSummary.findings;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Change;
import eksreconciler.plan.Preview;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.Situation;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.spec.KubernetesVersion;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which version an add-on gets, and when. The cluster starts on 1.32, and v2 stands for v1.2.0-eksbuild.1. */
class AddonVersionsTest {
    private final Situation eks = new Situation();

    @BeforeEach
    void offer() {
        List<Catalog.AddonRelease> releases = List.of(
                release("v2", "1.32 1.33 1.34", "1.33"),
                release("v0", "1.31 1.32", "1.31"),
                release("v3", "1.33 1.34", ""),
                release("v1", "1.32 1.33", "1.32"));
        eks.offers.addons.put("coredns", releases);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # installed | declared | cluster | insight | versions in turn
                        |          | 1.32    |         | v1
                        | latest   | 1.32    |         | v2
                        | v0       | 1.32    |         | v0
            v0          |          | 1.32    |         | ''
            v0          | default  | 1.32    |         | v1
            v2          | default  | 1.32    |         | ''
            v1          |          | 1.33    |         | 1.33
            v0          | v3       | 1.34    |         | v1 1.33 v3 1.34
            v1          | v3       | 1.34    |         | 1.33 v3 1.34
                        | v2       | 1.33    |         | v2 1.33
                        | v3       | 1.33    |         | v1 1.33 v3
            v0          | default  | 1.34    |         | v1 1.33 v2 1.34 v3
            v2          | default  | 1.33    |         | 1.33
            v3          | default  | 1.33    |         | 1.33
            # The old version may be what a failing insight objects to.
            v1          | v2       | 1.33    | WARNING | 1.33 v2
            v1          | v2       | 1.33    | ERROR   | v2 1.33
            v1          | default  | 1.33    | ERROR   | v2 1.33
            v0          | latest   | 1.33    | ERROR   | v2 1.33 v3
            """)
    void itGetsAVersionThatSuitsEachHop(
            String installed, String declared, String cluster, String insight, String path) {
        Optional.ofNullable(insight).ifPresent(status -> eks.offers.insights.add(new Catalog.Insight("x", status, "")));

        assertThat(path(eks.preview(spec("coredns", installed, declared, cluster))))
                .isEqualTo(path);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # installed | declared | cluster | finding                       | its fix names
            v0          | v7       | 1.32    | ERROR ADDON_VERSION_NOT_FOUND | v2, v1, v0
            v0          | v1       | 1.34    | ERROR ADDON_INCOMPATIBLE      | of v3, v2.
            v0          |          | 1.33    | ERROR ADDON_INCOMPATIBLE      | v2
                        |          | 1.34    | ERROR ADDON_INCOMPATIBLE      | v3
            v2          | latest   | 1.35    | ERROR ADDON_INCOMPATIBLE      | Remove the add-on
            v2          | v1       | 1.32    | WARNING ADDON_DOWNGRADE       | pin it
            v3          |          | 1.32    |                               |
            v1          | v2       | 1.33    |                               |
            """)
    void aVersionThatCannotWorkIsFoundBeforeAnyWrite(
            String installed, String declared, String cluster, String finding, String fix) {
        Preview preview = eks.preview(spec("coredns", installed, declared, cluster));

        assertThat(findings(preview)).isEqualTo(finding);
        assertThat(preview.findings()).allSatisfy(each -> assertThat(each.fix()).contains(full(fix)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # catalog | installed | declared | cluster | versions | findings on the add-on
            lacks it  |           | v1       | 1.32    |          | ERROR ADDON_NOT_FOUND name
            lacks it  |           | latest   | 1.32    |          | ERROR ADDON_NOT_FOUND name
            denied    | v0        | latest   | 1.32    |          | ERROR ALIAS_UNRESOLVED version
            denied    | v0        | v2       | 1.33    | 1.33 v2  | WARNING NOT_CHECKED version
            """)
    void withoutACatalogOnlyAPinCanGoAhead(
            String catalog, String installed, String declared, String cluster, String path, String finding) {
        eks.offers.addons.clear();
        eks.offers.denied = catalog.equals("denied");
        Preview preview = eks.preview(spec("coredns", installed, declared, cluster));

        assertThat(Situation.codes(preview.findings())).contains(finding);
        assertThat(preview.rejected() ? null : path(preview)).isEqualTo(path);
    }

    @Test
    void anAliasKeepsTheMeaningThatItHadWhenItWasApplied() {
        World behind = eks.unattended(spec("coredns", "v0", "latest", "1.32"));
        World current = eks.unattended(spec("coredns", "v2", "latest", "1.32"));
        eks.offers.addons.put("coredns", List.of(release("v9", "1.32", "1.32")));
        assertThat(Situation.next(current).decisions()).isEmpty();

        eks.offers.denied = true;
        assertThat(Situation.next(current).findings()).isEmpty();
        assertSends(
                Situation.next(behind).ready().get(0),
                full("{clusterName: prod, addonName: coredns, addonVersion: v2, resolveConflicts: NONE}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # add-on   | installed | declared | versions in turn
            vpc-cni    | v0        | v4       | v1.1.5-eksbuild.1 v3 v4
            vpc-cni    | v4        | v0       | v3 v1.1.5-eksbuild.1 v0
            vpc-cni    | v0        | v1       | v1
            kube-proxy | v0        | v4       | v4
            """)
    void onlyVpcCniStopsAtTheNewestPatchOfEachMinorThatSuits(
            String name, String installed, String declared, String path) {
        eks.offers.addons.put(
                name,
                Stream.of("v3", "v0", "v1", "v1.1.5-eksbuild.1", "v2", "v4")
                        .map(version -> release(version, version.equals("v2") ? "1.31" : "1.32", ""))
                        .toList());

        assertThat(path(eks.preview(spec(name, installed, declared, "1.32")))).isEqualTo(path);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # cluster | schema of v1                   | steps that send the values
            1.33      | {"type":"object"}              | v1
            1.33      | {"additionalProperties":false} | v3
            """)
    void valuesWaitForTheFirstVersionThatTakesThem(String cluster, String schema, String sentWith) {
        eks.offers.schemas.put(full("coredns v1"), schema);
        eks.offers.schemas.put(full("coredns v3"), "{\"type\":\"object\"}");
        Preview preview = eks.preview(spec("coredns", null, "v3, configurationValues: {a: 1}", cluster));

        assertThat(preview.findings()).isEmpty();
        assertThat(preview.steps())
                .map(step -> SdkJson.write(step.request()))
                .filteredOn(request -> request.has("configurationValues"))
                .map(request -> request.get("addonVersion").asText())
                .containsExactly(full(sentWith));
    }

    private String spec(String name, String installed, String declared, String cluster) {
        Optional.ofNullable(installed)
                .ifPresent(version -> eks.ours("addon/" + name, "ACTIVE version=" + full(version)));
        return "version: '%s'\naddons: [{name: %s, resolveConflicts: NONE%s}]"
                .formatted(cluster, name, declared == null ? "" : ", version: " + full(declared));
    }

    private static String path(Preview preview) {
        return preview.steps().stream()
                .filter(step -> step.action() != Action.REFRESH)
                .map(step -> Change.set(step.changes(), "").get(Field.VERSION))
                .collect(Collectors.joining(" "))
                .replaceAll("v1\\.(\\d)\\.0-eksbuild\\.1", "v$1");
    }

    private static String full(String text) {
        return text.replaceAll("\\bv(\\d)(?!\\.\\d)", "v1.$1.0-eksbuild.1");
    }

    private static Catalog.AddonRelease release(String version, String suits, String defaultFor) {
        return new Catalog.AddonRelease(full(version), minors(suits), minors(defaultFor));
    }

    private static Set<KubernetesVersion> minors(String text) {
        return text.isEmpty()
                ? Set.of()
                : Arrays.stream(text.split(" ")).map(KubernetesVersion::of).collect(Collectors.toSet());
    }
}
