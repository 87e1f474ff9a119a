package eksreconciler.runtime;

import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.amazonaws.services.lambda.runtime.serialization.factories.GsonFactory;
import java.io.ByteArrayOutputStream;
import java.util.Map;

/** Loads a handler, and writes the runtime's own JSON. */
final class Handlers {
    private static final String METHOD = "handleRequest";

    private Handlers() {}

    static RequestStreamHandler load(String name) throws ReflectiveOperationException {
        String[] parts = name.split("::", 2);
        if (parts.length == 2 && !parts[1].equals(METHOD)) {
            throw new NoSuchMethodException(name + ": the local stack calls only " + METHOD);
        }
        Object instance = Class.forName(parts[0]).getConstructor().newInstance();
        if (instance instanceof RequestStreamHandler handler) {
            return handler;
        }
        throw new NoSuchMethodException(name + ": the local stack runs only a RequestStreamHandler");
    }

    /** Gson loads faster than Jackson, so logging does not inflate a measured cold start. */
    static byte[] json(Map<String, Object> value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        GsonFactory.getInstance().getSerializer(Object.class).toJson(value, bytes);
        return bytes.toByteArray();
    }
}
