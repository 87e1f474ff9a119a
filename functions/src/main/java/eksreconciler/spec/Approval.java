package eksreconciler.spec;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A person's consent, written {@code VERB:KIND/NAME} or {@code VERB:KIND/NAME@FINGERPRINT}.
 *
 * @param resource null in {@code adopt:*}
 */
public record Approval(
        Verb verb, @Nullable ResourceId resource, @Nullable String fingerprint) {
    // A principal's name may hold '@' too, so only six hex digits at the very end are a fingerprint.
    private static final Pattern FORM = Pattern.compile("([a-z-]+):(.+?)(?:@([0-9a-f]{6}))?");

    public enum Verb {
        ADOPT,
        RELEASE,
        DELETE,
        REPLACE,
        RETIRE,
        SHRINK,
        FORCE,
        DISABLE_AWS_AUTH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Throws IllegalArgumentException with a message for the user. */
    @JsonCreator
    public static Approval parse(String text) {
        Matcher match = FORM.matcher(text);
        if (!match.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not VERB:KIND/NAME, as in adopt:nodegroup/workers");
        }
        Verb verb = Stream.of(Verb.values())
                .filter(each -> each.toString().equals(match.group(1)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + match.group(1) + "' is not one of the verbs " + Arrays.toString(Verb.values())));
        if (text.equals("adopt:*")) {
            return new Approval(verb, null, null);
        }
        return new Approval(verb, ResourceId.parse(match.group(2)), match.group(3));
    }

    /** Whether this consents to {@code needed}, which names its resource and its fingerprint. */
    public boolean covers(Approval needed) {
        return verb == needed.verb
                && (resource == null || resource.equals(needed.resource))
                && (fingerprint == null || fingerprint.equals(needed.fingerprint));
    }

    @JsonValue
    @Override
    public String toString() {
        return verb + ":" + (resource == null ? "*" : resource) + (fingerprint == null ? "" : "@" + fingerprint);
    }
}
