package eksreconciler.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.live.Live;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The call that a step will make, in the form that is stored before it is sent.
 *
 *
 * @param arn the resource that it is meant for; null for a create
 *
 * @param approval the digest of the approval that it uses up
 *
 * @param asks hashes of the requested changes that it makes; empty for a repair of drift
 */
public record Intent(
        Action action,
        Call call,
        ObjectNode request,
        List<Change> changes,
        SortedMap<String, String> implied,
        boolean disruptive,
        @Nullable String arn,
        @Nullable String approval,
        List<String> asks) {
    public static Intent of(Step step, World world) {
        Call call = Call.of(step.request());
        return new Intent(
                step.action(),
                call,
                SdkJson.write(step.request()),
                step.changes(),
                step.implied().values(),
                step.disruptive(),
                call.creates()
                        ? null
                        : world.live().find(step.target()).orElseThrow().arn(),
                step.need().map(world.consent()::grant).orElse(null),
                Restraint.requested(step, world) ? Restraint.asks(step) : List.of());
    }

    public boolean forced() {
        return request.path("force").asBoolean();
    }

    public boolean repairsDrift() {
        return asks.isEmpty() && approval == null && action != Action.CLEAN_UP;
    }

    /** Whether a read shows every change of this call, except for desiredSize, which an autoscaler may have moved. */
    public boolean shownBy(Live live) {
        return changes.stream().allMatch(change -> change.autoscaled() || change.showsIn(live.fields()));
    }
}
