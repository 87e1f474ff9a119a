package eksreconciler.run;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.Finding;
import eksreconciler.spec.Spec;
import eksreconciler.spec.read.SpecReader;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyChangeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            drift: repair, autoPatch: false, maxParallelRolls: 10, autoRetries: 2 |
            drift: report, autoRetries: 0                                        | drift repair -> report; autoRetries 2 -> 0
            rollWindow: {start: '02:00', hours: 4}                               | rollWindow (none) -> daily 02:00 UTC for 4h
            rollWindow: {days: [Sat], start: '02:00', hours: 4, timezone: CET}   | rollWindow (none) -> Sat 02:00 CET for 4h
            """)
    void onlyAChangeOfMeaningIsPointedOut(String policy, String changes) {
        Spec given = SpecReader.read("cluster: prod\npolicy: {" + policy + "}")
                .spec()
                .orElseThrow();

        assertThat(PolicyChange.between(Spec.empty("prod"), given).map(Finding::message))
                .isEqualTo(Optional.ofNullable(changes).map("The policy changes: %s."::formatted));
    }
}
