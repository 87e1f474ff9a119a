package eksreconciler.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import eksreconciler.demo.Act;
import eksreconciler.demo.ActResult;
import eksreconciler.demo.Line;
import eksreconciler.demo.Stage;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The demo's acts, which expect the same outcomes and the same calls to EKS as the in-process founding cases. */
class DemoActsIT extends EndToEnd {
    @TestFactory
    Stream<DynamicTest> eachActEndsAsTold() {
        return Act.all().stream()
                .map(act -> dynamicTest(act.billing().title(), () -> {
                    ActResult performance = ActResult.of(act, cloud);
                    assertThat(performance.passed()).as(performance.text()).isTrue();
                    assertThat(performance.lines()).extracting(Line::kind).contains(Line.Kind.OUTPUT, Line.Kind.PASSED);
                }));
    }

    @Test
    void anActWhoseClaimIsUntrueFails() {
        ActResult performance = ActResult.of(
                new Act() {
                    @Override
                    public Billing billing() {
                        return new Billing("boast", "A boast", "", "");
                    }

                    @Override
                    public void play(Stage stage) {
                        stage.checkWrites("a group was made", "CreateNodegroup");
                    }
                },
                cloud);

        assertThat(performance.passed()).isFalse();
        assertThat(performance.text()).contains("WRONG: a group was made: expected [CreateNodegroup], but found []");
    }
}
