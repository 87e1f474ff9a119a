package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Prints a tree as YAML that means the same to YAML 1.1 and 1.2 parsers. */
final class YamlText {
    private static final int INLINE_WIDTH = 72;
    private static final Pattern WORD = Pattern.compile("[A-Za-z$/][\\w$/.:@+=-]*+(?<!:)");
    private static final Pattern KEYWORD = Pattern.compile("(?i)y|n|yes|no|on|off|true|false|null");
    private static final Pattern LINES = Pattern.compile("[!-~][ -~]*+\n[ -~\n]*+(?<!\n\n)");

    /** What acts on a terminal, or on a CI runner that reads the log. Only double quotes ever hold it. */
    private static final Pattern ACTIVE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n]]|#(?=#(?:vso)?\\[)");

    /** The same for a CI runner's command at the start of a line. Double quotes keep the text on one line, so no line starts with it. */
    private static final Pattern LEADING_COLONS = Pattern.compile("(?m)^ *::");

    private final List<Event> events = new ArrayList<>();

    private YamlText() {}

    static String of(JsonNode tree) {
        YamlText text = new YamlText();
        text.events.add(new StreamStartEvent());
        text.events.add(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        text.add(tree, false);
        text.events.add(new DocumentEndEvent(false));
        text.events.add(new StreamEndEvent());
        DumpSettings settings = DumpSettings.builder()
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .setSplitLines(false)
                .setWidth(Integer.MAX_VALUE)
                .build();
        return ACTIVE.matcher(new Present(settings).emitToString(text.events.iterator()))
                .replaceAll(
                        match -> Matcher.quoteReplacement(escape(match.group().codePointAt(0))));
    }

    private static String escape(int character) {
        return Character.isBmpCodePoint(character) ? "\\u%04x".formatted(character) : "\\U%08x".formatted(character);
    }

    private void add(JsonNode node, boolean mayInline) {
        FlowStyle style = mayInline && isShort(node) ? FlowStyle.FLOW : FlowStyle.BLOCK;
        if (node.isObject()) {
            events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, style));
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                addText(field.getKey());
                add(
                        field.getValue(),
                        field.getValue().isArray()
                                || !field.getKey().matches("nodegroupDefaults|configurationValues|policy"));
            }
            events.add(new MappingEndEvent());
        } else if (node.isArray()) {
            events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, style));
            node.forEach(item -> add(item, item.has("key")));
            events.add(new SequenceEndEvent());
        } else if (node.isTextual()) {
            addText(node.asText());
        } else {
            addScalar(node.asText(), ScalarStyle.PLAIN);
        }
    }

    private static boolean isShort(JsonNode node) {
        return node.valueStream().allMatch(JsonNode::isValueNode)
                && Json.write(node).length() <= INLINE_WIDTH;
    }

    private void addText(String text) {
        if (WORD.matcher(text).matches() && !KEYWORD.matcher(text).matches()) {
            addScalar(text, ScalarStyle.PLAIN);
        } else {
            boolean block = LINES.matcher(text).matches()
                    && !ACTIVE.matcher(text).find()
                    && !LEADING_COLONS.matcher(text).find();
            addScalar(text, block ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED);
        }
    }

    private void addScalar(String text, ScalarStyle style) {
        events.add(new ScalarEvent(Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, style));
    }
}
