package eksreconciler.plan.live;

import eksreconciler.spec.Internal;
import eksreconciler.spec.Spec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names in {@link Fields}. They follow the spec's keys. A name that ends in a dot is the prefix of a family of keys, such as the labels. Open operations store these names, so they are part of the stored format. */
public final class Field {
    public static final String VERSION = "version";
    public static final String TAGS = "tags.";
    /** Set in every create call. Its value names the installation. */
    public static final String OWNER_TAG_KEY = Spec.OWNER_TAG_KEY;

    public static final String OWNER = TAGS + OWNER_TAG_KEY;

    /** A node group's name in the spec, by which a successor is known without the table. */
    @Internal
    public static final String SPEC_NAME = TAGS + Spec.NAME_TAG_KEY;

    public static final String AUTHENTICATION_MODE = "authenticationMode";
    public static final String LOGGING = "logging.";
    public static final String VPC = "vpcId";
    public static final String AUTO_MODE = "computeConfig.enabled";
    public static final String SUBNETS = "subnets";

    public static final String NODE_ROLE = "nodeRole";
    public static final String INSTANCE_TYPES = "instanceTypes";
    /** The same types in EKS's order, which on demand is the order of preference. Never compared or stored. */
    public static final String INSTANCE_TYPE_ORDER = "instanceTypeOrder";

    public static final String AMI_TYPE = "amiType";
    public static final String CAPACITY_TYPE = "capacityType";
    public static final String DISK_SIZE = "diskSize";
    public static final String SSH_KEY = "remoteAccess.ec2SshKey";
    public static final String SSH_SOURCES = "remoteAccess.sourceSecurityGroups";
    public static final String TEMPLATE_ID = "launchTemplate.id";
    public static final String TEMPLATE_NAME = "launchTemplate.name";
    public static final String TEMPLATE_VERSION = "launchTemplate.version";
    public static final String RELEASE = "releaseVersion";
    /** In a preview, the release that EKS will pick for a roll that names none. */
    @Internal
    public static final String NEWEST_RELEASE = "(newest)";

    public static final String MIN_SIZE = "scalingConfig.minSize";
    public static final String MAX_SIZE = "scalingConfig.maxSize";
    public static final String DESIRED_SIZE = "scalingConfig.desiredSize";
    public static final String LABELS = "labels.";
    /** Followed by {@code KEY:EFFECT}, a taint's identity. */
    public static final String TAINTS = "taints.";

    public static final String UPDATE_CONFIG = "updateConfig.";
    public static final String REPAIR_CONFIG = "nodeRepairConfig.";
    public static final String WARM_POOL_CONFIG = "warmPoolConfig.";

    public static final String CONFIGURATION = "configurationValues.";
    /** The configuration values exactly as EKS returned them. Never compared. */
    public static final String CONFIGURATION_TEXT = "configurationText";

    public static final String SERVICE_ACCOUNT_ROLE = "serviceAccountRoleArn";
    /** Followed by a service account; the value is its role. */
    public static final String POD_IDENTITIES = "podIdentityAssociations.";

    public static final String NAMESPACE = "namespaceConfig.namespace";

    /** "true" on the add-on that GuardDuty creates, updates and deletes by itself. */
    public static final String GUARD_DUTY_TAG = TAGS + "GuardDutyManaged";

    public static final String TYPE = "type";
    public static final String USERNAME = "username";
    public static final String GROUPS = "kubernetesGroups";
    /** Followed by a policy's ARN; the value is "cluster", or "namespace:" and a list. */
    public static final String POLICIES = "accessPolicies.";

    public static final String ASSOCIATION_ID = "associationId";
    public static final String ROLE = "roleArn";
    public static final String TARGET_ROLE = "targetRoleArn";
    public static final String NO_SESSION_TAGS = "disableSessionTags";
    public static final String SESSION_POLICY = "policy";
    public static final String OWNING_ADDON = "ownerArn";

    private static final List<String> SHARED = List.of(TAGS, LABELS, TAINTS, POLICIES);

    private Field() {}

    /** Whether the field is a label, a tag or the like, where others may add keys of their own. */
    public static boolean shared(String field) {
        return SHARED.stream().anyMatch(field::startsWith) && !field.equals(OWNER) && !field.equals(SPEC_NAME);
    }

    public static String scope(String type, @Nullable List<String> namespaces) {
        return namespaces == null || namespaces.isEmpty() ? type : type + ":" + Fields.join(namespaces);
    }
}
