package eksreconciler.run.calls;

import static java.util.Map.entry;

import eksreconciler.plan.live.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a person can do about each of EKS's refusals, health issues and update errors. */
final class Fixes {
    private static final Pattern DENIAL = Pattern.compile("(?i)not authorized|missing permissions?|validate if SLR");
    private static final Pattern IAM_ACTION = Pattern.compile("(?<![\\w:/-])[a-z][a-z0-9-]+:[A-Z][A-Za-z]+\\b");
    private static final String APPLY_ROLE = "the Apply function's role (ApplyRole in the stack)";
    private static final String OTHER_DENIALS =
            " If the role has that already, a service control policy or a permissions boundary denies it.";

    /** Each key is a regular expression over a refusal's code and message. The first that matches counts. */
    private static final List<Map.Entry<String, String>> REFUSALS = List.of(
            entry(
                    "health has issues other than",
                    "EKS rolls no group with such health issues. Fix them, or add a group under a new name and delete this one."),
            entry(
                    "should be equal to Cluster",
                    "A group can only stay at its version or move to the cluster's. Let any upgrade of the cluster end."),
            entry(
                    "release ?version .* not valid",
                    "Set releaseVersion to a release that AWS has published for the group's Kubernetes version and AMI type, or to latest."),
            entry(
                    "greater than (desired|max)",
                    "The sizes must fit the group's present desiredSize, which an autoscaler may be moving. Widen the bounds, or hold the autoscaler."),
            entry("custom ami", "With an AMI in the launch template, leave amiType, version and releaseVersion out."),
            entry("reserved prefix", "Rename the label or taint, as Kubernetes and EKS reserve that prefix."),
            entry("required service principals", "Add that service principal to the role's trust policy."),
            entry(
                    "role.* does not exist|invalid principal|principalArn is invalid",
                    "Check that IAM has the role or user under exactly this ARN, path included. A new one takes some seconds to reach EKS."),
            entry("authentication mode must be set", "Set authenticationMode to API_AND_CONFIG_MAP or API."),
            entry(
                    "unsupported authentication mode update",
                    "The mode only moves towards API. Declare the cluster's present mode, or a later one."),
            entry(
                    "unsupported kubernetes minor version",
                    "Check that EKS offers that version, and that nobody else is changing the cluster's."),
            entry("insight", "Resolve the failing upgrade insights, which the EKS console lists, and refresh them."),
            entry("LimitExceeded", "Raise that EKS quota in Service Quotas, or remove what you no longer need."),
            entry(
                    "already exists|already in use",
                    "EKS has a resource of that name that reads do not show, or someone keeps making one. Adopt it once it shows, or choose another name."),
            entry("no cluster found", "Check whether someone has deleted the cluster."),
            entry(
                    "not in active state|currently in \\w+ state",
                    "Wait until the resource's other update has ended, or fix the health issues that keep it from being ACTIVE."));

    /** Each key is a regular expression over a whole code. */
    private static final List<Map.Entry<String, String>> FAILURES = List.of(
            entry(
                    "PodEvictionFailure",
                    "Find the disruption budget or pod that holds those nodes, and relax it; or approve force for one roll that overrides budgets."),
            entry(
                    "NodeCreationFailure",
                    "New nodes did not join: check the AMI, user data, node role and the subnets' route to the cluster."),
            entry(
                    "NodeTerminationFailure",
                    "Old nodes did not terminate: check their termination protection and the Auto Scaling group's lifecycle hooks."),
            entry(
                    "AsgInstanceLaunchFailures",
                    "EC2 could not launch the instances: check capacity, quotas and the launch template."),
            entry(
                    "Ec2InstanceTypeDoesNotExist",
                    "Correct instanceTypes to types that EC2 offers in the subnets' zones."),
            entry("AmiIdNotFound", "Use a launch template version whose AMI exists and is shared with this account."),
            entry("KubernetesLabelInvalid", "Correct the label that the message names."),
            entry("InsufficientFreeAddresses|IpNotAvailable", "Free addresses in the subnets."),
            entry(
                    "(Instance|Iam|Ec2LaunchTemplateMax|Ec2LaunchTemplateVersionMax)?LimitExceeded|EniLimitReached",
                    "The account has reached a quota. Raise it in Service Quotas, or remove what you no longer need."),
            entry(
                    "Ec2SecurityGroupDeletionFailure|Ec2LaunchTemplateDeletionFailure",
                    "Detach what still uses the listed ids; they are never deleted for you."),
            entry(
                    "Ec2SubnetInvalidConfiguration",
                    "A subnet that routes to an internet gateway must assign public addresses. Turn that on, or use private subnets."),
            entry("Ec2SubnetMissingIpv6Assignment", "Make the subnets assign IPv6 addresses."),
            entry("Ec2SubnetListTooLong", "Give the group fewer subnets."),
            entry(
                    "Ec2LaunchTemplateInvalidConfiguration",
                    "Correct the launch template in a new version, and declare that version."),
            entry(
                    "Ec2LaunchTemplateVersionMismatch|AutoScalingGroupInvalidConfiguration",
                    "Someone changed the Auto Scaling group that EKS manages. Put back the settings that the message names."),
            entry(
                    "(Source)?Ec2LaunchTemplateNotFound|AutoScalingGroupNotFound|Ec2(Subnet|SecurityGroup)NotFound|IamInstanceProfileNotFound",
                    "Something that the group is built on has been deleted, and EKS cannot put it back. Make a new group from resources that exist."),
            entry(
                    "SubnetNotFound|SecurityGroupNotFound|VpcIdNotFound",
                    "A subnet, security group or VPC of the cluster has been deleted. Give the cluster ones that exist, or ask AWS Support."),
            entry("IamNodeRoleNotFound", "Check that IAM has the node role under exactly this ARN."),
            entry(
                    "AutoScalingGroupInstanceRefreshActive",
                    "Let the Auto Scaling group's instance refresh end, or cancel it."),
            entry(
                    "AutoScalingGroupOptInRequired|AddonSubscriptionNeeded",
                    "Subscribe this account to the product or service that the message names."),
            entry(
                    "IamThrottling|AutoScalingGroupRateLimitExceeded|InternalFailure",
                    "AWS was throttling or failing, which usually passes. If it does not, ask AWS Support."),
            entry(
                    "ClusterUnreachable",
                    "EKS could not reach the cluster's API server. Check the cluster's health and load."),
            entry(
                    "AccessDenied|OperationNotPermitted",
                    "EKS itself was denied, not this stack. Check the cluster's IAM role, and the Kubernetes roles eks:node-manager and eks:addon-manager."),
            entry(
                    "ConfigurationConflict",
                    "The listed fields were set in the cluster by something else. Copy the ones you need into configurationValues and set "
                            + "resolveConflicts: OVERWRITE; or, for an add-on that is already managed, keep them with resolveConflicts: PRESERVE."),
            entry(
                    "InsufficientNumberOfReplicas",
                    "Its pods cannot be scheduled: check capacity, taints and tolerations."),
            entry(
                    "AdmissionRequestDenied",
                    "An admission webhook or policy refused the add-on's objects. Exempt them, or repair the webhook."),
            entry(
                    "UnsupportedAddonModification",
                    "Someone changed the add-on's objects in a way that EKS cannot update. Undo that in the cluster."),
            entry(
                    "K8sResourceNotFound",
                    "Install the Kubernetes resource or definition that the message names, as the add-on needs it."),
            entry(
                    "AddonPermissionFailure",
                    "Give the add-on's IAM role the permissions that its documentation lists."));

    private Fixes() {}

    /** EKS checks some EC2 and IAM rights as its caller, and reports a missing one as a bad request. */
    static Optional<String> missingRight(String message) {
        if (!DENIAL.matcher(message).find()) {
            return Optional.empty();
        }
        String action = IAM_ACTION
                .matcher(message)
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElseGet(() -> impliedAction(message));
        String fix;
        if (action.equals("iam:PassRole")) {
            fix = "The stack lacks iam:PassRole for that role. Add the role to its PassableRoleArns parameter.";
        } else if (action.startsWith("eks:")) {
            fix = "The stack lacks " + action + ". Check that its AllowedClusters parameter covers this cluster.";
        } else {
            fix = "Grant " + action + " to " + APPLY_ROLE + ".";
        }
        return Optional.of(fix
                + OTHER_DENIALS
                + (message.contains("Encoded authorization")
                        ? " aws sts decode-authorization-message shows exactly what was denied."
                        : ""));
    }

    static Optional<String> ofRefusal(Problem problem) {
        return REFUSALS.stream()
                .filter(known -> Pattern.compile(known.getKey(), Pattern.CASE_INSENSITIVE)
                        .matcher(problem.toString())
                        .find())
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** EKS often lists a symptom before its cause, so the first problem alone would not do. */
    static String ofFailure(List<Problem> problems) {
        String fixes = problems.stream()
                .flatMap(problem ->
                        FAILURES.stream().filter(known -> problem.code().matches(known.getKey())))
                .map(Map.Entry::getValue)
                .distinct()
                .limit(3)
                .collect(Collectors.joining(" "));
        return fixes.isEmpty() ? "Remove the cause that EKS names." : fixes;
    }

    private static String impliedAction(String message) {
        if (message.contains("launch instances")) {
            return "ec2:RunInstances, with ec2:CreateTags if the launch template sets tags,";
        }
        return message.contains("SLR") ? "iam:GetRole" : "the action that CloudTrail shows as denied";
    }
}
