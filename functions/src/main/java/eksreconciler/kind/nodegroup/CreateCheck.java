package eksreconciler.kind.nodegroup;

import eksreconciler.plan.RoleCheck;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Lookup;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.ResourceKind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What EKS, EC2 or IAM would refuse about a new group, or let fail later. */
final class CreateCheck {
    private static final int DEFAULT_GROUP_QUOTA = 30;

    private final World world;
    private final NodegroupSpec group;
    private final Consumer<Finding> findings;

    CreateCheck(World world, NodegroupSpec group, Consumer<Finding> findings) {
        this.world = world;
        this.group = group;
        this.findings = findings;
    }

    void creation(Fields sent, boolean customAmi) {
        role(sent.get(Field.NODE_ROLE));
        subnets(sent);
        KubernetesVersion cluster = world.live().version();
        KubernetesVersion own = group.version();
        if (own != null && cluster.after(own) && !customAmi) {
            error(
                    "VERSION_UNREACHABLE",
                    Field.VERSION,
                    "EKS creates a group only at the cluster's version, " + cluster + ".",
                    "Leave the group's version out.");
        }
        List<String> ofTemplate = new TemplateCheck(world, group, findings).creation(sent, customAmi);
        ImageCheck image = new ImageCheck(world, group);
        if (!customAmi
                && image.check(
                        sent,
                        sent.has(Field.INSTANCE_TYPES) ? sent.list(Field.INSTANCE_TYPES) : ofTemplate,
                        findings)) {
            image.published(sent, findings);
        }
        LimitCheck.check(group, sent, findings);
        quota();
    }

    private void role(@Nullable String arn) {
        if (arn == null) {
            error(
                    "FIELD_REQUIRED",
                    Field.NODE_ROLE,
                    "Creating this group takes a nodeRole.",
                    "Add nodeRole to it or to nodegroupDefaults. For an eksctl file, pass --node-role.");
        } else {
            RoleCheck.passed(
                    world, group.id(), Field.NODE_ROLE, arn, Optional.of("ec2.amazonaws.com"), false, findings);
        }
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
                } else if (!subnet.isPublic()) {
                    publicAddresses(subnet, RequestParts.template(fields).isPresent());
                }
            });
        }
    }

    /** A launch template may ask for public addresses itself. */
    private void publicAddresses(Catalog.Subnet subnet, boolean hasTemplate) {
        String code = "SUBNET_WITHOUT_PUBLIC_ADDRESSES";
        String message =
                subnet.id() + " routes to an internet gateway but assigns no public addresses, so the create fails"
                        + (hasTemplate ? " unless the launch template asks for them." : ".");
        String fix = "Turn on the subnet's MapPublicIpOnLaunch, or use a private subnet.";
        Finding finding = (hasTemplate
                        ? Finding.warning(code, group.id(), message, fix)
                        : Finding.error(code, group.id(), message, fix))
                .at(Field.SUBNETS);
        Lookup<Boolean> routed = world.catalog().routesToInternetGateway(subnet);
        if (!routed.missing() && routed.orReport(findings, finding).orElse(false)) {
            findings.accept(finding);
        }
    }

    /** If the spec alone passes the quota, the offline rules have warned of it. */
    private void quota() {
        Set<ResourceId> others = new HashSet<>();
        world.spec().nodegroups().forEach(other -> others.add(other.id()));
        others.remove(group.id());
        List<Live> existing = world.live().all(ResourceKind.NODEGROUP);
        existing.forEach(live -> others.remove(world.nameOf(live)));
        if (existing.size() + others.size() >= DEFAULT_GROUP_QUOTA
                && world.spec().nodegroups().size() <= DEFAULT_GROUP_QUOTA) {
            findings.accept(Finding.warning(
                    "QUOTA",
                    world.spec().id(),
                    "The cluster would have more than " + DEFAULT_GROUP_QUOTA
                            + " node groups, the default quota. An old group counts until it is gone.",
                    "Check the account's quota in Service Quotas."));
        }
    }

    private void error(String code, String field, String message, String fix) {
        findings.accept(Finding.error(code, group.id(), message, fix).at(field));
    }
}
