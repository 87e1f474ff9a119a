package eksreconciler.spec.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** Types unquoted text by the YAML 1.2 core schema, giving the nodes that Jackson gives for the same JSON. */
final class Scalars {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,100}|0x\\p{XDigit}{1,100}|0o[0-7]{1,100}");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.\\d++|\\d++(\\.\\d*+)?)([eE][-+]?\\d++)?");

    private Scalars() {}

    static JsonNode plain(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> NODES.nullNode();
            case "true", "True", "TRUE" -> NODES.booleanNode(true);
            case "false", "False", "FALSE" -> NODES.booleanNode(false);
            default -> numberOrText(text);
        };
    }

    private static JsonNode numberOrText(String text) {
        if (INTEGER.matcher(text).matches()) {
            int radix = text.startsWith("0x") ? 16 : text.startsWith("0o") ? 8 : 10;
            BigInteger number = new BigInteger(radix == 10 ? text : text.substring(2), radix);
            if (number.bitLength() < Integer.SIZE) {
                return NODES.numberNode(number.intValue());
            }
            return number.bitLength() < Long.SIZE ? NODES.numberNode(number.longValue()) : NODES.numberNode(number);
        }
        boolean decimal = DECIMAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text));
        return decimal ? NODES.numberNode(Double.parseDouble(text)) : NODES.textNode(text);
    }
}
