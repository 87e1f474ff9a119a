package eksreconciler.permissions;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One action on one resource pattern, out of a statement. Only as much of IAM as the template uses; the rest fails. */
record Grant(String policy, int statement, String action, String resource, JsonNode condition) {
    private static final Set<String> ELEMENTS = Set.of("Effect", "Action", "Resource", "Condition");

    /** Of a role, a managed policy, or the state machine with the role that SAM makes for it. */
    static List<Grant> of(Template template, String holder) {
        JsonNode properties = template.properties(holder);
        List<Grant> grants = new ArrayList<>();
        properties.path("ManagedPolicyArns").forEach(policy -> grants.addAll(of(template, policy.asText())));
        List<JsonNode> statements = Stream.of(properties.path("PolicyDocument"), properties.path("Policies"))
                .flatMap(documents -> documents.findValues("Statement").stream())
                .flatMap(JsonNode::valueStream)
                .toList();
        for (int i = 0; i < statements.size(); i++) {
            JsonNode statement = statements.get(i);
            if (!statement.path("Effect").asText().equals("Allow")
                    || !statement.propertyStream().map(Map.Entry::getKey).allMatch(ELEMENTS::contains)
                    || !statement
                            .path("Condition")
                            .propertyStream()
                            .map(Map.Entry::getKey)
                            .allMatch("StringEquals"::equals)) {
                throw new IllegalArgumentException("This statement is not evaluated here: " + statement);
            }
            for (String action : Template.texts(statement.required("Action"))) {
                if (!action.matches("[a-z0-9]+:\\w+")) {
                    throw new IllegalArgumentException("Name each action in place of " + action);
                }
                for (String resource : Template.texts(statement.required("Resource"))) {
                    grants.add(new Grant(holder, i, action, resource, statement.at("/Condition/StringEquals")));
                }
            }
        }
        return grants;
    }

    boolean allows(Access access) {
        return action.equalsIgnoreCase(access.action())
                && access.resource()
                        .matches(
                                Pattern.quote(resource).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"))
                && condition
                        .propertyStream()
                        .allMatch(key -> Template.texts(key.getValue()).stream()
                                .anyMatch(value -> value.equals(access.context().get(key.getKey()))));
    }

    /** A statement is as narrow as it can be written if each of its actions and each of its resources is used. */
    Stream<String> parts() {
        return Stream.of(action, resource).map(part -> policy + ", statement " + (statement + 1) + ": " + part);
    }
}
