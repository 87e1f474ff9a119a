package eksreconciler.permissions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import eksreconciler.runner.Checkout;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** template.yaml as CloudFormation would deploy it. An intrinsic function or an attribute that is not known here fails. */
final class Template {
    static final String STACK = "eks-reconciler";
    static final JsonNode SOURCE = load();
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]+)}");
    private static final Map<String, String> PSEUDO = Map.of(
            "AWS::Partition",
            "aws",
            "AWS::Region",
            Arns.REGION,
            "AWS::AccountId",
            Arns.ACCOUNT,
            "AWS::StackName",
            STACK,
            "AWS::StackId",
            arn("cloudformation", "stack/" + STACK + "/id"));

    private final Map<String, String> parameters;

    Template(Map<String, String> parameters) {
        this.parameters = parameters;
        parameters.forEach((name, value) -> {
            if (!accepts(name, value)) {
                throw new IllegalArgumentException("The template refuses " + name + "=" + value);
            }
        });
    }

    static Template allowing(Collection<String> clusters, Collection<String> roles) {
        return new Template(
                Map.of("AllowedClusters", String.join(",", clusters), "PassableRoleArns", String.join(",", roles)));
    }

    static boolean accepts(String parameter, String value) {
        JsonNode declared = SOURCE.required("Parameters").required(parameter);
        return Stream.of(isList(declared) ? value.split(",", -1) : new String[] {value})
                .allMatch(
                        item -> item.matches(declared.required("AllowedPattern").asText()));
    }

    static String arn(String service, String resource) {
        return "arn:aws:" + service + ":" + Arns.REGION + ":" + Arns.ACCOUNT + ":" + resource;
    }

    static List<String> resources(String type) {
        return SOURCE.get("Resources")
                .propertyStream()
                .filter(resource -> resource.getValue().path("Type").asText().equals(type))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** A value that may be one text or a list of them. */
    static List<String> texts(JsonNode value) {
        return value.isTextual()
                ? List.of(value.asText())
                : value.valueStream().map(JsonNode::asText).toList();
    }

    JsonNode properties(String resource) {
        return resolve(SOURCE.get("Resources").required(resource).path("Properties"));
    }

    Map<String, String> environment(String function) {
        Map<String, String> variables = new TreeMap<>();
        Stream.of(resolve(SOURCE.at("/Globals/Function")), properties(function))
                .flatMap(settings -> settings.at("/Environment/Variables").propertyStream())
                .forEach(variable ->
                        variables.put(variable.getKey(), variable.getValue().asText()));
        return variables;
    }

    /** What Ref gives for NAME, or GetAtt for NAME.ATTRIBUTE. */
    String value(String reference) {
        if (PSEUDO.containsKey(reference)) {
            return PSEUDO.get(reference);
        }
        if (SOURCE.get("Parameters").has(reference)) {
            return Optional.ofNullable(parameters.get(reference))
                    .orElseGet(() -> SOURCE.get("Parameters")
                            .get(reference)
                            .required("Default")
                            .asText());
        }
        String name = reference.split("\\.")[0];
        JsonNode resource = SOURCE.get("Resources").required(name);
        return switch (resource.get("Type").asText() + reference.substring(name.length())) {
            case "AWS::DynamoDB::Table",
                    "AWS::Logs::LogGroup",
                    "AWS::IAM::Role",
                    "AWS::IAM::ManagedPolicy",
                    "AWS::IAM::Role.Arn" -> name;
            case "AWS::DynamoDB::Table.Arn" -> arn("dynamodb", "table/" + name);
            case "AWS::Logs::LogGroup.Arn" -> arn("logs", "log-group:" + name + ":*");
            case "AWS::Serverless::Function.Arn" -> arn("lambda", "function:" + name);
            case "AWS::Serverless::StateMachine" ->
                arn(
                        "states",
                        "stateMachine:"
                                + resolve(resource.at("/Properties/Name")).asText());
            case "AWS::SQS::Queue" -> "http://127.0.0.1/" + Arns.ACCOUNT + "/" + name;
            case "AWS::SQS::Queue.Arn" -> arn("sqs", name);
            case "AWS::SNS::Topic" -> arn("sns", name);
            case "AWS::Events::Rule.Arn" -> arn("events", "rule/" + name);
            default -> throw new IllegalArgumentException("No value is known for " + reference);
        };
    }

    JsonNode resolve(JsonNode node) {
        if (node.isArray()) {
            return Json.MAPPER.valueToTree(node.valueStream().map(this::resolve).toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode resolved = Json.MAPPER.createObjectNode();
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            if (field.getKey().startsWith("!")) {
                return intrinsic(field.getKey(), field.getValue());
            }
            resolved.set(field.getKey(), resolve(field.getValue()));
        }
        return resolved;
    }

    private JsonNode intrinsic(String function, JsonNode given) {
        Function<Integer, JsonNode> argument = i -> resolve(given.get(i));
        return Json.MAPPER.valueToTree(
                switch (function) {
                    case "!Ref", "!GetAtt" ->
                        isList(SOURCE.get("Parameters").path(given.asText()))
                                ? value(given.asText()).split(" *, *")
                                : value(given.asText());
                    case "!Sub" ->
                        given.isTextual()
                                ? substitute(given, Json.MAPPER.missingNode())
                                : substitute(given.get(0), argument.apply(1));
                    case "!Join" -> String.join(given.get(0).textValue(), texts(argument.apply(1)));
                    case "!Split" ->
                        argument.apply(1)
                                .asText()
                                .split(Pattern.quote(given.get(0).textValue()));
                    case "!If" ->
                        argument.apply(
                                resolve(SOURCE.get("Conditions")
                                                        .required(given.get(0).asText()))
                                                .asBoolean()
                                        ? 1
                                        : 2);
                    case "!Equals" -> BooleanNode.valueOf(argument.apply(0).equals(argument.apply(1)));
                    default -> throw new IllegalArgumentException(function + " is not evaluated here");
                });
    }

    private String substitute(JsonNode text, JsonNode variables) {
        return VARIABLE.matcher(text.asText())
                .replaceAll(found -> Matcher.quoteReplacement(
                        variables.has(found.group(1))
                                ? variables.get(found.group(1)).asText()
                                : value(found.group(1))));
    }

    private static boolean isList(JsonNode parameter) {
        return parameter.path("Type").asText().equals("CommaDelimitedList");
    }

    private static JsonNode load() {
        try {
            return tree(new Compose(LoadSettings.builder().build())
                    .composeString(Files.readString(Checkout.root().resolve("template.yaml")))
                    .orElseThrow());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every scalar becomes text, and {@code !Ref X} becomes {@code {"!Ref": "X"}}. */
    private static JsonNode tree(Node node) {
        JsonNode value;
        if (node instanceof MappingNode mapping) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            mapping.getValue()
                    .forEach(pair -> object.set(tree(pair.getKeyNode()).asText(), tree(pair.getValueNode())));
            value = object;
        } else if (node instanceof SequenceNode sequence) {
            value = Json.MAPPER.valueToTree(
                    sequence.getValue().stream().map(Template::tree).toList());
        } else {
            value = TextNode.valueOf(((ScalarNode) node).getValue());
        }
        String tag = node.getTag().getValue();
        return tag.matches("![A-Z].*") && !tag.equals("!ENV_VARIABLE")
                ? Json.MAPPER.createObjectNode().set(tag, value)
                : value;
    }
}
