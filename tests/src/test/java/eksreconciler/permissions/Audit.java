package eksreconciler.permissions;

import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.simulator.Call;
import eksreconciler.simulator.account.MemoryAccount;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds each call of a stack's functions against their roles in template.yaml, as no local stack enforces IAM. */
public final class Audit {
    private static final Pattern CLUSTER_IN_ARN = Pattern.compile("arn:aws:eks:[^/]+/([^/]+).*");
    private static final Template OPEN = Template.allowing(List.of("*"), List.of("*"));

    private final Stack stack;
    /** One of each shape, as a long run makes the same few calls many thousand times. */
    private final Map<List<?>, Functions.Site> sites = new LinkedHashMap<>();

    public Audit(Stack stack) {
        this.stack = stack;
        stack.functions.layer((site, call) -> {
            sites.putIfAbsent(shape(site), site);
            return call.get();
        });
    }

    /** With AllowedClusters and PassableRoleArns naming exactly the clusters and the roles that were used. */
    public List<String> denied() {
        Map<String, Set<Access>> needs = needs();
        Template narrow = narrowest(needs);
        return needs.entrySet().stream()
                .flatMap(role -> denied(narrow, role.getKey(), role.getValue()).stream())
                .toList();
    }

    /** By role. */
    Map<String, Set<Access>> needs() {
        Map<String, Set<Access>> needs = new TreeMap<>();
        List<Call> journal = stack.simulator.journal();
        for (Functions.Name name : Functions.Name.values()) {
            Set<Access> asked = new LinkedHashSet<>(RequiredPermissions.ofRuntime(OPEN, function(name)));
            Adapters adapters = new Adapters(
                    OPEN.environment(function(name)), request -> asked.addAll(RequiredPermissions.of(request)));
            sites.values().stream()
                    .filter(site -> site.function() == name)
                    .forEach(site -> adapters.repeat(site.port(), site.method(), site.arguments()));
            journal.stream()
                    .filter(call -> call.caller().equals(name.caller()))
                    .forEach(call -> asked.addAll(RequiredPermissions.of(call.request())));
            needs.put(OPEN.properties(function(name)).required("Role").asText(), asked);
        }
        return needs;
    }

    static List<String> denied(Template template, String holder, Collection<Access> needs) {
        List<Grant> grants = Grant.of(template, holder);
        return needs.stream()
                .filter(access -> grants.stream().noneMatch(grant -> grant.allows(access)))
                .map(access -> holder + " may not " + access)
                .toList();
    }

    /** Its name in the template. */
    static String function(Functions.Name name) {
        return name.name().charAt(0) + name.role().substring(1) + "Function";
    }

    static Template narrowest(Map<String, Set<Access>> needs) {
        Set<String> clusters = new TreeSet<>(Set.of("prod"));
        Set<String> roles = new TreeSet<>(Set.of(MemoryAccount.NODE_ROLE));
        needs.values().stream().flatMap(Set::stream).forEach(access -> {
            Matcher arn = CLUSTER_IN_ARN.matcher(access.resource());
            if (arn.matches()) {
                clusters.add(arn.group(1));
            } else if (access.action().equals("iam:PassRole")) {
                roles.add(access.resource());
            }
        });
        return Template.allowing(clusters, roles);
    }

    private static List<?> shape(Functions.Site site) {
        Set<Class<?>> items = site.arguments().stream()
                .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.empty())
                .map(Object::getClass)
                .collect(Collectors.toSet());
        return List.of(site.function(), site.port(), site.method(), items);
    }
}
