package eksreconciler.plan;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One deployed stack and what its IAM roles allow.
 *
 * @param name the owner tag's value. It is the table's name, as the table outlives the stack
 */
public record Installation(String name, List<String> allowedClusters, List<String> passableRoles) {
    /** For a plan made before any stack exists. */
    public static final Installation NONE = new Installation("(not deployed)", List.of("*"), List.of("*"));

    public boolean made(Live live) {
        return name.equals(live.fields().get(Field.OWNER));
    }

    public boolean allows(String cluster) {
        return matches(allowedClusters, cluster);
    }

    public boolean mayPass(String roleArn) {
        return matches(passableRoles, roleArn);
    }

    private static boolean matches(List<String> iamPatterns, String text) {
        return iamPatterns.stream()
                .anyMatch(pattern -> text.matches(
                        Pattern.quote(pattern.strip()).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q")));
    }
}
