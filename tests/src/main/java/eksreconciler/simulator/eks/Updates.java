package eksreconciler.simulator.eks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import eksreconciler.simulator.Quirk;
import eksreconciler.simulator.Target;
import eksreconciler.simulator.wire.SdkJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.eks.model.DescribeUpdateRequest;
import software.amazon.awssdk.services.eks.model.DescribeUpdateResponse;
import software.amazon.awssdk.services.eks.model.ErrorDetail;
import software.amazon.awssdk.services.eks.model.ListUpdatesRequest;
import software.amazon.awssdk.services.eks.model.ListUpdatesResponse;
import software.amazon.awssdk.services.eks.model.Update;
import software.amazon.awssdk.services.eks.model.UpdateParam;
import software.amazon.awssdk.services.eks.model.UpdateParamType;
import software.amazon.awssdk.services.eks.model.UpdateStatus;
import software.amazon.awssdk.services.eks.model.UpdateType;

/** The life of Update objects, which is the same for clusters, node groups and add-ons. */
record Updates(Cloud cloud) {
    private static final Duration LATEST_STATUS_CHANGE = Duration.ofSeconds(30);

    /** Collects the parameters that are set. */
    static final class Params {
        private final List<UpdateParam> params = new ArrayList<>();

        Params add(UpdateParamType type, @Nullable Object value) {
            if (value != null) {
                params.add(
                        UpdateParam.builder().type(type).value(value.toString()).build());
            }
            return this;
        }

        /** Adds a list of model values or strings as JSON, unless it is empty. */
        Params addAll(UpdateParamType type, List<?> values) {
            ArrayNode json = JsonNodeFactory.instance.arrayNode();
            values.forEach(value ->
                    json.add(value instanceof SdkPojo pojo ? SdkJson.write(pojo) : TextNode.valueOf(value.toString())));
            return add(type, values.isEmpty() ? null : json);
        }
    }

    Update open(ClusterState cluster, Target target, UpdateType type, Params params) {
        Update update = Update.builder()
                .id(cloud.newId())
                .type(type)
                .status(UpdateStatus.IN_PROGRESS)
                .params(params.params)
                .errors(List.of())
                .createdAt(cloud.timestamp())
                .build();
        cluster.running.put(target, update);
        store(cluster, target, update);
        return update;
    }

    /**
     * Marks the resource as UPDATING and decides what readers see meanwhile.
     *
     * @param asBefore puts the earlier status back
     * @param meanwhile what Describe shows of the change before it is done
     */
    <T> void showProgress(
            ClusterState cluster,
            Target target,
            LaggingStore<T> store,
            Duration duration,
            UnaryOperator<T> asUpdating,
            UnaryOperator<T> asBefore,
            UnaryOperator<T> meanwhile) {
        boolean late = cloud.has(Quirk.UPDATING_APPEARS_LATE);
        store.mask(target.name(), late ? asBefore : meanwhile);
        store.change(target.name(), asUpdating);
        if (late) {
            whileRunning(cluster, target, Collections.min(List.of(duration.dividedBy(4), LATEST_STATUS_CHANGE)), () -> {
                store.mask(target.name(), meanwhile);
                store.change(target.name(), UnaryOperator.identity());
            });
        }
    }

    <T> UnaryOperator<T> preview(UnaryOperator<T> change) {
        return cloud.has(Quirk.NEW_VALUES_SHOW_DURING_UPDATE) ? change : UnaryOperator.identity();
    }

    /** Runs the action later, unless the target's present update has ended by then. */
    void whileRunning(ClusterState cluster, Target target, Duration delay, Runnable action) {
        Update update = Objects.requireNonNull(cluster.running.get(target));
        cloud.after(delay, cluster, () -> {
            if (update.equals(cluster.running.get(target))) {
                action.run();
            }
        });
    }

    /** Ends the target's update, if it has one. */
    void close(ClusterState cluster, Target target, Optional<ErrorDetail> error) {
        Update update = cluster.running.remove(target);
        if (update != null) {
            store(
                    cluster,
                    target,
                    update.toBuilder()
                            .status(error.isPresent() ? UpdateStatus.FAILED : UpdateStatus.SUCCESSFUL)
                            .errors(error.stream().toList())
                            .build());
        }
    }

    /** Makes way for a delete. */
    void interrupt(ClusterState cluster, Target target) {
        close(
                cluster,
                target,
                Optional.of(error("Unknown", "The resource was deleted during the update", List.of(target.name()))));
    }

    static ErrorDetail error(String code, String message, List<String> resourceIds) {
        return ErrorDetail.builder()
                .errorCode(code)
                .errorMessage(message)
                .resourceIds(resourceIds)
                .build();
    }

    DescribeUpdateResponse describe(DescribeUpdateRequest request) {
        Update update = store(request.name(), request.nodegroupName(), request.addonName())
                .read(request.updateId())
                .orElseThrow(() -> Refusals.notFound("No update found for ID: " + request.updateId()));
        return DescribeUpdateResponse.builder().update(update).build();
    }

    /** The order is that of the random ids, as EKS promises none. */
    ListUpdatesResponse list(ListUpdatesRequest request) {
        Page<Update> page = store(request.name(), request.nodegroupName(), request.addonName())
                .list(request.nextToken(), request.maxResults(), update -> true);
        return ListUpdatesResponse.builder()
                .updateIds(page.map(Update::id))
                .nextToken(page.next())
                .build();
    }

    private LaggingStore<Update> store(String name, @Nullable String nodegroup, @Nullable String addon) {
        ClusterState cluster = cloud.cluster(name);
        Refusals.require(
                nodegroup == null || addon == null, "Only one of nodegroupName and addonName can be specified");
        if (nodegroup != null) {
            return cluster.updatesOf(
                    Target.ofNodegroup(name, cluster.nodegroup(nodegroup).nodegroupName()));
        }
        return cluster.updatesOf(
                addon == null
                        ? cluster.target
                        : Target.ofAddon(name, cluster.addon(addon).addonName()));
    }

    private static void store(ClusterState cluster, Target target, Update update) {
        cluster.updatesOf(target).put(update.id(), update);
        cluster.updatesById.put(update.id(), update);
    }
}
