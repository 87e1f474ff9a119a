package eksreconciler.simulator.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import eksreconciler.simulator.Control;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;

/**
 * {@link Control} over HTTP: {@code POST /_simulator/blockRolls} with the arguments as a JSON array, such as
 * {@code ["prod", "workers"]}. Durations are seconds or ISO 8601.
 */
final class ControlApi {
    static final String PREFIX = "/_simulator/";
    static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .build();

    private ControlApi() {}

    static Reply handle(Control control, String verb, String name, byte[] body) {
        Optional<Method> method = Arrays.stream(Control.class.getMethods())
                .filter(each -> each.getName().equals(name))
                .findFirst();
        if (method.isEmpty() || !verb.equals("POST")) {
            return error(404, "No control " + verb + " " + name + "; POST to the name of a method of Control");
        }
        try {
            Object result = method.get().invoke(control, arguments(method.get(), body));
            return Reply.of(200, JSON.writeValueAsString(result));
        } catch (InvocationTargetException e) {
            return error(
                    400,
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        } catch (IOException | IllegalArgumentException | IllegalAccessException e) {
            return error(400, String.valueOf(e.getMessage()));
        }
    }

    private static Object[] arguments(Method method, byte[] body) throws IOException {
        JsonNode given = body.length == 0 ? JSON.createArrayNode() : JSON.readTree(body);
        Object[] arguments = new Object[method.getParameterCount()];
        if (!given.isArray()
                || given.size() != arguments.length
                || given.valueStream().anyMatch(JsonNode::isNull)) {
            throw new IllegalArgumentException(method.getName() + " takes the JSON array "
                    + Arrays.stream(method.getParameterTypes())
                            .map(Class::getSimpleName)
                            .toList());
        }
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = JSON.treeToValue(given.get(i), JSON.constructType(method.getGenericParameterTypes()[i]));
        }
        return arguments;
    }

    private static Reply error(int status, String message) {
        return Reply.of(status, JSON.createObjectNode().put("message", message));
    }
}
