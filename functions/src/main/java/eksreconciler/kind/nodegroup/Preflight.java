package eksreconciler.kind.nodegroup;

import eksreconciler.plan.Change;
import eksreconciler.plan.RoleCheck;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import eksreconciler.spec.rules.Architecture;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What EKS, EC2 or IAM would refuse about a node group step, or let fail later. */
final class Preflight {
    private static final int DEFAULT_GROUP_QUOTA = 30;
    private static final int MOST_TAINTS = 50;
    /** The health issues beside which EKS still starts a roll. */
    private static final Set<String> TOLERATED = Set.of(
            "AsgInstanceLaunchFailures",
            "InstanceLimitExceeded",
            "InsufficientFreeAddresses",
            "ClusterUnreachable",
            "Ec2LaunchTemplateVersionMismatch");

    private static final KubernetesVersion LAST_WITH_AL2 = new KubernetesVersion(1, 32);

    private final World world;
    private final NodegroupSpec group;
    private final Consumer<Finding> findings;

    Preflight(World world, NodegroupSpec group, Consumer<Finding> findings) {
        this.world = world;
        this.group = group;
        this.findings = findings;
    }

    void creation(Fields fields, boolean customAmi) {
        String role = fields.get(Field.NODE_ROLE);
        if (role == null) {
            error(
                    "FIELD_REQUIRED",
                    Field.NODE_ROLE,
                    "Creating this group takes a nodeRole.",
                    "Add nodeRole to it or to nodegroupDefaults. For an eksctl file, pass --node-role.");
        } else {
            RoleCheck.passed(
                    world, group.id(), Field.NODE_ROLE, role, Optional.of("ec2.amazonaws.com"), false, findings);
        }
        subnets(fields);
        KubernetesVersion cluster = world.live().version();
        KubernetesVersion own = group.version();
        if (own != null && cluster.after(own)) {
            error(
                    "VERSION_UNREACHABLE",
                    Field.VERSION,
                    "EKS creates a group only at the cluster's version, " + cluster + ".",
                    "Leave the group's version out.");
        }
        Optional<Catalog.Template> template = template(fields, group.instanceTypes() != null);
        if (customAmi && group.amiType() != null && !group.amiType().equals("CUSTOM")) {
            findings.accept(notWithCustomAmi(group.id(), Field.AMI_TYPE));
        }
        if (customAmi
                && (Shapes.template(fields).isEmpty()
                        || template.filter(found -> found.imageId() == null).isPresent())) {
            error(
                    "TEMPLATE_CONFLICT",
                    Field.AMI_TYPE,
                    "A custom AMI comes from a launch template, and this group has none that names an AMI.",
                    "Declare a launchTemplate with the AMI, or use one of EKS's AMI types.");
        }
        if (!customAmi) {
            image(fields);
            architecture(fields);
        }
        limits(fields);
        long starting = world.spec().nodegroups().stream()
                .filter(other -> world.live().find(other.id()).isEmpty()
                        && !other.equals(group)
                        && world.owned(ResourceKind.NODEGROUP).stream()
                                .noneMatch(live -> world.nameOf(live).equals(other.id())))
                .count();
        if (world.live().all(ResourceKind.NODEGROUP).size() + starting >= DEFAULT_GROUP_QUOTA) {
            findings.accept(Finding.warning(
                    "QUOTA",
                    world.spec().id(),
                    "The cluster would have more than " + DEFAULT_GROUP_QUOTA
                            + " node groups, the default quota. An old group counts until it is gone.",
                    "Check the account's quota in Service Quotas."));
        }
    }

    void configuration(List<Change> changes, Fields after) {
        if (Stream.of(Field.MIN_SIZE, Field.MAX_SIZE, Field.UPDATE_CONFIG, Field.TAINTS)
                .anyMatch(field -> Change.touch(changes, field))) {
            limits(after);
        }
    }

    void roll(Live live, Fields after, boolean forced) {
        List<Problem> blocking = live.issues().stream()
                .filter(issue -> !TOLERATED.contains(issue.code()))
                .toList();
        if (!blocking.isEmpty()) {
            error(
                    "UNHEALTHY",
                    Field.VERSION,
                    "EKS refuses to roll a group with these health issues. " + Problem.describe(blocking),
                    "Fix them first. If that cannot be done, add a group under a new name and delete this one.");
        }
        template(after, group.instanceTypes() != null)
                .filter(template -> (template.imageId() != null) != live.customAmi())
                .ifPresent(
                        template -> error(
                                "TEMPLATE_CONFLICT",
                                Field.TEMPLATE_VERSION,
                                "Version " + template.version() + " of the launch template "
                                        + (live.customAmi() ? "names no AMI" : "names an AMI")
                                        + ", and EKS cannot switch a group between its own AMIs and a custom one.",
                                "Use a template version that keeps to one of them, or declare the new amiType, which replaces the group."));
        if (!live.customAmi()) {
            image(after);
        }
        if (forced) {
            findings.accept(Finding.warning(
                    "FORCED_ROLL",
                    group.id(),
                    "Pods that a disruption budget protects are deleted after 15 minutes.",
                    "Leave the force approval out to honour budgets."));
        }
    }

    static void removal(World world, ResourceId id, Live live, Consumer<Finding> findings) {
        findings.accept(Finding.warning(
                "DELETE_IGNORES_BUDGETS",
                id,
                "Deleting " + live.id().name()
                        + " ends all its nodes within minutes. It ignores disruption budgets and cannot be stopped.",
                "Drain its nodes first if that matters."));
        String role = live.fields().text(Field.NODE_ROLE);
        boolean roleStays = world.live().all(ResourceKind.NODEGROUP).stream()
                .anyMatch(other -> !other.equals(live)
                        && other.fields().text(Field.NODE_ROLE).equals(role)
                        && (!world.owns(other)
                                || world.spec()
                                        .nodegroup(world.nameOf(other).name())
                                        .isPresent()));
        if (!roleStays && !world.live().authenticationMode().equals("API")) {
            findings.accept(
                    Finding.warning(
                            "ROLE_LEAVES_AWS_AUTH",
                            id,
                            "No other managed group uses " + role
                                    + ", so EKS takes it out of aws-auth, and any other nodes with that role lose access.",
                            "If self-managed or Karpenter nodes use the role, give it an access entry or put it back afterwards."));
        }
    }

    static Finding templateNotFound(ResourceId id, NodegroupSpec.Template template) {
        return Finding.error(
                        "TEMPLATE_NOT_FOUND",
                        id,
                        "EC2 has no version " + Objects.requireNonNullElse(template.version(), "$Default")
                                + " of the launch template "
                                + Objects.requireNonNullElse(template.name(), template.id()) + ".",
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

    static Finding aheadOfCluster(ResourceId id, KubernetesVersion declared, KubernetesVersion cluster) {
        return Finding.error(
                        "VERSION_UNREACHABLE",
                        id,
                        "Nodes cannot run " + declared + " under a control plane on " + cluster + ".",
                        "Raise the spec's top-level version too.")
                .at(Field.VERSION);
    }

    private void subnets(Fields fields) {
        if (fields.list(Field.SUBNETS).isEmpty()) {
            error(
                    "FIELD_REQUIRED",
                    Field.SUBNETS,
                    "Creating this group takes subnets"
                            + (fields.has(Field.SUBNETS)
                                    ? ", and the cluster has none that suit privateNetworking."
                                    : "."),
                    "Add subnets to it or to nodegroupDefaults.");
        }
        String vpc = world.live().cluster().fields().text(Field.VPC);
        for (String id : fields.list(Field.SUBNETS)) {
            Finding missing = Finding.error(
                            "SUBNET_NOT_FOUND",
                            group.id(),
                            "EC2 has no subnet " + id + " in this Region.",
                            "Use a subnet of the cluster's VPC, " + vpc + ".")
                    .at(Field.SUBNETS);
            world.catalog().subnet(id).orReport(findings, missing).ifPresent(subnet -> {
                if (!vpc.isEmpty() && !subnet.vpcId().equals(vpc)) {
                    error(
                            "SUBNET_IN_OTHER_VPC",
                            Field.SUBNETS,
                            id + " is in " + subnet.vpcId() + ", and the cluster is in " + vpc + ".",
                            missing.fix());
                } else if (subnet.freeAddresses() == 0) {
                    findings.accept(Finding.warning(
                                    "NO_FREE_ADDRESSES",
                                    group.id(),
                                    id + " has no free addresses.",
                                    "Free some, or use another subnet.")
                            .at(Field.SUBNETS));
                }
            });
        }
    }

    private Optional<Catalog.Template> template(Fields fields, boolean hasInstanceTypes) {
        Optional<Catalog.Template> found = Shapes.template(fields)
                .flatMap(named ->
                        world.catalog().launchTemplate(named).orReport(findings, templateNotFound(group.id(), named)));
        found.ifPresent(template -> {
            String subject = "Version " + template.version() + " of the launch template " + template.name();
            if (!template.forbidden().isEmpty()) {
                error(
                        "TEMPLATE_CONFLICT",
                        Field.TEMPLATE_VERSION,
                        subject + " sets " + String.join(" and ", template.forbidden()) + ", which EKS refuses.",
                        "Make a version without that.");
            }
            if (template.instanceType() != null && hasInstanceTypes) {
                error(
                        "TEMPLATE_CONFLICT",
                        Field.INSTANCE_TYPES,
                        subject + " names the instance type " + template.instanceType()
                                + ", and the group has instanceTypes.",
                        "Keep only one of them.");
            }
            if (fields.has(Field.DISK_SIZE) && group.launchTemplate() == null) {
                error(
                        "TEMPLATE_CONFLICT",
                        Field.DISK_SIZE,
                        "The group has a launch template, so EKS takes no diskSize.",
                        "Set the volume size in the template.");
            }
        });
        return found;
    }

    private void image(Fields fields) {
        if (fields.text(Field.AMI_TYPE).startsWith("AL2_")
                && KubernetesVersion.leading(fields.text(Field.VERSION))
                        .filter(version -> version.after(LAST_WITH_AL2))
                        .isPresent()) {
            error(
                    "AMI_TYPE_RETIRED",
                    Field.AMI_TYPE,
                    "There is no Amazon Linux 2 AMI for Kubernetes " + fields.get(Field.VERSION) + ".",
                    "Declare an AL2023 or Bottlerocket amiType, which replaces the group.");
        }
    }

    /** The AMI type may be EKS's default or the old group's, neither of which the offline rules can see. */
    private void architecture(Fields fields) {
        String amiType = Objects.requireNonNullElse(fields.get(Field.AMI_TYPE), Images.DEFAULT_AMI_TYPE);
        fields.list(Field.INSTANCE_TYPES).stream()
                .filter(type -> group.amiType() == null
                        && Architecture.ofInstanceType(type)
                                .filter(own -> !amiType.contains(own.toString()))
                                .isPresent())
                .findFirst()
                .ifPresent(type -> error(
                        "ARCHITECTURE_MISMATCH",
                        Field.INSTANCE_TYPES,
                        type + " cannot run " + amiType + ", which the group would get.",
                        "Declare an amiType for its architecture."));
    }

    private void limits(Fields fields) {
        int unavailable = fields.number(Field.UPDATE_CONFIG + "maxUnavailable");
        int max = fields.has(Field.MAX_SIZE) ? fields.number(Field.MAX_SIZE) : 2;
        boolean seenOffline = Declared.sizes(group).has(Field.MAX_SIZE)
                && Declared.blocks(group).has(Field.UPDATE_CONFIG + "maxUnavailable");
        if (unavailable > max && !seenOffline) {
            error(
                    "INVALID_SIZES",
                    Field.UPDATE_CONFIG + "maxUnavailable",
                    "maxUnavailable would be " + unavailable + ", above the maxSize of " + max + ".",
                    "Declare a lower maxUnavailable or a higher maxSize.");
        }
        if (fields.number(Field.MIN_SIZE) > max
                && Declared.sizes(group).has(Field.MIN_SIZE)
                        != Declared.sizes(group).has(Field.MAX_SIZE)) {
            error(
                    "INVALID_SIZES",
                    "scalingConfig",
                    "minSize would be " + fields.number(Field.MIN_SIZE) + ", above the maxSize of " + max + ".",
                    "Declare both minSize and maxSize.");
        }
        if (fields.family(Field.TAINTS).size() > MOST_TAINTS) {
            error(
                    "TOO_MANY_TAINTS",
                    "taints",
                    "With the taints that it has in EKS, it would have more than " + MOST_TAINTS + ".",
                    "Remove some taints.");
        }
    }

    private void error(String code, String field, String message, String fix) {
        findings.accept(Finding.error(code, group.id(), message, fix).at(field));
    }
}
