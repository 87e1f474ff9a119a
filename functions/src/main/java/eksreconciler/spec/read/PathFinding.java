package eksreconciler.spec.read;

import eksreconciler.spec.Finding;
import eksreconciler.spec.rules.Quoted;
import java.util.ArrayList;
import java.util.List;

/** A finding that is still tied to a path of keys and list indexes. */
record PathFinding(Finding.Severity severity, List<String> path, String code, String message, String fix) {
    static PathFinding error(List<String> path, String code, String message, String fix) {
        return new PathFinding(Finding.Severity.ERROR, path, code, message, fix);
    }

    static PathFinding warning(List<String> path, String code, String message, String fix) {
        return new PathFinding(Finding.Severity.WARNING, path, code, message, fix);
    }

    static List<String> below(List<String> path, Object step) {
        List<String> longer = new ArrayList<>(path);
        longer.add(step.toString());
        return longer;
    }

    /** What a message calls the value at a path. */
    static String subject(List<String> path) {
        if (path.isEmpty()) {
            return "The top level";
        }
        String last = path.get(path.size() - 1);
        boolean item = path.size() > 1 && !last.isEmpty() && last.chars().allMatch(Character::isDigit);
        return item ? "An item of " + Quoted.of(path.get(path.size() - 2)) : Quoted.of(last);
    }

    boolean blocks() {
        return severity == Finding.Severity.ERROR;
    }
}
