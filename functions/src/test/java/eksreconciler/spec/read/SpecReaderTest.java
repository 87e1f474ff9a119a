package eksreconciler.spec.read;

import static eksreconciler.spec.read.Samples.FULL;
import static eksreconciler.spec.read.Samples.only;
import static eksreconciler.spec.read.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Spec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.eks.model.AMITypes;

class SpecReaderTest {
    @ParameterizedTest(name = "{1}: {0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            nodeGroups: []                                        | UNKNOWN_KEY   | 2 | Did you mean 'nodegroups'?
            verison: "1.33"                                       | UNKNOWN_KEY   | 2 | Did you mean 'version'?
            nodegroups:;- name: a;  minSize: 1                    | UNKNOWN_KEY   | 4 | It belongs under 'scalingConfig'
            nodegroups:;- name: a;  instanceType: t3.small        | UNKNOWN_KEY   | 4 | Did you mean 'instanceTypes'?
            zzz: 1                                                | UNKNOWN_KEY   | 2 | The keys here are cluster, version
            logging: [];logging: [api]                            | DUPLICATE_KEY | 3 | first on line 2
            addons:;- name: a;- name: a                           | DUPLICATE     | 4 | addon/a is declared more than once
            addons:;- version: latest                             | MISSING_KEY   | 3 | 'name' is missing
            logging:;- api;- audti                                | INVALID_VALUE | 4 | Did you mean 'audit'?
            logging: api                                          | WRONG_TYPE    | 2 | must be a list, but is 'api'
            policy: {autoRetries: many}                           | WRONG_TYPE    | 2 | must be a whole number
            policy: {autoRetries: 99999999999999}                 | INVALID_VALUE | 2 | The maximum is 100
            version: 1.3                                          | AMBIGUOUS     | 2 | as "1.30"
            version: v1.33.2                                      | INVALID_VALUE | 2 | a major and a minor version only
            version: ${K8S}                                       | PLACEHOLDER   | 2 | '${K8S}' is a placeholder
            version: {{ version }}                                | PLACEHOLDER   | 2 | placeholder
            logging: [${LOGS}]                                    | PLACEHOLDER   | 2 | '${LOGS}'
            nodegroupDefaults:;  nodeRole: arn:aws:iam::<account>:role/n | PLACEHOLDER | 3 | '<account>'
            nodegroupDefaults:;  nodeRole: nodes                  | INVALID_VALUE | 3 | an IAM role's ARN
            nodegroupDefaults:;  labels:;    a:                   | AMBIGUOUS     | 4 | 'a' has no value
            nodegroupDefaults:;  amiType: AL2023_x86_64_STANDRAD  | INVALID_VALUE | 3 | Did you mean 'AL2023_x86_64_STANDARD'?
            nodegroupDefaults:;  amiType: AL2023_x86_64           | INVALID_VALUE | 3 | Did you mean 'AL2023_
            nodegroupDefaults:;  capacityType: SOPT               | INVALID_VALUE | 3 | Did you mean 'SPOT'?
            nodegroups:;- name: -a                                | INVALID_VALUE | 3 | Start with a letter or digit
            nodegroups:;- name: a;  updateConfig: {maxUnavailable: 101} | INVALID_VALUE | 4 | The maximum is 100
            addons:;- name: a;  serviceAccountRoleArn:            | AMBIGUOUS     | 4 | write null to take it away
            addons:;- name: a;  serviceAccountRoleArn: ""         | INVALID_VALUE | 4 | null takes the role away
            addons:;- name: a;  configurationValues: '{"a": 1'    | SYNTAX        | 4 | In the text of configurationValues
            addons:;- name: a;  configurationValues: values.yaml  | WRONG_TYPE    | 4 | A file name is not followed
            addons:;- name: a;  configurationValues: {mode: 0644} | AMBIGUOUS     | 4 | octal
            policy:;  rollWindow: {start: "25:00", hours: 1}      | INVALID_VALUE | 3 | 24-hour time
            policy:;  rollWindow: {start: "02:00", hours: 169}    | INVALID_VALUE | 3 | The maximum is 168
            policy:;  rollWindow: {start: "02:00", hours: 1, days: []} | INVALID_VALUE | 3 | at least 1
            policy:;  rollWindow: {start: "02:00", hours: 1, timezone: Europe/Berln} | INVALID_VALUE | 3 | 'Europe/Berlin'?
            policy: *nowhere                                      | SYNTAX        | 2 | '*nowhere' has no complete anchor
            x-a: &a [*a]                                          | SYNTAX        | 2 | '*a' has no complete anchor
            version: !Ref Version                                 | SYNTAX        | 2 | '!Ref'
            ---;cluster: other                                    | SYNTAX        | 3 | A second YAML document
            policy:;\tdrift: report                               | SYNTAX        | 3 | Indent with spaces
            logging: [api;addons: []                              | SYNTAX        | 3 | starts on line 2
            <<<<<<< HEAD;version: "1.33"                          | SYNTAX        | 2 | merge conflict
            version: "1.\u000733"                                 | ENCODING      | 2 | U+0007
            x-a: 1;```                                               | SYNTAX        | 3 | Markdown fences
            version:\u00A0"1.33";addons: []                       | SYNTAX        | 3 | Line 2 holds a non-breaking space
            kind: ClusterConfig                                   | EKSCTL_FILE   | 2 | eksr convert
            """)
    void namesTheCauseAndTheLine(String lines, String code, int line, String words) {
        ParsedSpec parsed = SpecReader.read("cluster: prod\n" + lines.replace(';', '\n'));

        assertThat(only(parsed, code, words).line()).isEqualTo(line);
        assertThat(parsed.spec()).isEmpty();
    }

    @Test
    void refusesWhatIsNoSpecAtAll() {
        only(SpecReader.read("# nothing\n"), "EMPTY_SPEC", "empty");
        only(SpecReader.read("- cluster: prod"), "WRONG_TYPE", "a list");
        only(SpecReader.read("version: '1.33'"), "MISSING_KEY", "'cluster'");
        only(SpecReader.read("cluster:"), "MISSING_KEY", "'cluster'");
        only(SpecReader.read("{\"cluster\": \"a\",\n\"cluster\": \"b\"}"), "DUPLICATE_KEY", "line 1");
    }

    @Test
    void givesFindingsOfEveryStageAtOnceAndNoneThatMerelyFollow() {
        ParsedSpec parsed = SpecReader.read("""
                cluster: prod
                nodegroups:
                  - name: a
                    lables: {}
                    launchTemplate: {id: workers}
                    scalingConfig: {maxSize: 6, desiredSize: 23}
                    taints: [{key: k, effect: Never}]
                """);

        assertThat(parsed.findings())
                .map(f -> f.line() + " " + f.code() + " " + f.resource() + " " + f.field())
                .containsExactly(
                        "4 UNKNOWN_KEY nodegroup/a lables",
                        "5 INVALID_VALUE nodegroup/a launchTemplate.id",
                        "6 INVALID_SIZE nodegroup/a scalingConfig.desiredSize",
                        "7 INVALID_VALUE nodegroup/a taints.0.effect");
    }

    @ParameterizedTest
    @CsvSource({"amiType: WINDOWS_CORE_2028_x86_64", "amiType: BOTTLEROCKET_x86_64_NEURON", "capacityType: RESERVED"})
    void letsANewValueThroughWithAWarning(String field) {
        ParsedSpec parsed = SpecReader.read("{cluster: prod, nodegroups: [{name: a, " + field + "}]}");

        only(parsed, "UNKNOWN_VALUE", "sent to EKS as it is");
        assertThat(parsed.valid()).isTrue();
    }

    @Test
    void knowsEveryAmiTypeOfTheSdk() {
        assertThat(SpecSchema.ROOT.field("nodegroupDefaults").field("amiType").words())
                .containsExactlyInAnyOrderElementsOf(
                        AMITypes.knownValues().stream().map(AMITypes::toString).toList());
    }

    @ParameterizedTest
    @CsvSource({
        "delete:nodegroup/old, APPROVAL_NEEDS_FINGERPRINT",
        "adopt:*, APPROVAL_NEEDS_FINGERPRINT",
        "kill:addon/a@3f9a1c, INVALID_APPROVAL"
    })
    void leavesAFaultyApprovalOutAndKeepsTheSpec(String approval, String code) {
        ParsedSpec parsed = SpecReader.read("cluster: prod\napprove:\n- " + approval);

        assertThat(only(parsed, code, "Paste").line()).isEqualTo(3);
        assertThat(parsed.spec().orElseThrow().approve()).isEmpty();
        assertThat(parsed.valid()).isFalse();
    }

    @Test
    void mergesDefaultsKeyByKeyWithTheGroupWinning() {
        Spec merged = spec("""
                cluster: prod
                nodegroupDefaults:
                  subnets: [subnet-1, subnet-2]
                  labels: {a: x, name: y}
                  launchTemplate: {name: shared, version: $Latest}
                  updateConfig: {maxUnavailable: 2, updateStrategy: MINIMAL}
                  rollAfter: [canary]
                nodegroups:
                  - {name: canary, labels: {}, launchTemplate: {}, updateConfig: {}}
                  - {name: b, subnets: [subnet-3], labels: {a: z, id: w}, launchTemplate: {id: lt-1},
                     updateConfig: {maxUnavailablePercentage: 10}}
                """);

        assertThat(merged).isEqualTo(spec("""
                cluster: prod
                nodegroups:
                  - {name: canary, subnets: [subnet-1, subnet-2], labels: {}, rollAfter: []}
                  - {name: b, subnets: [subnet-3], labels: {a: z, name: y, id: w}, launchTemplate: {id: lt-1, version: $Latest},
                     updateConfig: {maxUnavailablePercentage: 10, updateStrategy: MINIMAL}, rollAfter: [canary]}
                """));
        assertThat(merged.nodegroups().get(0).labels()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "nodegroup/workers, launchTemplate.version, 26",
        "nodegroup/workers, labels.example.com/gpu, 29",
        "nodegroup/workers, labels.tier, 17",
        "nodegroup/workers, subnets, 15",
        "nodegroup/workers, taints.batch, 31",
        "nodegroup/workers, taints[0].effect, 31",
        "nodegroup/workers, diskSize, 23",
        "nodegroup/canary, , 19",
        "addon/vpc-cni, configurationValues.env.WARM_IP_TARGET, 39",
        "addon/vpc-cni, configurationValues.env.OTHER, 38",
        "cluster/prod, authenticationMode, 3",
        "cluster/prod, , 1",
        "podidentity/data/loader, roleArn, 12",
        "nodegroup/gone, version, "
    })
    void locatesALaterFinding(String resource, String field, Integer line) {
        Finding finding =
                Finding.error("ANY", ResourceId.parse(resource), "m", "f").at(field);

        assertThat(SpecReader.read(FULL).locate().apply(finding).line()).isEqualTo(line);
    }

    @Test
    void reportsAMistakeInTheDefaultsOnceAndAGroupsOwnApart() {
        String json = """
                {'cluster': 'prod', 'nodegroupDefaults': {'labels': {'k8s.io/a': 'b'}}, 'nodegroups': [\
                {'name': 'a'}, {'name': 'b', 'labels': {'c': 'd'}}, {'name': 'own', 'labels': {'k8s.io/a': 'b'}}]}""";

        for (ParsedSpec parsed : List.of(SpecReader.read(json), fromTree(json))) {
            assertThat(parsed.findings())
                    .map(f -> f.resource() + " " + f.field())
                    .containsExactly("cluster/prod nodegroupDefaults.labels.k8s.io/a", "nodegroup/own labels.k8s.io/a");
            assertThat(parsed.findings().get(0).message()).endsWith("This applies to nodegroup/a, nodegroup/b.");
        }
    }

    @Test
    void blamesTheOnlyGroupThatADefaultDoesNotSuit() {
        ParsedSpec parsed = SpecReader.read(
                "{cluster: prod, nodegroupDefaults: {diskSize: 20}, nodegroups: [{name: a}, {name: b, launchTemplate: {name: t}}]}");

        assertThat(only(parsed, "CONFLICTING_KEYS", "diskSize").resource()).hasToString("nodegroup/b");
    }

    @Test
    void foldsAnExecutionsWarningsIntoTheOneThatTheFileGave() {
        ParsedSpec file = SpecReader.read(
                "cluster: prod\nnodegroupDefaults:\n  tags: {team: R&D}\nnodegroups: [{name: a}, {name: b}]");
        Finding once = only(file, "UNUSUAL_TAG", "nodegroup/a, nodegroup/b");
        ParsedSpec sent =
                SpecReader.read(Json.MAPPER.<JsonNode>valueToTree(file.spec().orElseThrow()));

        assertThat(once.line()).isEqualTo(3);
        assertThat(sent.findings()).map(file.locate()).containsExactly(once, once);
    }

    @Test
    void locatesThroughAnchors() {
        ParsedSpec parsed = SpecReader.read(
                "cluster: prod\nx-base: &base\n  diskSize: 20\nnodegroups:\n- <<: *base\n  name: a\n  launchTemplate: {name: t}");

        assertThat(only(parsed, "CONFLICTING_KEYS", "diskSize").line()).isEqualTo(3);
    }

    @Test
    void keepsARoleTakenAwayApartFromOneOmitted() {
        Spec spec = spec(FULL);
        Spec stored = Json.read(Json.write(spec), Spec.class);

        assertThat(stored).isEqualTo(spec);
        assertThat(stored.addons().get(0).serviceAccountRoleArn().isNull()).isTrue();
        assertThat((Object) stored.addons().get(1).serviceAccountRoleArn()).isNull();
    }

    @Test
    void takesANumberFromATreeOnlyWhereNoZeroCanBeLost() {
        assertThat(fromTree("{'cluster':'a','version':1.33}")
                        .spec()
                        .orElseThrow()
                        .version())
                .isEqualTo(new KubernetesVersion(1, 33));
        assertThat(only(fromTree("{'cluster':'a','version':1.30}"), "AMBIGUOUS", "\"1.30\"")
                        .line())
                .isNull();
        only(
                fromTree("{'cluster':'a','nodegroups':[{'name':'a','labels':{'v':2.10}}]}"),
                "AMBIGUOUS",
                "trailing zeros");
    }

    @Test
    void showsControlCharactersAsEscapes() {
        only(SpecReader.read("cluster: \"a\\e[2J\\u202Eb\""), "INVALID_VALUE", "'a\\u001B[2J\\u202Eb'");
    }

    private static ParsedSpec fromTree(String json) {
        return SpecReader.read(Json.read(json.replace('\'', '"'), JsonNode.class));
    }
}
