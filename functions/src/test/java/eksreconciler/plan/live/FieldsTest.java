package eksreconciler.plan.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Situation;
import eksreconciler.spec.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Equal meaning is equal text. */
class FieldsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a": 1, "b": {"c": 2}}      | {"b": {"c": 2}, "a": 1.0}   | true
            {"a": [{"x": 1, "y": 2.50}]} | {"a": [{"y": 2.5, "x": 1}]} | true
            {"a": [{"x": 1}]}            | {"a": [{"x": 2}]}           | false
            {"a": [1, 2]}                | {"a": [2, 1]}               | false
            {"a": 1}                     | {"a": "1"}                  | false
            {"a.b": 1}                   | {"a": {"b": 1}}             | false
            {"a": {}}                    | {}                          | false
            """)
    void treesAreEqualByMeaning(String left, String right, boolean equal) {
        assertThat(tree(left).equals(tree(right))).isEqualTo(equal);
    }

    @Test
    void aLongLeafIsStoredShortAndStillComparedWhole() {
        String json = "{\"a\": {\"b\": \"" + "x".repeat(5000) + "%s\"}}";

        assertThat(tree(json.formatted(1)).text("a.b"))
                .hasSizeBetween(1, 200)
                .isNotEqualTo(tree(json.formatted(2)).text("a.b"));
    }

    @Test
    void aBlockComesBackWithItsTypes() {
        JsonNode block =
                Json.read("{\"on\": true, \"max\": 2, \"mode\": \"MINIMAL\", \"rules\": [{\"a\": 1}]}", JsonNode.class);

        assertThat(Fields.builder().block("b.", block).put("c", 1).build().block("b."))
                .isEqualTo(block);
    }

    @Test
    void listsHaveNoOrderAndAnOmittedOneIsNotAnEmptyOne() {
        Fields fields = Fields.builder()
                .list("two", List.of("b", "a"))
                .list("empty", List.of())
                .list("omitted", null)
                .build();

        assertThat(fields.values()).containsOnlyKeys("two", "empty");
        assertThat(fields.list("two")).containsExactly("a", "b");
        assertThat(fields.list("empty")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1.9.3-eksbuild.10 | v1.9.3-eksbuild.9 | 1  | 0
            v1.9.9             | v1.10.0           | -1 | -1
            1.32.0-20250101    | 1.32.0-20250101   | 0  | 0
            """)
    void versionsAreOrderedByTheirNumbers(String left, String right, int order, int minors) {
        assertThat(Integer.signum(Versions.compare(left, right))).isEqualTo(order);
        assertThat(Integer.signum(Versions.compareMinors(left, right))).isEqualTo(minors);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # principal               | policy       | namespace | admin
            role/ops                  | ClusterAdmin |           | true
            role/ops                  | ClusterAdmin | team      | false
            role/ops                  | Admin        |           | false
            role/aws-service-role/eks | ClusterAdmin |           | false
            """)
    void anAdminCanSignInAndHasTheWholeCluster(String principal, String policy, String namespace, boolean admin) {
        String scope =
                namespace == null ? Field.scope("cluster", List.of()) : Field.scope("namespace", List.of(namespace));
        Live entry = new Situation()
                .unowned(
                        "access/arn:aws:iam::1:" + principal,
                        "ACTIVE " + Field.POLICIES + "arn/AmazonEKS" + policy + "Policy=" + scope);

        assertThat(Admins.includes(entry)).isEqualTo(admin);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows               | healthy | known
            ACTIVE                    | true    | true
            ACTIVE issue=AccessDenied | false   | true
            DEGRADED                  | false   | true
            PENDING                   | false   | true
            UPDATE_FAILED             | false   | true
            HIBERNATING               | false   | false
            """)
    void onlyAnActiveResourceWithoutIssuesIsHealthy(String text, boolean healthy, boolean known) {
        Live group = new Situation().unowned("nodegroup/a", text);

        assertThat(group.healthy()).isEqualTo(healthy);
        assertThat(group.statusKnown()).isEqualTo(known);
    }

    @Test
    void aDeniedReadDoesNotProveThatSomethingIsMissing() {
        assertThat(Lookup.of(Optional.empty()).missing()).isTrue();
        assertThat(Lookup.of(Optional.of(1)).missing()).isFalse();
        assertThat(Lookup.denied("No.").missing()).isFalse();
    }

    private static Fields tree(String json) {
        return Fields.builder().tree("", Json.read(json, JsonNode.class)).build();
    }
}
