package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The runner fails any payload, item, transaction or history that passes AWS's limits. */
@Tag("large")
class ManyAccessEntriesTest extends ClusterScenario {
    @Test
    void aRoleThatWasGoneBeforeThePlanDoesNotStopTheHopToApi() {
        stack.overTheWire(false);
        List<String> teams =
                IntStream.range(10, 70).mapToObj(i -> role("team-" + i)).toList();
        String spec = entries(teams.stream().map(team -> entry(team)).toArray(String[]::new))
                + "nodegroups: [{name: workers}]\n";
        converge(spec);
        eks.account().removeRole(teams.get(48));

        converge(spec + "authenticationMode: API", "disable-aws-auth:cluster/prod");
    }

    @Test
    void fiveHundredEntriesAreMadeAndGivenBackWithinTheLimits() {
        stack.overTheWire(false);
        List<String> teams = IntStream.range(0, 500)
                .mapToObj(i -> role("platform/teams/product-engineering-team-" + i))
                .toList();
        String spec = entries(teams.stream().map(team -> entry(team, VIEW)).toArray(String[]::new));

        converge(spec);
        assertThat(teams).allSatisfy(team -> assertThat(policiesOf(team)).containsExactly("AmazonEKSViewPolicy"));
        assertThat(writes()).hasSize(1000).doesNotHaveDuplicates();
        assertThat(reject("").truncated()).isTrue();

        assertThat(act("forget").outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(eks.truth().accessEntries(CLUSTER))
                .hasSizeGreaterThan(500)
                .allSatisfy(entry -> assertThat(entry.tags()).isEmpty());
    }
}
