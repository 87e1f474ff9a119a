package eksreconciler.runtime;

import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.amazonaws.services.lambda.runtime.serialization.PojoSerializer;
import com.amazonaws.services.lambda.runtime.serialization.events.LambdaEventSerializers;
import com.amazonaws.services.lambda.runtime.serialization.factories.GsonFactory;
import com.amazonaws.services.lambda.runtime.serialization.factories.JacksonFactory;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Map;

/** Loads a handler, and gives a typed one the serialisers that Lambda would. */
final class Handlers {
    private static final String METHOD = "handleRequest";

    private Handlers() {}

    @SuppressWarnings("unchecked")
    static RequestStreamHandler load(String name) throws ReflectiveOperationException {
        String[] parts = name.split("::", 2);
        if (parts.length == 2 && !parts[1].equals(METHOD)) {
            throw new NoSuchMethodException(name + ": the local stack calls only " + METHOD);
        }
        Object instance = Class.forName(parts[0]).getConstructor().newInstance();
        if (instance instanceof RequestStreamHandler handler) {
            return handler;
        }
        RequestHandler<Object, Object> handler = (RequestHandler<Object, Object>) instance;
        Method method = Arrays.stream(instance.getClass().getMethods())
                .filter(each -> each.getName().equals(METHOD) && each.getParameterCount() == 2 && !each.isBridge())
                .findFirst()
                .orElseThrow(() -> new NoSuchMethodException(name));
        PojoSerializer<Object> event = serializer(method.getGenericParameterTypes()[0]);
        PojoSerializer<Object> response = serializer(method.getGenericReturnType());
        return (in, out, context) -> response.toJson(handler.handleRequest(event.fromJson(in), context), out);
    }

    /** Gson loads faster than Jackson, so logging does not inflate a measured cold start. */
    static byte[] json(Map<String, Object> value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        GsonFactory.getInstance().getSerializer(Object.class).toJson(value, bytes);
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked")
    private static PojoSerializer<Object> serializer(Type type) {
        return type instanceof Class<?> event && LambdaEventSerializers.isLambdaSupportedEvent(event.getName())
                ? LambdaEventSerializers.serializerFor((Class<Object>) event, event.getClassLoader())
                : JacksonFactory.getInstance().getSerializer(type);
    }
}
