package eksreconciler.simulator.wire;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.eks.Refusals;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.protocol.MarshallLocation;
import software.amazon.awssdk.core.protocol.MarshallingType;
import software.amazon.awssdk.services.eks.EksClient;

/** EKS's wire protocol, served by any {@link EksClient}. */
final class RestJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private RestJson() {}

    /** Throws IOException where the reply is lost. */
    static Reply handle(EksClient eks, String verb, URI uri, byte[] body) throws IOException {
        try {
            List<String> path = Arrays.stream(uri.getRawPath().split("/"))
                    .skip(1)
                    .map(segment -> decode(segment.replace("+", "%2B")))
                    .toList();
            Route route = Route.find(verb, path)
                    .orElseThrow(() -> Refusals.unmodelled(
                            404,
                            "UnknownOperationException",
                            "The simulator does not serve " + verb + " " + uri.getRawPath()));
            SdkPojo builder = route.newRequestBuilder();
            ObjectNode members = parse(body);
            Iterator<String> pathValues = route.pathValues(path);
            for (SdkField<?> field : builder.sdkFields()) {
                if (field.location() == MarshallLocation.PATH) {
                    members.put(field.memberName(), pathValues.next());
                } else if (field.location() == MarshallLocation.QUERY_PARAM) {
                    putQueryValues(members, field, uri);
                }
            }
            return Reply.of(200, SdkJson.write(route.invoke(eks, SdkJson.read(builder, members))));
        } catch (AwsServiceException e) {
            return Reply.refusal(e);
        } catch (SdkClientException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static ObjectNode parse(byte[] body) {
        try {
            if ((body.length == 0 ? JSON.createObjectNode() : JSON.readTree(body)) instanceof ObjectNode object) {
                return object;
            }
            throw Refusals.badRequest("The request body is not a JSON object");
        } catch (IOException e) {
            throw Refusals.badRequest("The request body is not JSON");
        }
    }

    private static void putQueryValues(ObjectNode members, SdkField<?> field, URI uri) {
        String prefix = field.locationName() + "=";
        for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&")) {
            if (pair.startsWith(prefix)) {
                String value = decode(pair.substring(prefix.length()));
                if (field.marshallingType() == MarshallingType.LIST) {
                    members.withArrayProperty(field.memberName()).add(value);
                } else {
                    members.put(field.memberName(), value);
                }
            }
        }
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }
}
