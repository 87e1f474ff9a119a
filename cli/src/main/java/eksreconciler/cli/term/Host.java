package eksreconciler.cli.term;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;

/**
 * The process's surroundings, apart from AWS.
 *
 * @param keyboard whether standard input is a terminal
 */
public record Host(
        InputStream in,
        Screen out,
        Screen err,
        boolean keyboard,
        Map<String, String> environment,
        InstantSource clock,
        Pacer pacer) {

    /** Whether a person can see a question and answer it. */
    public boolean interactive() {
        return keyboard && err.seen();
    }

    /** The answer in lower case; empty at the end of input. */
    public String ask(Line question) {
        err.prompt(question);
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        try {
            for (int next = in.read(); next != '\n'; next = in.read()) {
                if (next < 0) {
                    err.print(Line.BLANK);
                    return "";
                }
                answer.write(next);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return answer.toString(StandardCharsets.UTF_8).strip().toLowerCase(Locale.ROOT);
    }
}
