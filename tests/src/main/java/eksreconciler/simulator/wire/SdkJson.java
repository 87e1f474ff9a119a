package eksreconciler.simulator.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.eks.Refusals;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.protocol.MarshallingType;
import software.amazon.awssdk.core.traits.ListTrait;
import software.amazon.awssdk.core.traits.MapTrait;
import software.amazon.awssdk.core.util.SdkAutoConstructList;
import software.amazon.awssdk.core.util.SdkAutoConstructMap;
import software.amazon.awssdk.utils.builder.SdkBuilder;

/** Converts any SDK model value to and from the JSON of AWS's protocols, by the value's own field descriptions. */
public final class SdkJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private SdkJson() {}

    /** Writes every member that is set, wherever the protocol would put it. */
    public static ObjectNode write(SdkPojo pojo) {
        ObjectNode json = NODES.objectNode();
        for (SdkField<?> field : pojo.sdkFields()) {
            // On a request, getValueOrDefault would invent a token.
            Object value = pojo instanceof SdkRequest request
                    ? request.getValueForField(field.memberName(), Object.class).orElse(null)
                    : field.getValueOrDefault(pojo);
            if (value != null && !(value instanceof SdkAutoConstructList) && !(value instanceof SdkAutoConstructMap)) {
                json.set(field.memberName(), writeValue(value));
            }
        }
        return json;
    }

    private static JsonNode writeValue(Object value) {
        if (value instanceof SdkPojo pojo) {
            return write(pojo);
        }
        if (value instanceof List<?> list) {
            return NODES.arrayNode()
                    .addAll(list.stream().map(SdkJson::writeValue).toList());
        }
        if (value instanceof Map<?, ?> map) {
            ObjectNode json = NODES.objectNode();
            map.forEach((key, each) -> json.set(key.toString(), writeValue(each)));
            return json;
        }
        if (value instanceof Instant instant) {
            return NODES.numberNode(BigDecimal.valueOf(instant.toEpochMilli(), 3));
        }
        if (value instanceof Number number) {
            return NODES.numberNode(new BigDecimal(number.toString()));
        }
        return value instanceof Boolean flag ? NODES.booleanNode(flag) : NODES.textNode(value.toString());
    }

    /** Fills a builder from JSON keyed by member name, and builds it. */
    static Object read(SdkPojo builder, JsonNode json) {
        for (SdkField<?> field : builder.sdkFields()) {
            if (json.hasNonNull(field.memberName())) {
                field.set(builder, readValue(field, json.get(field.memberName())));
            }
        }
        return ((SdkBuilder<?, ?>) builder).build();
    }

    private static Object readValue(SdkField<?> field, JsonNode json) {
        MarshallingType<?> type = field.marshallingType();
        if (type == MarshallingType.SDK_POJO && json.isObject()) {
            return read(field.constructor().get(), json);
        }
        if (type == MarshallingType.LIST && json.isArray()) {
            SdkField<?> member = field.getTrait(ListTrait.class).memberFieldInfo();
            return json.valueStream().map(each -> readValue(member, each)).toList();
        }
        if (type == MarshallingType.MAP && json.isObject()) {
            SdkField<?> member = field.getTrait(MapTrait.class).valueFieldInfo();
            Map<String, Object> map = new LinkedHashMap<>();
            json.forEachEntry((key, each) -> map.put(key, readValue(member, each)));
            return map;
        }
        // Query parameters arrive as text, whatever their type.
        String text = json.asText();
        if (type == MarshallingType.STRING && json.isTextual()) {
            return text;
        }
        if (type == MarshallingType.INTEGER && text.matches("-?\\d{1,9}")) {
            return Integer.valueOf(text);
        }
        if (type == MarshallingType.BOOLEAN && text.matches("(?i)true|false")) {
            return Boolean.valueOf(text);
        }
        throw Refusals.badRequest("The value " + json + " has the wrong type for " + field.memberName());
    }
}
