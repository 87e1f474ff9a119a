package eksreconciler.simulator.eks;

import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** The rights in EC2 and IAM that EKS checks against its caller. It reports a missing one as a 400, not as a 403. */
record CallerRights(Cloud cloud) {
    private static final Map<String, String> MESSAGES = Map.of(
            "ec2:RunInstances",
            "You are not authorized to launch instances with this launch template",
            "ec2:DescribeSubnets",
            "You are not authorized to perform this operation. (Service: AmazonEC2; Status Code: 403; Error Code: UnauthorizedOperation)",
            "iam:GetRole",
            "Failed to validate if SLR: AWSServiceRoleForAmazonEKSNodegroup already exists due to missing permissions for 'iam:GetRole'");

    void withhold(String action) {
        Refusals.require(MESSAGES.containsKey(action), "The right must be one of " + new TreeSet<>(MESSAGES.keySet()));
        cloud.faults.withheldRights.add(action);
    }

    void require(String action) {
        if (!cloud.isSetup() && cloud.faults.withheldRights.contains(action)) {
            throw Refusals.invalidRequest(Objects.requireNonNull(MESSAGES.get(action)));
        }
    }
}
