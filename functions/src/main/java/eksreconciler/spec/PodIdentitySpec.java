package eksreconciler.spec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod identity association that no add-on owns.
 *
 * @param targetRoleArn empty to take the role away, as in EKS's API. A spec writes that as null
 */
public record PodIdentitySpec(
        String namespace,
        String serviceAccount,
        String roleArn,

        @JsonDeserialize(using = NullAsEmpty.class) @JsonSerialize(using = EmptyAsNull.class) @Nullable
        String targetRoleArn,

        @Nullable Boolean disableSessionTags,
        @Nullable Map<String, String> tags) {
    public ResourceId id() {
        return ResourceId.podIdentity(namespace, serviceAccount);
    }

    static final class NullAsEmpty extends StringDeserializer {
        private static final long serialVersionUID = 1;

        @Override
        public String getNullValue(DeserializationContext context) {
            return "";
        }

        @Override
        public @Nullable Object getAbsentValue(DeserializationContext context) {
            return null;
        }
    }

    static final class EmptyAsNull extends JsonSerializer<String> {
        @Override
        public void serialize(String value, JsonGenerator out, SerializerProvider provider) throws IOException {
            if (value.isEmpty()) {
                out.writeNull();
            } else {
                out.writeString(value);
            }
        }
    }
}
