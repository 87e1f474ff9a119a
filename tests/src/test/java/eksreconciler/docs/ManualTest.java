package eksreconciler.docs;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.runner.Checkout;
import eksreconciler.spec.Finding;
import eksreconciler.spec.eksctl.SpecFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Pattern YAML_BLOCK = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");

    @Test
    void everySpecInTheManualAndTheExamplesIsValid() throws IOException {
        List<String> specs = new ArrayList<>();
        for (Path example : files("examples", ".yaml")) {
            specs.add(Files.readString(example));
        }
        for (Path page : pages()) {
            YAML_BLOCK.matcher(Files.readString(page)).results().forEach(block -> specs.add(block.group(1)));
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
            LINK.matcher(Files.readString(page))
                    .results()
                    .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                            .as("in %s", page)
                            .exists());
        }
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
