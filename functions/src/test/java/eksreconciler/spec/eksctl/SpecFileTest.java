package eksreconciler.spec.eksctl;

import static eksreconciler.spec.read.Samples.only;
import static eksreconciler.spec.read.Samples.spec;
import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import eksreconciler.spec.read.Samples;
import eksreconciler.spec.read.SpecWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecFileTest {
    private static final String ROLE = "arn:aws:iam::111122223333:role/fallback";
    private static final String HEAD = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n";
    private static final String CONFIG = HEAD + """
            metadata:
              name: prod
              region: eu-west-1
              version: 1.30
              tags: {team: all, site: a}
            vpc:
              subnets:
                private: {one: {id: subnet-1}}
            cloudWatch:
              clusterLogging:
                enableTypes: ["*"]
                logRetentionInDays: 7
            accessConfig:
              authenticationMode: API
              accessEntries:
                - principalARN: arn:aws:iam::111122223333:role/admin
                  kubernetesUsername: admin
                  accessPolicies:
                    - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
                      accessScope: {type: namespace, namespaces: [dev-*]}
            iam:
              withOIDC: true
              podIdentityAssociations:
                - {namespace: a, serviceAccountName: b, roleARN: "arn:aws:iam::111122223333:role/b"}
                - {namespace: a, serviceAccountName: c}
            nodeGroups:
              - name: legacy
            managedNodeGroups:
              - name: plain
              - name: batch
                instanceType: m7g.large
                spot: true
                desiredCapacity: 3
                maxSize: 9
                volumeSize: 200
                volumeType: gp3
                amiFamily: Bottlerocket
                ssh: {allow: true, publicKeyName: ops}
                privateNetworking: true
                subnets: [one, subnet-2]
                taints: {batch: "true:NoSchedule"}
                tags: {team: data}
                iam:
                  instanceRoleARN: arn:aws:iam::111122223333:role/batch
              - name: templated
                launchTemplate: {id: lt-1, version: "2"}
                minSize: 0
            addons:
              - name: VPC-CNI
                version: latest
                resolveConflicts: overwrite
                configurationValues: '{"env": {"MTU": "9001"}}'
              - name: coredns
                version: v1.11
            """;

    @Test
    void givesTheEqualSpecWithNothingToCompareThatEksctlKeepsElsewhere() {
        SpecFile file = read(CONFIG, ROLE);

        assertThat(file.region()).contains("eu-west-1");
        assertThat(file.parsed().spec()).contains(spec("""
                cluster: prod
                version: "1.30"
                authenticationMode: API
                logging: [api, audit, authenticator, controllerManager, scheduler]
                accessEntries:
                  - principalArn: arn:aws:iam::111122223333:role/admin
                    username: admin
                    accessPolicies:
                      - policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
                        accessScope: {type: namespace, namespaces: [dev-*]}
                podIdentityAssociations:
                  - {namespace: a, serviceAccount: b, roleArn: "arn:aws:iam::111122223333:role/b"}
                nodegroupDefaults:
                  tags: {team: all, site: a}
                  onCreate: {nodeRole: "arn:aws:iam::111122223333:role/fallback", privateNetworking: false}
                nodegroups:
                  - name: plain
                    onCreate:
                      instanceTypes: [m5.large]
                      amiType: AL2023_x86_64_STANDARD
                      diskSize: 80
                      scalingConfig: {minSize: 2, maxSize: 2, desiredSize: 2}
                  - name: batch
                    instanceTypes: [m7g.large]
                    capacityType: SPOT
                    subnets: [subnet-1, subnet-2]
                    scalingConfig: {maxSize: 9, desiredSize: 3}
                    taints: [{key: batch, value: "true", effect: NO_SCHEDULE}]
                    tags: {team: data}
                    onCreate:
                      nodeRole: arn:aws:iam::111122223333:role/batch
                      privateNetworking: true
                      amiType: BOTTLEROCKET_ARM_64
                      diskSize: 200
                      remoteAccess: {ec2SshKey: ops}
                      scalingConfig: {minSize: 3, maxSize: 9, desiredSize: 3}
                  - name: templated
                    launchTemplate: {id: lt-1, version: "2"}
                    scalingConfig: {minSize: 0}
                    onCreate:
                      scalingConfig: {minSize: 0, maxSize: 1, desiredSize: 0}
                addons:
                  - {name: vpc-cni, version: latest, resolveConflicts: OVERWRITE, configurationValues: {env: {MTU: "9001"}}}
                  - name: coredns
                """));
    }

    @Test
    void namesEveryKeyThatIsNotActedOn() {
        ParsedSpec parsed = read(CONFIG, null).parsed();

        assertThat(parsed.valid()).isTrue();
        assertThat(parsed.findings())
                .map(finding -> finding.line() + " " + finding.field())
                .containsExactly(
                        "7 tags",
                        "8 vpc",
                        "14 logRetentionInDays",
                        "24 withOIDC",
                        "27 roleARN",
                        "28 nodeGroups",
                        "37 volumeSize",
                        "38 volumeType",
                        "39 amiFamily",
                        "40 publicKeyName",
                        "56 version");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            instanceType: g5.xlarge                              | AL2023_x86_64_NVIDIA
            instanceType: inf2.xlarge                            | AL2023_x86_64_NEURON
            instanceType: t4g.small, amiFamily: AmazonLinux2     | AL2_ARM_64
            instanceType: p4d.24xlarge, amiFamily: AmazonLinux2  | AL2_x86_64_GPU
            amiFamily: WindowsServer2022FullContainer            | WINDOWS_FULL_2022_x86_64
            amiFamily: Ubuntu2204                                | CUSTOM
            ami: ami-0123, amiFamily: AmazonLinux2023            | CUSTOM
            """)
    void createsWithTheAmiThatEksctlWouldPick(String fields, String amiType) {
        NodegroupSpec group = group(fields).spec().orElseThrow().nodegroups().get(0);

        assertThat(group.onCreate().amiType()).isEqualTo(amiType);
        assertThat(group.amiType()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            maxSize: 2, desiredCapacity: 5, minSize: 1 | INVALID_SIZE   | 5 is above maxSize 2
            labels: {node-role.kubernetes.io/a: b}     | RESERVED_LABEL | kubelet
            spot: maybe                                | WRONG_TYPE     | true or false
            ssh: yes                                   | WRONG_TYPE     | 'managedNodeGroups.ssh' must be a map
            desiredCapcity: 3                          | EKSCTL_IGNORED | Did you mean 'desiredCapacity'?
            ssh: {allow: true}                         | EKSCTL_IGNORED | no key is imported
            """)
    void pointsAtTheLineOfTheEksctlFile(String fields, String code, String words) {
        assertThat(only(group(fields), code, words).line()).isEqualTo(5);
    }

    @Test
    void leavesAnAddonsAssociationsAloneIfOneHasNoRole() {
        ParsedSpec parsed = read(
                        HEAD
                                + "metadata: {name: a}\naddons: [{name: a, podIdentityAssociations: [{serviceAccountName: b}]}]",
                        null)
                .parsed();

        only(parsed, "EKSCTL_IGNORED", "has no roleARN");
        assertThat(parsed.spec().orElseThrow().addons().get(0).podIdentityAssociations())
                .isNull();
    }

    @Test
    void needsTheClustersName() {
        only(read(HEAD + "metadata: {region: eu-west-1}", ROLE).parsed(), "MISSING_KEY", "metadata.name");
    }

    @Test
    void readsOurOwnFormatAndChecksTheFallbackRole() {
        SpecFile file = read(Samples.FULL, null);

        assertThat(file.parsed().spec()).contains(spec(Samples.FULL));
        assertThat(file.region()).isEmpty();
        assertThat(read(Samples.FULL, ROLE).parsed().spec().orElseThrow().nodegroups())
                .allMatch(group -> ROLE.equals(group.onCreate().nodeRole()));
        only(read(Samples.FULL, "nodes").parsed(), "INVALID_VALUE", "an IAM role's ARN");
    }

    @Property(seed = "5", tries = 500)
    void anyPartOfAFileIsRefusedWithAReasonOrConvertsToAnEqualSpec(
            @ForAll @IntRange(min = 2, max = 55) int first, @ForAll @IntRange(max = 8) int count) {
        List<String> lines = new ArrayList<>(CONFIG.lines().toList());
        lines.subList(first, Math.min(lines.size(), first + count)).clear();
        ParsedSpec parsed = read(String.join("\n", lines), ROLE).parsed();

        if (parsed.valid()) {
            Spec converted = parsed.spec().orElseThrow();
            assertThat(spec(SpecWriter.yaml(converted))).isEqualTo(converted);
        } else {
            assertThat(parsed.findings()).anyMatch(finding -> finding.blocks() && finding.line() != null);
        }
    }

    private static ParsedSpec group(String fields) {
        return read(HEAD + "metadata: {name: a}\nmanagedNodeGroups:\n- {name: a, " + fields + "}", null)
                .parsed();
    }

    private static SpecFile read(String text, String nodeRole) {
        return SpecFile.read(text.getBytes(StandardCharsets.UTF_8), Optional.ofNullable(nodeRole));
    }
}
