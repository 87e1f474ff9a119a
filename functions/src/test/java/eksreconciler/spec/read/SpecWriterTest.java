package eksreconciler.spec.read;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpecWriterTest {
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
