package eksreconciler.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.spec.Json;
import java.util.List;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.protocol.MarshallingType;
import software.amazon.awssdk.core.traits.ListTrait;
import software.amazon.awssdk.core.util.SdkAutoConstructList;
import software.amazon.awssdk.core.util.SdkAutoConstructMap;
import software.amazon.awssdk.utils.builder.Buildable;

/** The SDK's model values as JSON under the API's own names, so that a request can be stored and sent later. */
public final class SdkJson {
    private SdkJson() {}

    public static ObjectNode write(SdkPojo pojo) {
        ObjectNode json = Json.MAPPER.createObjectNode();
        for (SdkField<?> field : pojo.sdkFields()) {
            Object value = field.getValueOrDefault(pojo);
            // An unset list is not an empty one: to EKS, the empty one means "remove all".
            boolean unset =
                    value == null || value instanceof SdkAutoConstructList || value instanceof SdkAutoConstructMap;
            if (!unset && !field.memberName().equals(Call.TOKEN)) {
                json.set(field.memberName(), node(value));
            }
        }
        return json;
    }

    /** Fills and returns the builder. */
    public static <B extends SdkPojo> B read(JsonNode json, B builder) {
        for (SdkField<?> field : builder.sdkFields()) {
            if (json.hasNonNull(field.memberName())) {
                field.set(builder, value(json.get(field.memberName()), field));
            }
        }
        return builder;
    }

    private static JsonNode node(Object value) {
        if (value instanceof List<?> list) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(list.stream().map(SdkJson::node).toList());
        }
        return value instanceof SdkPojo pojo ? write(pojo) : Json.MAPPER.valueToTree(value);
    }

    private static Object value(JsonNode json, SdkField<?> field) {
        if (field.marshallingType().equals(MarshallingType.SDK_POJO)) {
            return ((Buildable) read(json, field.constructor().get())).build();
        }
        if (field.marshallingType().equals(MarshallingType.LIST)) {
            SdkField<?> member = field.getTrait(ListTrait.class).memberFieldInfo();
            return json.valueStream().map(item -> value(item, member)).toList();
        }
        return Json.MAPPER.convertValue(json, field.marshallingType().getTargetClass());
    }
}
