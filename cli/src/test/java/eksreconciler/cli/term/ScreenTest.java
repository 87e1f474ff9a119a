package eksreconciler.cli.term;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.spec.Json;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScreenTest {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    @Test
    void coloursOnlyATerminalThatDidNotAskForNone() {
        Line red = Line.of(Style.RED, "x");

        new Screen(bytes, true, Map.of()).print(red);
        new Screen(bytes, false, Map.of()).print(red);
        new Screen(bytes, true, Map.of("NO_COLOR", "1")).print(red);
        new Screen(bytes, true, Map.of("TERM", "dumb")).print(red);

        assertThat(text()).isEqualTo("\033[31mx\033[0m\nx\nx\nx\n");
    }

    @Test
    void replacesItsFooterOnATerminal() {
        Screen screen = new Screen(bytes, true, Map.of());

        screen.print(List.of(), List.of(Line.of("a"), Line.of("b")));
        screen.print(Line.of("kept"));
        screen.print(Line.of("more"));

        assertThat(text()).isEqualTo("\033[?7la\nb\n\033[?7h\r\033[2A\033[Jkept\nmore\n");
    }

    @Test
    void onlyAppendsToALogAndInUtf8() {
        new Screen(bytes, false, Map.of()).print(List.of(Line.of("größe")), List.of(Line.of("footer")));

        assertThat(text()).isEqualTo("größe\n");
    }

    @Test
    void spellsOutWhatATerminalOrARunnerWouldObey() {
        assertThat(Line.of("a\033[2J\r\nb\u202e")).hasToString("a\\u001b[2J\\u000d\\u000ab\\u202e");
        assertThat(Line.of("    ").add("::add-mask::x")).hasToString("    \\u003a:add-mask::x");
        assertThat(Line.of("x ##[error]y ##vso[task.complete]"))
                .hasToString("x \\u0023#[error]y \\u0023#vso[task.complete]");
        assertThat(Line.of("arn:aws:iam::1:role/a#b")).hasToString("arn:aws:iam::1:role/a#b");
    }

    @Test
    void escapesJsonWithoutChangingItsValue() {
        String value = "\u009b2J\u202e ##[error] \udb40\udc41 \\##[x] é";

        String json = Inert.json(Json.write(value));

        assertThat(json)
                .doesNotContain("\u009b", "\u202e", "##[", "\udb40\udc41")
                .contains("é");
        assertThat(Json.read(json, String.class)).isEqualTo(value);
    }

    @Test
    void alignsColumnsByWhatIsShown() {
        List<Line> table = Line.columns(List.of(
                List.of(Line.of(Style.RED, "\t"), Line.of(""), Line.of("a")),
                List.of(Line.of("b"), Line.of(""), Line.of("c"))));

        assertThat(table).map(Line::toString).containsExactly("\\u0009  a", "b       c");
    }

    private String text() {
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
