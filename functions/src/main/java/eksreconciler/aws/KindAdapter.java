package eksreconciler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Call;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.EksClient;

/** How one kind of resource is read from EKS, flattened to fields, and written. Enums are read as text, so that values newer than the SDK survive. */
interface KindAdapter {
    /** Sends a stored request. */
    interface Write {
        /** Returns the update's id or the new resource's ARN, if the call has one. */
        @Nullable
        String send(JsonNode request);
    }

    Optional<Live> describe(EksClient eks, String cluster, String name);

    /** Each resource, with a way to describe it. */
    Map<ResourceId, Supplier<Optional<Live>>> list(EksClient eks, String cluster);

    Map<Call, Write> writes(EksClient eks);

    /** For a kind whose list gives names, each of which is then described. */
    default Map<ResourceId, Supplier<Optional<Live>>> byName(
            EksClient eks, String cluster, ResourceKind kind, Iterable<String> names) {
        Map<ResourceId, Supplier<Optional<Live>>> readers = new TreeMap<>();
        Readings.read(() -> StreamSupport.stream(names.spliterator(), false).toList())
                .orElse(List.of())
                .forEach(name -> readers.put(new ResourceId(kind, name), () -> describe(eks, cluster, name)));
        return readers;
    }

    @SuppressWarnings("UnusedVariable") // lets every write be one expression
    static @Nullable String noReference(Object response) {
        return null;
    }
}
