package eksreconciler.docs;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.runner.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReleaseLinksTest {
    @Test
    void theArchiveHoldsEveryFileThatTheDocsLinkTo() throws IOException {
        Path root = Checkout.root();
        List<PathMatcher> shipped = matches("<include>(.*)</include>", root.resolve("infra/release.xml")).stream()
                .map(glob -> root.getFileSystem().getPathMatcher("glob:" + glob))
                .toList();
        List<String> linked = new ArrayList<>();
        try (Stream<Path> pages = Files.list(root.resolve("docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                linked.addAll(matches("]\\(\\.\\./([^)#]+)", page));
            }
        }

        assertThat(linked)
                .isNotEmpty()
                .allMatch(link -> shipped.stream().anyMatch(glob -> glob.matches(Path.of(link))));
    }

    private static List<String> matches(String pattern, Path file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
