package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import eksreconciler.spec.rules.SpecRules;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Turns YAML or JSON into a {@link Spec}. Bad input never throws: it gives findings, all at once. */
public final class SpecReader {
    private SpecReader() {}

    /** Takes UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
    public static ParsedSpec read(byte[] file) {
        return read(Document.parse(file));
    }

    public static ParsedSpec read(String text) {
        return read(Document.parse(text));
    }

    /** A tree has no lines, and its decimal numbers have lost their spelling. */
    public static ParsedSpec read(JsonNode tree) {
        return read(JsonSource.of(tree));
    }

    public static ParsedSpec read(Document document) {
        List<Finding> findings = new ArrayList<>(document.findings());
        try {
            return document.root().isAbsent() ? rejected(findings) : interpret(content(document.root()), findings);
        } catch (Unreadable e) {
            findings.add(e.finding());
            return rejected(findings);
        }
    }

    /** Parses {@code configurationValues} as EKS echoes them. Empty if the text does not hold a map. */
    public static Optional<ObjectNode> values(String jsonOrYaml) {
        Document document = Document.parse(jsonOrYaml);
        if (document.root().isNull()) {
            return Optional.of(JsonNodeFactory.instance.objectNode());
        }
        return document.findings().isEmpty() && document.root().json() instanceof ObjectNode map
                ? Optional.of(map)
                : Optional.empty();
    }

    private static Source content(Source root) throws Unreadable {
        if (!root.isMap()) {
            throw new Unreadable(
                    root.isNull() ? "EMPTY_SPEC" : "WRONG_TYPE",
                    root.line(),
                    root.isNull()
                            ? "The spec is empty."
                            : "A spec is a map of keys, but this is " + (root.isList() ? "a list." : "a single value."),
                    "Start with 'cluster: NAME'.");
        }
        if (root.get("kind").text().equals("ClusterConfig")) {
            throw new Unreadable(
                    "EKSCTL_FILE",
                    root.get("kind").line(),
                    "This is an eksctl ClusterConfig, which only the CLI reads.",
                    "Give it to 'eksr apply -f', or turn it into a spec with 'eksr convert -f'.");
        }
        Map<String, Source> fields = new LinkedHashMap<>(root.fields());
        fields.keySet().removeIf(key -> key.startsWith("x-") || key.equals("$schema"));
        Source content = Source.map(root.line(), fields);
        Limits.checkSpec(compactBytes(content.json()), "");
        return content;
    }

    private static ParsedSpec interpret(Source content, List<Finding> findings) throws Unreadable {
        Shape shape = Shape.of(content);
        boolean sound = shape.sound() && findings.stream().noneMatch(Finding::blocks);
        findings.addAll(shape.findings());
        if (shape.tree().isAbsent()) {
            return rejected(findings);
        }
        Source merged = Defaults.apply(shape.tree());
        Limits.checkSpec(merged.with("nodegroupDefaults", Source.ABSENT).size(), Defaults.MERGED);
        Spec spec = Json.MAPPER.convertValue(
                merged.with("approve", Approvals.usable(merged.get("approve"), findings))
                        .json(),
                Spec.class);
        Limits.checkSpec(compactBytes(spec), Defaults.MERGED);

        FindingLocator places = new FindingLocator(merged);
        List<Finding> broken = SpecRules.check(spec, Suggestions::closest).stream()
                .filter(finding -> shape.sound() || !SpecRules.isAboutAbsence(finding))
                .map(places::locate)
                .toList();
        UnaryOperator<Finding> fold = InheritedFindings.folding(
                broken.stream().filter(places::isInherited).toList(), spec.id());
        broken.stream().map(fold).forEach(findings::add);
        boolean plannable = sound && broken.stream().noneMatch(SpecRules::preventsPlanning);
        // An execution is sent the merged spec, so its warnings come back once for each group.
        UnaryOperator<Finding> locate = finding -> fold.apply(places.locate(finding));
        return new ParsedSpec(plannable ? Optional.of(spec) : Optional.empty(), inFileOrder(findings), locate);
    }

    private static int compactBytes(Object value) {
        return Json.write(value).getBytes(StandardCharsets.UTF_8).length;
    }

    private static ParsedSpec rejected(List<Finding> findings) {
        return new ParsedSpec(Optional.empty(), inFileOrder(findings), UnaryOperator.identity());
    }

    private static List<Finding> inFileOrder(List<Finding> findings) {
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparingInt(finding -> Objects.requireNonNullElse(finding.line(), 0)))
                .toList();
    }
}
