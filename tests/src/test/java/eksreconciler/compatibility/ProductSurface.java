package eksreconciler.compatibility;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.Json;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** What scripts, specs and pipelines depend on. */
final class ProductSurface {
    private ProductSurface() {}

    static Surface ofCommands(CommandLine root) {
        Surface surface = new Surface();
        command(root.getCommandName(), root, surface);
        return surface;
    }

    static Surface ofSchema(String schema) {
        Surface surface = new Surface();
        JsonNode root = Json.read(schema, JsonNode.class);
        key("spec", root, root, surface);
        return surface;
    }

    static Surface ofTemplate(String template) {
        Surface surface = new Surface();
        Map<String, Node> sections = members(new Compose(LoadSettings.builder().build())
                .composeString(template)
                .orElseThrow());
        surface.has("stack");
        members(sections.get("Parameters")).forEach((name, parameter) -> {
            Map<String, Node> settings = members(parameter);
            surface.offers("stack", "parameter " + name + ": " + text(settings.get("Type")));
            if (settings.containsKey("Default")) {
                surface.offers("stack", "parameter " + name + " defaults to '" + text(settings.get("Default")) + "'");
            } else {
                surface.requires("stack", "parameter " + name);
            }
        });
        members(sections.get("Outputs")).keySet().forEach(name -> surface.offers("stack", "output " + name));
        return surface;
    }

    /** The keys and enum values that the product's mapper writes for this type. */
    static Surface ofJson(Class<?> type) {
        Surface surface = new Surface();
        value("result", Json.MAPPER.constructType(type), surface);
        return surface;
    }

    private static void command(String name, CommandLine command, Surface surface) {
        surface.has(name);
        for (OptionSpec option : command.getCommandSpec().options()) {
            Stream.of(option.names()).forEach(flag -> argument(name, flag, option, surface));
        }
        for (PositionalParamSpec positional : command.getCommandSpec().positionalParameters()) {
            argument(name, "argument " + positional.index().min(), positional, surface);
        }
        command.getSubcommands().forEach((word, subcommand) -> command(name + " " + word, subcommand, surface));
    }

    private static void argument(String command, String name, ArgSpec argument, Surface surface) {
        if (argument.arity().min() == 0) {
            surface.offers(command, name);
        }
        if (argument.arity().max() > 0) {
            surface.offers(command, name + " VALUE");
        }
        if (argument.isMultiValue()) {
            surface.offers(command, name + " repeats");
        }
        if (argument.type().isEnum()) {
            Stream.of(argument.type().getEnumConstants())
                    .forEach(choice -> surface.offers(
                            command, name + " " + choice.toString().toLowerCase(Locale.ROOT)));
        }
        if (argument.required()) {
            surface.requires(command, name);
        }
    }

    private static void key(String path, JsonNode schema, JsonNode root, Surface surface) {
        surface.has(path);
        if (schema.has("$ref")) {
            key(path, root.requiredAt(schema.get("$ref").asText().substring(1)), root, surface);
        }
        Stream.of("allOf", "anyOf", "oneOf")
                .flatMap(word -> schema.path(word).valueStream())
                .forEach(branch -> key(path, branch, root, surface));
        JsonNode type = schema.path("type");
        (type.isTextual() ? Stream.of(type) : type.valueStream()).forEach(each -> surface.offers(path, each.asText()));
        schema.path("enum").forEach(choice -> surface.offers(path, choice.toString()));
        if (schema.has("default")) {
            surface.offers(path, "defaults to " + schema.get("default"));
        }
        schema.path("required").forEach(name -> surface.requires(path, name.asText()));
        schema.path("properties").forEachEntry((name, member) -> key(path + "." + name, member, root, surface));
        Map.of("items", "[]", "additionalProperties", ".*").forEach((word, suffix) -> {
            if (schema.path(word).isObject()) {
                key(path + suffix, schema.get(word), root, surface);
            }
        });
    }

    private static void value(String path, JavaType type, Surface surface) {
        surface.has(path);
        BeanDescription bean = Json.MAPPER.getSerializationConfig().introspect(type);
        if (type.isContainerType()) {
            value(path + (type.isMapLikeType() ? ".*" : "[]"), type.getContentType(), surface);
        } else if (type.isEnumType()) {
            Stream.of(type.getRawClass().getEnumConstants()).forEach(each -> surface.offers(path, Json.write(each)));
        } else if (bean.findJsonValueAccessor() != null) {
            value(path, bean.findJsonValueAccessor().getType(), surface);
        } else if (type.isRecordType()) {
            bean.findProperties().forEach(key -> value(path + "." + key.getName(), key.getPrimaryType(), surface));
        } else {
            surface.offers(path, type.getRawClass().getSimpleName().toLowerCase(Locale.ROOT));
        }
    }

    private static Map<String, Node> members(Node mapping) {
        return ((MappingNode) mapping)
                .getValue().stream()
                        .collect(Collectors.toMap(tuple -> text(tuple.getKeyNode()), NodeTuple::getValueNode));
    }

    private static String text(Node scalar) {
        return ((ScalarNode) scalar).getValue();
    }
}
