package eksreconciler.docs;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.runner.Checkout;
import eksreconciler.spec.Finding;
import eksreconciler.spec.eksctl.SpecFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Pattern YAML_BLOCK = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");
    private static final Pattern LINK_OUT_OF_DOCS = Pattern.compile("]\\(\\.\\./([^)#]+)");
    private static final Pattern INCLUDE = Pattern.compile("<include>(.*)</include>");

    @Test
    void everySpecInTheManualAndTheExamplesIsValid() throws IOException {
        List<String> specs = new ArrayList<>();
        for (Path example : files("examples", ".yaml")) {
            specs.add(Files.readString(example));
        }
        for (Path page : pages()) {
            specs.addAll(found(YAML_BLOCK, page));
        }

        assertThat(specs)
                .hasSizeGreaterThan(2)
                .allSatisfy(spec -> assertThat(SpecFile.read(spec.getBytes(StandardCharsets.UTF_8), Optional.empty())
                                .parsed()
                                .findings())
                        .as(spec)
                        .noneMatch(Finding::blocks));
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : pages()) {
            for (String link : found(LINK, page)) {
                assertThat(page.resolveSibling(link)).as("in %s", page).exists();
            }
        }
    }

    @Test
    void theArchiveHoldsEveryFileThatTheDocsLinkTo() throws IOException {
        List<PathMatcher> shipped = found(INCLUDE, Checkout.root().resolve("infra/release.xml")).stream()
                .map(glob -> Checkout.root().getFileSystem().getPathMatcher("glob:" + glob))
                .toList();
        List<String> linked = new ArrayList<>();
        for (Path page : files("docs", ".md")) {
            linked.addAll(found(LINK_OUT_OF_DOCS, page));
        }

        assertThat(linked)
                .isNotEmpty()
                .allMatch(link -> shipped.stream().anyMatch(glob -> glob.matches(Path.of(link))));
    }

    private static List<String> found(Pattern pattern, Path file) throws IOException {
        return pattern.matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        return Stream.concat(Stream.of(Checkout.root().resolve("README.md")), files("docs", ".md").stream())
                .toList();
    }

    private static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> all = Files.list(Checkout.root().resolve(folder))) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }
}
