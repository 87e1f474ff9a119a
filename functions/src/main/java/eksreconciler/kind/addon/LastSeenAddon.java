package eksreconciler.kind.addon;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.AddonSpec;
import java.util.Map;

/** What is kept of an add-on in its record, for when it leaves the spec or someone deletes it. */
final class LastSeenAddon {
    private static final String PRESERVE = "preserve";
    /** Its role, pod identities or values, if the spec leaves them to someone else. */
    private static final String UNDECLARED = "undeclared";

    private LastSeenAddon() {}

    static Map<String, String> memo(AddonSpec addon, Live live) {
        Fields fields = live.fields();
        boolean undeclared = (addon.serviceAccountRoleArn() == null && fields.has(Field.SERVICE_ACCOUNT_ROLE))
                || (addon.podIdentityAssociations() == null
                        && !fields.family(Field.POD_IDENTITIES).isEmpty())
                || (addon.configurationValues() == null
                        && !fields.family(Field.CONFIGURATION).isEmpty());
        return Fields.builder()
                .put(PRESERVE, Boolean.FALSE.equals(addon.preserve()) ? false : null)
                .put(Field.VERSION, fields.get(Field.VERSION))
                .put(UNDECLARED, undeclared ? true : null)
                .build()
                .values();
    }

    static boolean preserved(Map<String, String> memo) {
        return !memo.containsKey(PRESERVE);
    }

    /** Whether recreating it with these fields restores everything that it had. False if that is not known. */
    static boolean restoresEverything(Map<String, String> memo, Fields created) {
        String version = memo.get(Field.VERSION);
        return version != null
                && !memo.containsKey(UNDECLARED)
                && Versions.compare(created.text(Field.VERSION), version) >= 0;
    }
}
