package eksreconciler.plan.live;

import eksreconciler.spec.Text;
import java.util.List;
import java.util.stream.Collectors;

/** A health issue, an update's error or a refusal, in EKS's own words. */
public record Problem(String code, String message, List<String> resourceIds) {
    public Problem {
        message = Text.cut(message, 2000);
        resourceIds = resourceIds.stream().limit(100).toList();
    }

    public static String describe(List<Problem> problems) {
        return problems.stream().map(Problem::toString).collect(Collectors.joining("; "));
    }

    @Override
    public String toString() {
        return code + ": " + message + (resourceIds.isEmpty() ? "" : " (" + Text.some(resourceIds, 20) + ")");
    }
}
