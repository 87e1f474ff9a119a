package eksreconciler.permissions;

import eksreconciler.simulator.Arns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.eks.model.AddonPodIdentityAssociations;

/**
 * What IAM is asked about an EKS call: the action on the resource that the Service Authorization Reference gives, and
 * what EKS then checks against its caller.
 */
final class EksPermissions {
    private static final String NODEGROUP_SERVICE_ROLE =
            Arns.role("aws-service-role/eks-nodegroup.amazonaws.com/AWSServiceRoleForAmazonEKSNodegroup");
    /** As CloudFormation's own handler for node groups declares them. */
    private static final List<String> NETWORK_READS =
            List.of("Subnets", "Vpcs", "SecurityGroups", "KeyPairs", "RouteTables");

    private static final String PODS = "pods.eks.amazonaws.com";

    private final String operation;
    private final SdkRequest request;
    private final List<Access> needs = new ArrayList<>();

    private EksPermissions(String operation, SdkRequest request) {
        this.operation = operation;
        this.request = request;
    }

    static List<Access> of(String operation, SdkRequest request) {
        EksPermissions call = new EksPermissions(operation, request);
        call.need("eks:" + operation, call.resource());
        call.extras();
        return call.needs;
    }

    private String resource() {
        return switch (operation) {
            case "DescribeAddonVersions",
                    "DescribeAddonConfiguration",
                    "DescribeClusterVersions",
                    "ListClusters",
                    "ListAccessPolicies" -> "*";
            case "TagResource", "UntagResource", "ListTagsForResource" ->
                text("resourceArn").orElseThrow();
            default -> operation.startsWith("Create") ? cluster() : child().orElseGet(this::cluster);
        };
    }

    private void extras() {
        if (operation.startsWith("Create")
                && request.getValueForField("tags", Map.class)
                        .filter(tags -> !tags.isEmpty())
                        .isPresent()) {
            need("eks:TagResource", cluster());
            need("eks:TagResource", child().orElseGet(this::association));
        }
        text("nodeRole").ifPresent(role -> {
            pass(role, "eks.amazonaws.com");
            need("iam:ListAttachedRolePolicies", role);
            need("iam:GetRole", NODEGROUP_SERVICE_ROLE);
            need("iam:CreateServiceLinkedRole", NODEGROUP_SERVICE_ROLE);
            NETWORK_READS.forEach(read -> need("ec2:Describe" + read, "*"));
        });
        if (request.getValueForField("launchTemplate", Object.class).isPresent()) {
            need("ec2:DescribeLaunchTemplates", "*");
            need("ec2:DescribeLaunchTemplateVersions", "*");
            need("ec2:RunInstances", "arn:aws:ec2:" + Arns.REGION + "::image/ami-id");
            need("ec2:RunInstances", Template.arn("ec2", "instance/*"));
            needs.add(Access.to("ec2:CreateTags", Template.arn("ec2", "instance/*"))
                    .with("ec2:CreateAction", "RunInstances"));
        }
        if (operation.equals("UpdateClusterVersion")) {
            need("eks:UpdateClusterVersion", cluster() + "/update");
        }
        if (text("type").filter(type -> type.matches("EC2_LINUX|EC2_WINDOWS")).isPresent()) {
            pass(text("principalArn").orElseThrow(), "eks.amazonaws.com");
        }
        text("serviceAccountRoleArn").ifPresent(role -> pass(role, "eks.amazonaws.com"));
        text("roleArn").ifPresent(role -> pass(role, PODS));
        if (operation.matches("(Create|Update|Delete)Addon")) {
            need("eks:" + operation, association());
            need("eks:CreatePodIdentityAssociation", cluster());
            need("eks:UpdatePodIdentityAssociation", association());
            need("eks:DeletePodIdentityAssociation", association());
            List<?> identities = request.getValueForField("podIdentityAssociations", List.class)
                    .orElse(List.of());
            identities.forEach(identity -> pass(((AddonPodIdentityAssociations) identity).roleArn(), PODS));
        }
    }

    private Optional<String> child() {
        return text("nodegroupName")
                .map(name -> inCluster("nodegroup", name + "/id"))
                .or(() -> text("addonName").map(name -> inCluster("addon", name + "/id")))
                .or(() -> text("principalArn")
                        .map(arn -> inCluster(
                                "access-entry", "role/" + Arns.ACCOUNT + "/" + Arns.lastSegment(arn) + "/id")))
                .or(() -> text("associationId").map(id -> association()));
    }

    private String association() {
        return inCluster("podidentityassociation", "a-id");
    }

    private String cluster() {
        return Arns.EKS_PREFIX + "cluster/"
                + text("clusterName").or(() -> text("name")).orElseThrow();
    }

    private String inCluster(String type, String rest) {
        return cluster().replace(":cluster/", ":" + type + "/") + "/" + rest;
    }

    private void pass(String role, String service) {
        needs.add(Access.to("iam:PassRole", role).with("iam:PassedToService", service));
        need("iam:GetRole", role);
    }

    private void need(String action, String resource) {
        needs.add(Access.to(action, resource));
    }

    private Optional<String> text(String field) {
        return request.getValueForField(field, String.class).filter(value -> !value.isEmpty());
    }
}
