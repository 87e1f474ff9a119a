package eksreconciler.run.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import eksreconciler.run.Request;
import eksreconciler.run.state.Mark;
import eksreconciler.spec.Json;

/** No message may make the reader throw, or leave a requeue flag that cannot be stored. Run it as ReadersFuzzTest is run. */
class SignalsFuzzTest {
    @FuzzTest(maxDuration = "1m")
    void event(byte[] body) {
        if (Signals.read(new String(body, UTF_8), "apply") instanceof Signal.CheckCluster look) {
            assertThat(look.cluster()).matches(Request::validCluster);
            assertThat(Json.read(Json.write(look.mark()), Mark.class)).isEqualTo(look.mark());
        }
    }
}
