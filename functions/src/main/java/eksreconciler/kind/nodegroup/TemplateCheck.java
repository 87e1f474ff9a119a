package eksreconciler.kind.nodegroup;

import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.Finding;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What EKS would refuse about a group's launch template. */
final class TemplateCheck {
    private final World world;
    private final NodegroupSpec group;
    private final Consumer<Finding> findings;

    TemplateCheck(World world, NodegroupSpec group, Consumer<Finding> findings) {
        this.world = world;
        this.group = group;
        this.findings = findings;
    }

    /** Returns the instance type that the template names, if it does. */
    List<String> creation(Fields sent, boolean customAmi) {
        Optional<Catalog.Template> template = read(sent);
        if (customAmi && group.amiType() != null && !group.amiType().equals("CUSTOM")) {
            findings.accept(notWithCustomAmi(group.id(), Field.AMI_TYPE));
        }
        if (customAmi
                && (RequestParts.template(sent).isEmpty()
                        || template.filter(found -> found.imageId() == null).isPresent())) {
            conflict(
                    Field.AMI_TYPE,
                    "A custom AMI comes from a launch template, and this group has none that names an AMI.",
                    "Declare a launchTemplate with the AMI, or use one of EKS's AMI types.");
        }
        // A successor inherits the old group's template, which the offline rules cannot see.
        if (template.isPresent() && group.launchTemplate() == null) {
            Stream.of(Field.DISK_SIZE, Field.SSH_KEY)
                    .filter(sent::has)
                    .forEach(field -> conflict(
                            field,
                            "The group has a launch template, so EKS takes no " + field + ".",
                            "Set that in the template."));
        }
        return template.map(Catalog.Template::instanceType).stream().toList();
    }

    /** Returns the instance type that the template names, if it does. */
    List<String> roll(Live live, Fields after) {
        boolean customAmi = live.customAmi();
        // EKS may describe the template's instance type as if the group had been given it.
        boolean typedByTemplate = after.has(Field.INSTANCE_TYPES)
                && RequestParts.template(live.fields())
                        .flatMap(running ->
                                world.catalog().launchTemplate(running).value())
                        .map(Catalog.Template::instanceType)
                        .isPresent();
        Optional<Catalog.Template> template = read(
                typedByTemplate ? after.toBuilder().remove(Field.INSTANCE_TYPES).build() : after);
        template.filter(found -> (found.imageId() != null) != customAmi)
                .ifPresent(
                        found -> conflict(
                                Field.TEMPLATE_VERSION,
                                name(found) + (customAmi ? " names no AMI" : " names an AMI")
                                        + ", and EKS cannot switch a group between its own AMIs and a custom one.",
                                "Use a template version that keeps to one of them, or declare the new amiType, which replaces the group."));
        return template.map(Catalog.Template::instanceType).stream().toList();
    }

    static Finding notFound(ResourceId id, NodegroupSpec.Template template) {
        return Finding.error(
                        "TEMPLATE_NOT_FOUND",
                        id,
                        "EC2 has no version " + Objects.requireNonNullElse(template.version(), "$Default")
                                + " of the launch template "
                                + (template.name() == null ? template.id() : template.name()) + ".",
                        "Check the name and version against: aws ec2 describe-launch-template-versions")
                .at(Field.TEMPLATE_VERSION);
    }

    static Finding notWithCustomAmi(ResourceId id, String field) {
        return Finding.error(
                        "TEMPLATE_CONFLICT",
                        id,
                        "The launch template names an AMI, so EKS takes no " + field + ".",
                        "Leave " + field + " out.")
                .at(field);
    }

    private Optional<Catalog.Template> read(Fields fields) {
        if (new Images(world, group).templateUnresolved()) {
            return Optional.empty();
        }
        Optional<Catalog.Template> found = RequestParts.template(fields)
                .flatMap(
                        named -> world.catalog().launchTemplate(named).orReport(findings, notFound(group.id(), named)));
        found.ifPresent(template -> {
            if (!template.forbidden().isEmpty()) {
                conflict(
                        Field.TEMPLATE_VERSION,
                        name(template) + " sets " + String.join(" and ", template.forbidden()) + ", which EKS refuses.",
                        "Make a version without that.");
            }
            if (template.instanceType() != null && fields.has(Field.INSTANCE_TYPES)) {
                conflict(
                        group.instanceTypes() == null ? Field.TEMPLATE_VERSION : Field.INSTANCE_TYPES,
                        name(template) + " names the instance type " + template.instanceType()
                                + ", and the group has instanceTypes.",
                        "Keep only one of them.");
            }
        });
        return found;
    }

    private static String name(Catalog.Template template) {
        return "Version " + template.version() + " of the launch template " + template.name();
    }

    private void conflict(String field, String message, String fix) {
        findings.accept(
                Finding.error("TEMPLATE_CONFLICT", group.id(), message, fix).at(field));
    }
}
