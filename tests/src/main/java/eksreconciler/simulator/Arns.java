package eksreconciler.simulator;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names in the one account and Region that the simulator serves. */
public final class Arns {
    public static final String ACCOUNT = "000000000000";
    public static final String REGION = "us-east-1";
    public static final String EKS_PREFIX = "arn:aws:eks:" + REGION + ":" + ACCOUNT + ":";
    public static final String DEFAULT_CALLER = "arn:aws:iam::" + ACCOUNT + ":user/operator";

    private static final Pattern SESSION = Pattern.compile("arn:aws:sts::(\\d+):assumed-role/([^/]+)/.+");

    private Arns() {}

    public static String role(String name) {
        return "arn:aws:iam::" + ACCOUNT + ":role/" + name;
    }

    public static String lastSegment(String arn) {
        return arn.substring(arn.lastIndexOf('/') + 1);
    }

    /** The role behind a session; any other caller is its own principal. */
    public static String principal(String caller) {
        Matcher session = SESSION.matcher(caller);
        return session.matches() ? "arn:aws:iam::" + session.group(1) + ":role/" + session.group(2) : caller;
    }
}
