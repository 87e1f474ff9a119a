package eksreconciler.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.Spec;
import org.junit.jupiter.api.Test;

class SpecWriterTest {
    @Test
    void escapesWhatWouldActOnATerminalOrALogAndReadsItBackEqual() {
        Spec spec = Samples.spec("""
                cluster: prod
                addons:
                  - name: coredns
                    configurationValues:
                      controls: "a\\e[2J\\x7f\\x85\\x9b\\u202e\\u2028\\u200b\\ufeff\\U000e0041"
                      "##[key]": "\\\\##vso[task]"
                      block: "a\\n##[error]b\\n"
                      command: "a\\n  ::error::b\\n"
                """);

        String yaml = SpecWriter.yaml(spec);

        assertThat(yaml).matches("[ -~\n]+").doesNotContain("##[", "##vso[").doesNotContainPattern("(?m)^ *::");
        assertThat(Samples.spec(yaml)).isEqualTo(spec);
    }

    @Test
    void factorsOutWhatAllGroupsShareAndQuotesWhatAParserCouldMisread() {
        String tidy = """
                cluster: prod
                version: "1.30"
                logging: []
                nodegroupDefaults:
                  nodeRole: arn:aws:iam::111122223333:role/nodes
                  subnets: [subnet-1, subnet-2]
                nodegroups:
                  - name: a
                    labels: {spot: "no"}
                  - name: b
                    labels: {}
                    taints:
                      - {key: batch, effect: NO_SCHEDULE}
                addons:
                  - name: coredns
                    configurationValues:
                      corefile: |
                        .:53 {
                          errors
                        }
                    serviceAccountRoleArn: null
                """;

        assertThat(SpecWriter.yaml(Samples.spec(tidy))).isEqualTo(tidy);
    }
}
