package eksreconciler.spec.rules;

import static eksreconciler.spec.read.Samples.only;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.read.SpecReader;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpecRulesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            scalingConfig: {maxSize: 6, desiredSize: 23}       | INVALID_SIZE     | desiredSize 23 is above maxSize 6
            scalingConfig: {minSize: 3, desiredSize: 2}        | INVALID_SIZE     | desiredSize 2 is below minSize 3
            scalingConfig: {minSize: 3, maxSize: 2}            | INVALID_SIZE     | minSize 3 is above maxSize 2
            scalingConfig: {maxSize: 2}, updateConfig: {maxUnavailable: 3} | INVALID_SIZE | above maxSize 2
            updateConfig: {maxUnavailable: 1, maxUnavailablePercentage: 5} | CONFLICTING_KEYS | not both
            nodeRepairConfig: {maxParallelNodesRepairedCount: 1, maxParallelNodesRepairedPercentage: 5} | CONFLICTING_KEYS | not both
            labels: {kubernetes.io/test: a}                    | RESERVED_LABEL   | is reserved. Write 'node.kubernetes.io/test'
            labels: {eks.amazonaws.com/test: a}                | RESERVED_LABEL   | is reserved
            labels: {node-role.kubernetes.io/test: a}          | RESERVED_LABEL   | The kubelet will not start
            labels: {sigs.k8s.io/test: a}                      | RESERVED_LABEL   | Write 'node.kubernetes.io/test'
            labels: {a: ""}                                    | INVALID_LABEL    | empty value
            labels: {a: two words}                             | INVALID_LABEL    | not a valid label value
            labels: {Example.com/a: b}                         | INVALID_LABEL    | lower-case prefix
            taints: [{key: a/b/c, effect: NO_EXECUTE}]         | INVALID_TAINT    | not a valid taint key
            taints: [{key: a, value: -b, effect: NO_EXECUTE}]  | INVALID_TAINT    | not a valid taint value
            tags: {"AWS:x": a}                                 | RESERVED_TAG     | Only AWS
            tags: {"eks-reconciler:owner": a}                  | RESERVED_TAG     | set for you
            launchTemplate: {id: lt-1, name: a}                | CONFLICTING_KEYS | not both
            launchTemplate: {id: lt-1}, diskSize: 50           | CONFLICTING_KEYS | block device mappings
            launchTemplate: {id: lt-1}, remoteAccess: {ec2SshKey: k} | CONFLICTING_KEYS | refuses remoteAccess
            launchTemplate: {id: lt-1}, amiType: CUSTOM, version: "1.33" | CONFLICTING_KEYS | refuses a version
            launchTemplate: {id: lt-1}, amiType: CUSTOM, releaseVersion: latest | CONFLICTING_KEYS | refuses a releaseVersion
            releaseVersion: 1.31.7-20250519                    | RELEASE_MISMATCH | is for Kubernetes 1.31, but the group is to run 1.33
            releaseVersion: 1.39.1-8c2d0a1f, amiType: AL2023_ARM_64_STANDARD | RELEASE_MISMATCH | not an Amazon Linux release
            releaseVersion: 1.33.0-20250519, amiType: BOTTLEROCKET_x86_64 | RELEASE_MISMATCH | not a Bottlerocket release
            releaseVersion: latest, amiType: WINDOWS_CORE_2022_x86_64 | RELEASE_MISMATCH | Windows
            amiType: AL2_x86_64                                | AMI_TYPE_RETIRED | the last is for 1.32
            amiType: AL2023_x86_64_STANDARD, instanceTypes: [m7g.large] | ARCHITECTURE_MISMATCH | AL2023_ARM_64_STANDARD
            instanceTypes: [g5.xlarge, g5g.xlarge]             | ARCHITECTURE_MISMATCH | different architectures
            amiType: BOTTLEROCKET_x86_64, warmPoolConfig: {reuseOnScaleIn: true} | CONFLICTING_KEYS | warm pool
            version: "1.34"                                    | VERSION_AHEAD_OF_CLUSTER | above the cluster's 1.33
            rollAfter: [wrokers]                               | UNKNOWN_NODEGROUP | Did you mean 'workers'?
            rollAfter: [workers]                               | ROLL_CYCLE       | workers after workers
            """)
    void refusesAGroupAndStillGivesTheSpecForLiveChecks(String fields, String code, String words) {
        ParsedSpec parsed = group(fields);

        Finding finding = only(parsed, code, words);
        assertThat(finding.resource()).hasToString("nodegroup/workers");
        assertThat(finding.line()).isEqualTo(4);
        assertThat(finding.blocks()).isTrue();
        assertThat(parsed.spec()).isPresent();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            launchTemplate: {version: 2}                       | MISSING_KEY | neither an id nor a name
            amiType: CUSTOM                                    | MISSING_KEY | needs a launch template
            remoteAccess: {sourceSecurityGroups: [sg-1]}       | MISSING_KEY | ec2SshKey
            taints: [{key: a, effect: NO_EXECUTE}, {key: a, value: b, effect: NoExecute}] | DUPLICATE | appears twice
            """)
    void withholdsASpecThatCannotBePlanned(String fields, String code, String words) {
        only(group(fields), code, words);
        assertThat(group(fields).spec()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "labels: {node.kubernetes.io/test: a, x.kubelet.kubernetes.io/a: b, topology.kubernetes.io/zone: a, notk8s.io/a: b}",
                "taints: [{key: node-role.kubernetes.io/a, effect: NO_EXECUTE}, {key: node-role.kubernetes.io/a, effect: NO_SCHEDULE}]",
                "amiType: BOTTLEROCKET_ARM_64, releaseVersion: 1.39.1-8c2d0a1f, instanceTypes: [c6gn.large, a1.large, im4gn.large]",
                "releaseVersion: 1.39.1-8c2d0a1f",
                "amiType: WINDOWS_CORE_2022_x86_64, releaseVersion: 1.33-2025.06.13, instanceTypes: [g4dn.xlarge, m7i-flex.large]",
                "amiType: AL2_x86_64, version: '1.32', releaseVersion: 1.32.3-20250519",
                "scalingConfig: {minSize: 0, maxSize: 1, desiredSize: 0}, updateConfig: {maxUnavailable: 1}, tags: {a: ''}"
            })
    void acceptsWhatEksAccepts(String fields) {
        assertThat(group(fields).findings()).isEmpty();
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            role/aws-service-role/a/b | type: STANDARD                   | INVALID_ACCESS_ENTRY | service-linked
            role/a | kubernetesGroups: ["system:masters"]                | INVALID_ACCESS_ENTRY | AmazonEKSClusterAdminPolicy
            role/a | username: "eks:me"                                  | INVALID_ACCESS_ENTRY | starts with eks:
            user/a | type: EC2_LINUX                                     | INVALID_ACCESS_ENTRY | must name an IAM role
            role/a | type: EC2_LINUX, username: a                        | INVALID_ACCESS_ENTRY | takes no username
            role/a | type: EC2_WINDOWS, kubernetesGroups: [a]            | INVALID_ACCESS_ENTRY | takes no kubernetesGroups
            role/a | type: EC2_LINUX, accessPolicies: [{VIEW {type: cluster}}] | INVALID_ACCESS_ENTRY | takes no accessPolicies
            role/a | accessPolicies: [{VIEW {type: namespace}}]          | MISSING_KEY          | lists no namespaces
            role/a | accessPolicies: [{VIEW {type: cluster, namespaces: [a]}}] | CONFLICTING_KEYS | cannot be limited
            role/a | accessPolicies: [{VIEW {type: cluster}}, {VIEW {type: cluster}}] | DUPLICATE | appears twice
            """)
    void refusesAnAccessEntry(String principal, String fields, String code, String words) {
        String view = "policyArn: 'arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy', accessScope:";

        only(
                SpecReader.read("cluster: a\naccessEntries: [{principalArn: 'arn:aws:iam::111122223333:%s', %s}]"
                        .formatted(principal, fields.replace("VIEW", view))),
                code,
                words);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            authenticationMode: CONFIG_MAP, accessEntries: [{principalArn: ROLE}] | CONFLICTING_KEYS | API_AND_CONFIG_MAP
            podIdentityAssociations: [&a {namespace: a, serviceAccount: b, roleArn: ROLE}, *a ] | DUPLICATE | podidentity/a/b
            addons: [{name: a, podIdentityAssociations: [&a {serviceAccount: b, roleArn: ROLE}, *a ]}] | DUPLICATE | appears twice
            policy: {autoPatch: true}, nodegroups: [{name: a, releaseVersion: latest}] | MISSING_KEY | needs a rollWindow
            nodegroups: [{name: a, rollAfter: [b]}, {name: b, rollAfter: [c]}, {name: c, rollAfter: [b]}] | ROLL_CYCLE | : b after c after b.
            """)
    void refusesWhatSpansResources(String fields, String code, String words) {
        assertThat(only(cluster(fields), code, words).blocks()).isTrue();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            nodegroups: [{name: a, scalingConfig: {maxSize: 451}}] | DEFAULT_QUOTA | 450 nodes
            nodegroups: [{name: a, manageDesiredSize: true}]       | NO_EFFECT     | no desiredSize
            nodegroups: [{name: a, tags: {team: R&D}}]             | UNUSUAL_TAG   | may refuse
            policy: {autoPatch: true, rollWindow: {start: "02:00", hours: 1}} | NO_EFFECT | nothing to patch
            addons: [{name: a, serviceAccountRoleArn: ROLE, podIdentityAssociations: [{serviceAccount: b, roleArn: ROLE}]}] | ROLE_OVERRIDDEN | overrides
            addons: [{name: a, configurationValues: {id: "${ID}"}}] | PLACEHOLDER  | sent to EKS as it is
            addons: [{name: a, configurationValues: {id: "<b> x-${ID}-y"}}] | PLACEHOLDER  | {ID}' looks like
            """)
    void onlyWarnsOfWhatMayBeMeant(String fields, String code, String words) {
        only(cluster(fields), code, words);
        assertThat(cluster(fields).valid()).isTrue();
    }

    @Test
    void countsAgainstTheLimits() {
        assertThat(group("tags: {" + repeated("k%d: v", 49) + "}").findings()).isEmpty();
        only(group("tags: {" + repeated("k%d: v", 50) + "}"), "INVALID_TAG", "at most 49");
        only(group("tags: {k: " + "v".repeat(257) + "}"), "INVALID_TAG", "256");
        only(group("labels: {example.com/" + "a".repeat(52) + ": v}"), "INVALID_LABEL", "64 characters");
        assertThat(cluster("nodegroups: [" + repeated("{name: g%d}", 30) + "]").findings())
                .isEmpty();
        only(cluster("nodegroups: [" + repeated("{name: g%d}", 31) + "]"), "DEFAULT_QUOTA", "30 node groups");
    }

    private static String repeated(String format, int count) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(", "));
    }

    private static ParsedSpec cluster(String fields) {
        return SpecReader.read("{cluster: a, " + fields.replace("ROLE", "'arn:aws:iam::111122223333:role/a'") + "}");
    }

    private static ParsedSpec group(String fields) {
        return SpecReader.read("cluster: a\nversion: '1.33'\nnodegroups:\n- {name: workers, " + fields + "}");
    }
}
