package eksreconciler.store;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.port.Table;
import eksreconciler.spec.Finding;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An older release skips keys that it does not know, so only the stamp keeps it from misreading an item. */
class FormatStampTest {
    @Test
    void anItemIsStampedFormat1OnlyIfItUsesNothingNewer() {
        Fixture released = Fixture.read(1);
        FieldCoverage format1 = new FieldCoverage();
        // Format 1 has these fields of a finding, but its fixture leaves them empty.
        format1.add(new Finding(Finding.Severity.NOTE, "CODE", null, "", "", null, "field", 1));
        Stream.concat(released.table().stream(), released.samples().stream())
                .forEach(item -> format1.add(Fixture.open(Fixture.decode(item))));
        FixtureRecorder recorder = new FixtureRecorder();
        recorder.play();

        assertThat(recorder.puts()).extracting(put -> put.item().format()).contains(1, 2);
        recorder.puts().stream().filter(put -> put.item().format() == 1).forEach(put -> {
            assertThat(put.item().body()).doesNotContain("\"refresh\"", "\"targetRoleArn\":null");
            assertThat(format1.add(Fixture.open(new Table.Put(put.partition(), put.item(), null))))
                    .as("uses a field that format 1 lacks: " + put.item())
                    .isFalse();
        });
    }
}
