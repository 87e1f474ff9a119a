package eksreconciler.run.state;

import eksreconciler.spec.ResourceId;
import java.util.Map;
import java.util.TreeMap;

/** The requeue flag: it tells the lease's holder to read EKS again before it ends. {@code actors} says who changed what, where that is known. */
public record Mark(Map<ResourceId, String> actors) {
    public static final Mark ANONYMOUS = new Mark(Map.of());
    private static final int MOST_ACTORS = 100;

    public Mark and(Mark later) {
        Map<ResourceId, String> all = new TreeMap<>(actors);
        later.actors.forEach((id, actor) -> {
            if (all.size() < MOST_ACTORS || all.containsKey(id)) {
                all.put(id, actor);
            }
        });
        return new Mark(all);
    }
}
