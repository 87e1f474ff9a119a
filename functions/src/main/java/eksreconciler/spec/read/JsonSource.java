package eksreconciler.spec.read;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds a {@link Source} from JSON tokens. */
final class JsonSource {
    private final JsonParser parser;
    private final boolean spelled;
    private final List<Finding> findings = new ArrayList<>();
    private int values;

    private JsonSource(JsonParser parser, boolean spelled) {
        this.parser = parser;
        this.spelled = spelled;
    }

    /** Empty unless the text is exactly one JSON value. */
    static Optional<Document> parse(String text) throws Unreadable {
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            Document document = new JsonSource(parser, true).document();
            return parser.nextToken() == null ? Optional.of(document) : Optional.empty();
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    static Document of(JsonNode tree) {
        try (JsonParser parser = (tree.isMissingNode() ? JsonNodeFactory.instance.nullNode() : tree).traverse()) {
            return new JsonSource(parser, false).document();
        } catch (Unreadable e) {
            return Document.failed(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Document document() throws IOException, Unreadable {
        parser.nextToken();
        return new Document(value(line(), 1), findings);
    }

    private Source value(int line, int depth) throws IOException, Unreadable {
        Limits.checkDepth(depth, line);
        Limits.checkValues(++values, line);
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, Source> fields = new LinkedHashMap<>();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String key = parser.currentName();
                int keyLine = line();
                parser.nextToken();
                Source first = fields.putIfAbsent(key, value(keyLine, depth + 1));
                if (first != null) {
                    findings.add(Document.duplicateKey(key, first, keyLine));
                }
            }
            return Source.map(line, fields);
        }
        if (token == JsonToken.START_ARRAY) {
            List<Source> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(line(), depth + 1));
            }
            return Source.list(line, items);
        }
        String text = String.valueOf(parser.getText());
        Source.Form form = token == JsonToken.VALUE_NUMBER_FLOAT && !spelled ? Source.Form.ROUNDED : Source.Form.SCALAR;
        return Source.scalar(
                form, line, text, token == JsonToken.VALUE_STRING ? TextNode.valueOf(text) : Scalars.plain(text));
    }

    private int line() {
        return Math.max(0, parser.currentTokenLocation().getLineNr());
    }
}
