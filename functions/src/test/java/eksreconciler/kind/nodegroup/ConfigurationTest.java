package eksreconciler.kind.nodegroup;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.KindProposal;
import eksreconciler.plan.Step;
import eksreconciler.spec.Finding;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes in place. The group has 5 nodes, within bounds of 2 and 10. */
class ConfigurationTest extends Groups {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # sizes before | sizes now       | managed | sent              | finding
            desiredSize: 3 | desiredSize: 3  | false   |                   |
            desiredSize: 7 | desiredSize: 7  | false   |                   |
            desiredSize: 3 | desiredSize: 7  | false   | desired=7         |
            desiredSize: 3 | desiredSize: 4  | false   |                   | NOTE DESIRED_SIZE_KEPT desiredSize
            desiredSize: 8 | desiredSize: 7  | false   |                   | NOTE DESIRED_SIZE_KEPT desiredSize
            desiredSize: 7 | desiredSize: 7  | true    | desired=7         |
            desiredSize: 3 | desiredSize: 3  | true    | desired=3         | WARNING SCALE_IN desiredSize
                           | maxSize: 20     | false   | max=20            |
                           | minSize: 7      | false   | desired=7 min=7   |
                           | minSize: 10     | false   | desired=10 min=10 |
                           | maxSize: 4      | false   | desired=4 max=4   |
                           | minSize: 11     | false   |                   | ERROR INVALID_SIZE minSize
                           | maxSize: 1      | false   |                   | ERROR INVALID_SIZE maxSize
                           | desiredSize: 11 | false   |                   | ERROR INVALID_SIZE desiredSize
                           | desiredSize: 1  | true    |                   | ERROR INVALID_SIZE desiredSize
            """)
    void theBoundsAreTheSpecsAndTheSizeIsTheAutoscalers(
            String before, String now, boolean managed, String sent, String finding) {
        group("a", "");

        KindProposal proposal = edit(
                before == null ? null : "scalingConfig: {" + before + "}",
                "scalingConfig: {" + now + "}, manageDesiredSize: " + managed);

        assertThat(sent(proposal)).isEqualTo(sent);
        assertThat(found(proposal)).isEqualTo(finding);
    }

    @Test
    void aClampThatRemovesNodesTakesAnApprovalThatSaysHowMany() {
        group("a", "");
        assertThat(actions(propose("scalingConfig: {maxSize: 5}"))).isEqualTo("configure a");

        KindProposal shrink = propose("scalingConfig: {maxSize: 3}");
        assertThat(actions(shrink)).isEqualTo("configure a (shrink)");
        assertThat(only(shrink).nodes()).contains(new Step.Nodes(2, 2));
        assertThat(only(shrink).need().orElseThrow().why()).contains("from 5 to 3 nodes removes 2");
    }

    @Test
    void aSizeThatDoesNotFitNamesTheOneToDeclare() {
        group("a", "");

        assertThat(propose("scalingConfig: {minSize: 11}").findings())
                .extracting(Finding::fix)
                .containsExactly("Declare scalingConfig.maxSize too.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # spec                                  | disruptive
            scalingConfig: {minSize: 3}             | false
            scalingConfig: {minSize: 1}             | false
            scalingConfig: {maxSize: 9}             | false
            scalingConfig: {maxSize: 2}             | true
            taints: [{key: k, effect: NO_SCHEDULE}] | false
            taints: [{key: k, effect: NO_EXECUTE}]  | true
            taints: []                              | false
            """)
    void onlyRemovingNodesOrEvictingPodsIsDisruptive(String spec, boolean disruptive) {
        group("a", "taints.gone:NO_EXECUTE=", "taints.gone:NO_EXECUTE");

        assertThat(only(propose(spec)).disruptive()).isEqualTo(disruptive);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # spec                                            | sent
                                                              |
            labels: {ours: x}                                 |
            labels: {ours: z}                                 | labels.addOrUpdateLabels.ours=z
            labels: {}                                        | labels.removeLabels=[ours]
            taints: []                                        | taints.removeTaints=[{effect:NO_SCHEDULE,key:k}]
            taints: [{key: k, value: v, effect: NO_SCHEDULE}] | taints.addOrUpdateTaints=[{effect:NO_SCHEDULE,key:k,value:v}]
            updateConfig: {maxUnavailablePercentage: 20}      | updateConfig.maxUnavailablePercentage=20
            updateConfig: {updateStrategy: MINIMAL}           | updateConfig.maxUnavailable=1 updateConfig.updateStrategy=MINIMAL
            nodeRepairConfig: {enabled: true}                 | nodeRepairConfig.enabled=true
            nodeRepairConfig: {nodeRepairConfigOverrides: []} |
            warmPoolConfig: {enabled: true}                   | warmPoolConfig.enabled=true
            """)
    void onlyWhatDiffersIsSentAndOnlyOurKeysAreRemoved(String spec, String sent) {
        group(
                "a",
                "labels.ours=x labels.theirs=x taints.k:NO_SCHEDULE= taints.theirs:NO_SCHEDULE=",
                "labels.ours",
                "taints.k:NO_SCHEDULE");

        assertThat(sent(propose(spec))).isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows                   | spec                                   | finding
                                          | updateConfig: {maxUnavailable: 10}     |
                                          | updateConfig: {maxUnavailable: 11}     | ERROR INVALID_SIZE updateConfig.maxUnavailable
            updateConfig.maxUnavailable=8 | scalingConfig: {maxSize: 7}            | ERROR INVALID_SIZE maxSize
            amiType=BOTTLEROCKET_x86_64   | warmPoolConfig: {reuseOnScaleIn: true} | ERROR CONFLICTING_KEYS warmPoolConfig.reuseOnScaleIn
            """)
    void theSpecMustFitWhatItLeavesToEks(String shown, String spec, String finding) {
        group("a", shown);

        assertThat(found(propose(spec))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # their taints | finding
            49             |
            50             | ERROR TOO_MANY_TAINTS taints
            """)
    void taintsThatOthersSetCountTowardsTheLimit(int theirs, String finding) {
        group(
                "a",
                IntStream.range(0, theirs)
                        .mapToObj(i -> "taints.t" + i + ":NO_SCHEDULE=")
                        .collect(Collectors.joining(" ")));

        assertThat(found(propose("taints: [{key: k, effect: NO_SCHEDULE}]"))).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # EKS shows                                | maxSize before | now | sent              | nodes lost
            UPDATING max=14 desired=12                 | 10             | 10  |                   | 0
            UPDATING max=14 desired=12                 | 10             | 6   | desired=6 max=6   | 2
            UPDATING max=8 desired=7                   | 10             | 7   | max=7             | 0
            UPDATING max=14 desired=12                 |                | 10  | desired=10 max=10 | 2
            UPDATING max=14 desired=12 sizesNoted=true | 10             | 10  | desired=10 max=10 | 2
            ACTIVE max=14 desired=12                   | 10             | 10  | desired=10 max=10 | 2
            """)
    void aRollsSurgeDoesNotCauseAShrink(String shown, String before, int now, String sent, int lost) {
        group("a", shown);

        KindProposal proposal = edit(
                before == null ? null : "scalingConfig: {maxSize: " + before + "}",
                "scalingConfig: {maxSize: " + now + "}");

        assertThat(sent(proposal)).isEqualTo(sent);
        assertThat(proposal.steps().stream()
                        .flatMap(step -> step.nodes().stream())
                        .mapToInt(Step.Nodes::count)
                        .sum())
                .isEqualTo(lost);
    }
}
