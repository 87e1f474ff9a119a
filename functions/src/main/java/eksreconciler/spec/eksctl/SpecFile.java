package eksreconciler.spec.eksctl;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.read.Document;
import eksreconciler.spec.read.Source;
import eksreconciler.spec.read.SpecReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A file as the CLI takes it: a spec, or an eksctl {@code ClusterConfig}.
 *
 * @param region the Region that an eksctl file names; a spec names none
 */
public record SpecFile(ParsedSpec parsed, Optional<String> region, boolean eksctl) {
    /** The node role is the last fallback for creating a group whose file names none. */
    public static SpecFile read(byte[] file, Optional<String> nodeRole) {
        Document document = Document.parse(file);
        Source root = document.root();
        boolean eksctl = root.get("kind").text().equals("ClusterConfig")
                || root.get("apiVersion").text().startsWith("eksctl.io/");
        List<Finding> findings = new ArrayList<>(document.findings());
        Source spec = eksctl ? ClusterConfig.convert(root, findings) : root;
        ParsedSpec parsed = SpecReader.read(
                new Document(nodeRole.map(role -> withRole(spec, role)).orElse(spec), findings));
        Source region = root.get("metadata").get("region");
        return new SpecFile(
                parsed,
                Optional.of(region.text().strip()).filter(name -> eksctl && !region.isNull() && !name.isEmpty()),
                eksctl);
    }

    private static Source withRole(Source spec, String role) {
        Source defaults = spec.get("nodegroupDefaults");
        Source onCreate = defaults.get("onCreate");
        if (!spec.isMap()
                || !isMapOrEmpty(defaults)
                || !isMapOrEmpty(onCreate)
                || !onCreate.get("nodeRole").isAbsent()) {
            return spec;
        }
        return spec.with(
                "nodegroupDefaults",
                defaults.with("onCreate", onCreate.with("nodeRole", Source.ABSENT.withText(role))));
    }

    private static boolean isMapOrEmpty(Source value) {
        return value.isMap() || value.isNull() || value.isAbsent();
    }
}
