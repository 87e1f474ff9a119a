package eksreconciler.scenario;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.simulator.Control;
import eksreconciler.simulator.Disturbance;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;

/** A request for each risky field waits behind a window, a pause or a retry, while someone changes that field by hand. */
class RequestOfEveryKindTest extends DriftScenario {
    enum Gap {
        WINDOW,
        PAUSE,
        RETRY
    }

    static final List<Arguments> EVERY = cases(field -> true);
    static final List<Arguments> WITH_A_THIRD_VALUE =
            cases(field -> field.values().size() > 2);

    @ParameterizedTest(name = "{0}, {1}")
    @FieldSource("EVERY")
    void isCarriedOutIfNobodyInterferes(RiskyField field, Gap gap) {
        request(field, gap);

        end(gap);

        assertThat(field.read().apply(eks.truth())).isEqualTo(field.values().get(1));
        assertThat(status().outcome()).isEqualTo(Outcome.CONVERGED);
        assertThat(status().requests()).isEmpty();
    }

    @ParameterizedTest(name = "{0}, {1}")
    @FieldSource("WITH_A_THIRD_VALUE")
    void isVoidOnceTheFieldHasAThirdValue(RiskyField field, Gap gap) {
        request(field, gap);

        field.setByHand().accept(eks, field.values().get(2));
        end(gap);

        assertLeftAsDrift(field, field.values().get(2));
    }

    @ParameterizedTest(name = "{0}, {1}")
    @FieldSource("EVERY")
    void endsOnceItsTargetIsSeenAndDoesNotRestoreWhatIsThenUndone(RiskyField field, Gap gap) {
        request(field, gap);

        field.setByHand().accept(eks, field.values().get(1));
        stack.sweep();
        field.setByHand().accept(eks, field.values().get(0));
        end(gap);

        assertLeftAsDrift(field, field.values().get(0));
    }

    private void request(RiskyField field, Gap gap) {
        RiskyField.ROLES.forEach(eks.account()::addRole);
        RiskyField.RELEASES.stream()
                .skip(1)
                .forEach(release -> eks.publishRelease("AL2023_x86_64_STANDARD", "1.32", release));
        Stream.of("m6i.large", "m6i.xlarge", "m7i.large")
                .forEach(type -> eks.account().addTemplateVersion("workers", null, type));
        assertThat(apply(field.spec().apply(field.values().get(0))).outcome()).isEqualTo(Outcome.CONVERGED);
        if (gap == Gap.PAUSE) {
            act("pause");
        } else if (gap == Gap.RETRY) {
            eks.disturb(Disturbance.THROTTLED, field.call(), Control.ALWAYS);
        }

        Result result = apply(
                field.spec().apply(field.values().get(1)) + (gap == Gap.WINDOW ? ON_SATURDAYS : ""),
                "shrink:nodegroup/workers");

        assertThat(result.outcome()).as(result.text()).isEqualTo(gap == Gap.RETRY ? Outcome.FAILED : Outcome.WAITING);
        assertThat(field.read().apply(eks.truth())).isEqualTo(field.values().get(0));
        assertThat(status().requests()).isNotEmpty();
    }

    private void end(Gap gap) {
        eks.clearFaults();
        if (gap == Gap.PAUSE) {
            act("resume");
        }
        sweepInTheWindow();
    }

    private void assertLeftAsDrift(RiskyField field, String value) {
        assertThat(field.read().apply(eks.truth())).isEqualTo(value);
        Result status = status();
        assertThat(status.outcome()).as(status.text()).isEqualTo(Outcome.DRIFTED);
        assertThat(status.requests()).isEmpty();
        assertThat(told()).containsOnlyOnce("drift left");
        assertSweepsDoNothing();
    }

    /** The window holds only what is disruptive. */
    private static List<Arguments> cases(Predicate<RiskyField> which) {
        return RiskyField.ALL.stream()
                .filter(which)
                .flatMap(field -> Stream.of(Gap.values())
                        .filter(gap -> gap != Gap.WINDOW || field.disruptive())
                        .map(gap -> Arguments.of(field, gap)))
                .toList();
    }
}
