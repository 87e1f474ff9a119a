package eksreconciler.run;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.run.accept.PlanRequest;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.Spec;
import eksreconciler.spec.Text;
import eksreconciler.spec.read.SpecReader;
import eksreconciler.spec.read.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An execution's input.
 *
 * @param spec absent when the stored one is meant
 * @param by who is asking, as the caller says; for the history
 */
public record Request(
        Verb verb,
        String cluster,
        Optional<ParsedSpec> spec,
        List<Approval> approve,
        boolean dryRun,
        @Nullable String expectPlan,
        @Nullable String source,
        @Nullable String by,
        @Nullable String reason) {
    private static final Pattern CLUSTER_NAME = Pattern.compile("[0-9A-Za-z][A-Za-z0-9_-]{0,99}");
    private static final List<String> KEYS =
            List.of("spec", "cluster", "action", "approve", "dryRun", "expectPlan", "source", "by", "reason");
    private static final int LONGEST_TEXT = 500;

    public enum Verb {
        APPLY("spec", "approve", "dryRun", "expectPlan", "source"),
        RECONCILE("cluster", "approve", "dryRun", "expectPlan", "source"),
        STATUS("cluster", "action", "reason"),
        PAUSE("cluster", "action", "reason"),
        RESUME("cluster", "action", "reason"),
        FORGET("cluster", "action", "reason", "dryRun"),
        /** Started by the reconciler itself, which has put this execution's name in the lease. */
        CONTINUE("cluster", "action");

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
        private final List<String> keys;

        Verb(String... keys) {
            this.keys = List.of(keys);
        }
    }

    /** Thrown with everything that is wrong with the input. */
    public static final class Invalid extends Exception {
        private static final long serialVersionUID = 1;
        private final transient List<Finding> findings;

        Invalid(List<Finding> findings) {
            this.findings = List.copyOf(findings);
        }

        public List<Finding> findings() {
            return findings;
        }
    }

    /** A preview of a spec that the caller has read. */
    public static Request plan(ParsedSpec spec, List<Approval> approve) {
        return new Request(
                Verb.APPLY,
                spec.spec().orElseThrow().cluster(),
                Optional.of(spec),
                approve,
                true,
                null,
                null,
                null,
                null);
    }

    /** A preview of reconciling or forgetting. */
    public static Request plan(Verb verb, String cluster, List<Approval> approve) {
        return new Request(verb, cluster, Optional.empty(), approve, true, null, null, null, null);
    }

    public static boolean validCluster(String name) {
        return CLUSTER_NAME.matcher(name).matches();
    }

    PlanRequest toPlan() {
        return new PlanRequest(cluster, spec, approve, verb == Verb.RECONCILE, verb == Verb.FORGET, expectPlan);
    }

    static String continuation(String cluster) {
        return Json.write(Map.of("cluster", cluster, "action", "continue"));
    }

    public static Request parse(JsonNode input) throws Invalid {
        List<Finding> problems = new ArrayList<>();
        if (!input.isObject() || (!input.has("spec") && !input.has("cluster"))) {
            problems.add(invalid(
                    "The input names neither a spec nor a cluster.",
                    "Start with {\"spec\": ...} or {\"cluster\": \"NAME\"}."));
        }
        Verb verb = verb(input, problems);
        input.fieldNames().forEachRemaining(key -> {
            if (!KEYS.contains(key)) {
                problems.add(invalid(
                        "The input has the unknown key '" + Text.cut(key, 100) + "'.",
                        Suggestions.closest(key, KEYS)
                                .map(near -> "Did you mean '" + near + "'?")
                                .orElse("Use only " + String.join(", ", KEYS) + ".")));
            } else if (!key.equals("by") && !verb.keys.contains(key)) {
                problems.add(invalid(
                        "'" + key + "' does not go with the rest of this input.",
                        "Use only " + String.join(", ", verb.keys) + "."));
            }
        });
        // Even null is refused here: a caller who meant a dry run must never get an apply.
        if (input.has("dryRun") && !input.get("dryRun").isBoolean()) {
            problems.add(invalid("dryRun is not true or false.", "Write it without quotes."));
        }
        Optional<ParsedSpec> spec = Optional.ofNullable(input.get("spec"))
                .map(node -> node.isTextual() ? SpecReader.read(node.asText()) : SpecReader.read(node));
        String cluster = spec.flatMap(ParsedSpec::spec)
                .map(Spec::cluster)
                .orElseGet(() -> input.path("cluster").asText());
        if (verb != Verb.APPLY
                && input.has("cluster")
                && !(input.get("cluster").isTextual() && validCluster(cluster))) {
            problems.add(invalid("cluster is not the name of an EKS cluster.", "Give the name as text, not the ARN."));
        }
        Request request = new Request(
                verb,
                cluster,
                spec,
                approvals(input.path("approve"), problems),
                input.path("dryRun").asBoolean(),
                text(input, "expectPlan", problems),
                text(input, "source", problems),
                text(input, "by", problems),
                text(input, "reason", problems));
        if (!problems.isEmpty()
                || spec.filter(parsed -> parsed.spec().isEmpty()).isPresent()) {
            spec.ifPresent(parsed -> problems.addAll(parsed.findings()));
            throw new Invalid(problems);
        }
        return request;
    }

    private static Verb verb(JsonNode input, List<Finding> problems) {
        if (input.has("spec") || !input.has("action")) {
            return input.has("spec") ? Verb.APPLY : Verb.RECONCILE;
        }
        String action = input.get("action").asText();
        List<String> offered = List.of("status", "pause", "resume", "forget");
        if (offered.contains(action) || action.equals("continue")) {
            return Verb.valueOf(action.toUpperCase(Locale.ROOT));
        }
        problems.add(invalid(
                "'" + Text.cut(action, 100) + "' is not an action.",
                Suggestions.closest(action, offered)
                        .map(near -> "Did you mean '" + near + "'?")
                        .orElse("Use one of " + String.join(", ", offered) + ", or leave it out to reconcile.")));
        return Verb.STATUS;
    }

    private static List<Approval> approvals(JsonNode list, List<Finding> problems) {
        List<Approval> approvals = new ArrayList<>();
        if (!list.isArray() && !list.isMissingNode() && !list.isNull()) {
            problems.add(invalid("approve is not a list.", "Write it as [\"VERB:KIND/NAME\"]."));
            return approvals;
        }
        for (JsonNode item : list) {
            try {
                approvals.add(Approval.parse(item.isTextual() ? item.asText() : item.toString()));
            } catch (IllegalArgumentException e) {
                problems.add(invalid(
                        "In approve, " + Text.cut(String.valueOf(e.getMessage()), 700) + ".",
                        "Paste the approval from the finding that asks for it."));
            }
        }
        return approvals;
    }

    private static @Nullable String text(JsonNode input, String key, List<Finding> problems) {
        JsonNode value = input.path(key);
        if (input.hasNonNull(key) && (!value.isTextual() || value.asText().length() > LONGEST_TEXT)) {
            problems.add(invalid(
                    key + " is not text of at most " + LONGEST_TEXT + " characters.",
                    "Put it in quotes, or shorten it."));
        }
        return value.textValue();
    }

    private static Finding invalid(String message, String fix) {
        return Finding.error("INVALID_INPUT", null, message, fix);
    }
}
