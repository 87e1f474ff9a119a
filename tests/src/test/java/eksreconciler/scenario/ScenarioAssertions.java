package eksreconciler.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractBooleanAssert;
import org.assertj.core.api.AbstractDurationAssert;
import org.assertj.core.api.AbstractInstantAssert;
import org.assertj.core.api.AbstractIntegerAssert;
import org.assertj.core.api.AbstractLongAssert;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.IterableAssert;
import org.assertj.core.api.ListAssert;
import org.assertj.core.api.MapAssert;
import org.assertj.core.api.ObjectAssert;
import org.assertj.core.api.OptionalAssert;
import org.assertj.core.api.SoftAssertions;

/** A scenario's {@code assertThat}. It fails at once as usual, unless the scenario is to run to its end. Extending SoftAssertions would be shorter, but JUnit would then search its many methods for every test. */
public abstract class ScenarioAssertions {
    private SoftAssertions lenient;

    public void carryOnAfterFailedChecks() {
        lenient = new SoftAssertions();
    }

    protected AbstractStringAssert<?> assertThat(String actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected AbstractBooleanAssert<?> assertThat(Boolean actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected AbstractBooleanAssert<?> assertThat(boolean actual) {
        return assertThat(Boolean.valueOf(actual));
    }

    protected AbstractIntegerAssert<?> assertThat(int actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected AbstractLongAssert<?> assertThat(long actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected AbstractLongAssert<?> assertThat(Long actual) {
        return assertThat(actual.longValue());
    }

    protected AbstractInstantAssert<?> assertThat(Instant actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected AbstractDurationAssert<?> assertThat(Duration actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected <T> ListAssert<T> assertThat(List<? extends T> actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected <T> ListAssert<T> assertThat(Stream<? extends T> actual) {
        return assertThat(actual.toList());
    }

    protected <T> IterableAssert<T> assertThat(Iterable<? extends T> actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected <K, V> MapAssert<K, V> assertThat(Map<K, V> actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected <T> OptionalAssert<T> assertThat(Optional<T> actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }

    protected <T> ObjectAssert<T> assertThat(T actual) {
        return lenient == null ? Assertions.assertThat(actual) : lenient.assertThat(actual);
    }
}
