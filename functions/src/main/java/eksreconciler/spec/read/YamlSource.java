package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.node.TextNode;
import eksreconciler.spec.Finding;
import eksreconciler.spec.rules.Quoted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds a {@link Source} from YAML events. The library's own composer is not used, as it recurses without a bound and
 * expands merge keys before anything can count them.
 */
final class YamlSource {
    private static final String STANDARD_TAG = "tag:yaml.org,2002:";

    private final Iterator<Event> events;
    private final Map<String, Source> anchors = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();
    private long aliased;
    private int values;

    private YamlSource(Iterator<Event> events) {
        this.events = events;
    }

    static Document parse(String text) throws Unreadable {
        // One buffer for the whole text: refilling it makes long scalars take quadratic time.
        LoadSettings settings =
                LoadSettings.builder().setBufferSize(text.length() + 2).build();
        try {
            return new YamlSource(new Parse(settings).parseString(text).iterator()).document();
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw SyntaxErrors.explain(e, text);
        }
    }

    private Document document() throws Unreadable {
        Source root = Source.scalar(Source.Form.SCALAR, 0, "", Scalars.plain(""));
        while (events.hasNext()) {
            if (events.next().getEventId() == Event.ID.DocumentStart) {
                Source next = value(events.next(), 1);
                if (!root.isNull() && !next.isNull()) {
                    throw new Unreadable(
                            "SYNTAX",
                            next.line(),
                            "A second YAML document starts here.",
                            "Keep one cluster in each file, or remove the '---' above this line.");
                }
                root = next.isNull() ? root : next;
            }
        }
        return new Document(root, findings);
    }

    private Source value(Event event, int depth) throws Unreadable {
        int line = event.getStartMark().map(mark -> mark.getLine() + 1).orElse(0);
        Limits.checkDepth(depth, line);
        Limits.checkValues(++values, line);
        if (event instanceof AliasEvent alias) {
            return resolve(alias.getAlias().getValue(), line, depth);
        }
        Source value;
        if (event instanceof ScalarEvent scalar) {
            value = scalar(scalar, line);
        } else {
            checkTag(((CollectionStartEvent) event).getTag(), line);
            value = event.getEventId() == Event.ID.MappingStart ? map(line, depth) : list(line, depth);
        }
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), value));
        return value;
    }

    private Source resolve(String name, int line, int depth) throws Unreadable {
        Source target = anchors.get(name);
        if (target == null) {
            throw new Unreadable(
                    "SYNTAX",
                    line,
                    "The alias " + Quoted.of("*" + name) + " has no complete anchor above it.",
                    Suggestions.didYouMean(name, anchors.keySet())
                            .orElse("Define the anchor first, or put the value in quotes if it is text."));
        }
        values += target.count() - 1;
        Limits.checkValues(values, line);
        aliased += target.size();
        Limits.checkAliased(aliased, line);
        Limits.checkDepth(depth + target.depth() - 1, line);
        return target.onLine(line);
    }

    private static Source scalar(ScalarEvent event, int line) throws Unreadable {
        checkTag(event.getTag(), line);
        String text = event.getValue();
        boolean typed = event.getTag().map(tag -> !tag.endsWith(":str")).orElse(event.isPlain());
        Source.Form form = event.isLiteral() ? Source.Form.BLOCK : Source.Form.SCALAR;
        return Source.scalar(form, line, text, typed ? Scalars.plain(text) : TextNode.valueOf(text));
    }

    private static void checkTag(Optional<String> tag, int line) throws Unreadable {
        if (tag.isPresent() && !tag.get().matches(STANDARD_TAG + "(str|int|float|bool|null|map|seq|merge)")) {
            throw new Unreadable(
                    "SYNTAX",
                    line,
                    "The YAML tag " + Quoted.of(tag.get()) + " has no meaning in a spec.",
                    "Write the value itself, in quotes if it starts with '!'.");
        }
    }

    private Source list(int line, int depth) throws Unreadable {
        List<Source> items = new ArrayList<>();
        for (Event next = events.next(); next.getEventId() != Event.ID.SequenceEnd; next = events.next()) {
            items.add(value(next, depth + 1));
        }
        return Source.list(line, items);
    }

    private Source map(int line, int depth) throws Unreadable {
        Map<String, Source> fields = new LinkedHashMap<>();
        List<Source> merged = new ArrayList<>();
        for (Event next = events.next(); next.getEventId() != Event.ID.MappingEnd; next = events.next()) {
            Source key = value(next, depth + 1);
            if (key.isMap() || key.isList()) {
                throw new Unreadable(
                        key.isMap() ? "PLACEHOLDER" : "SYNTAX",
                        key.line(),
                        "A map or a list stands where a key belongs, as in an unfilled {{ ... }} placeholder.",
                        "Fill it in, or put the text in quotes.");
            }
            values--; // That was a key.
            Source value = value(events.next(), depth + 1).onLine(key.line());
            if (key.text().equals("<<") && next instanceof ScalarEvent scalar && scalar.isPlain()) {
                merged.addAll(value.isList() ? value.items() : List.of(value));
            } else if (fields.putIfAbsent(key.text(), value) != null) {
                findings.add(Document.duplicateKey(key.text(), fields.getOrDefault(key.text(), value), key.line()));
            }
        }
        for (Source other : merged) {
            if (!other.isMap() && !other.isNull()) {
                throw new Unreadable(
                        "SYNTAX",
                        other.line(),
                        "The merge key '<<' takes a map or a list of maps.",
                        "Write '<<: *name', where &name marks a map.");
            }
            other.fields().forEach(fields::putIfAbsent);
        }
        return Source.map(line, fields);
    }
}
