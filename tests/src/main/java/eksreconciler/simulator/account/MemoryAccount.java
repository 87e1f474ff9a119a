package eksreconciler.simulator.account;

import eksreconciler.simulator.Arns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;

/** An account that a test fills. */
public final class MemoryAccount implements Account {

    public static final String VPC = "vpc-0a1b2c3d";
    public static final List<String> SUBNETS = List.of("subnet-0a1b2c3d", "subnet-0e4f5a6b");
    public static final String CLUSTER_ROLE = Arns.role("cluster");
    public static final String NODE_ROLE = Arns.role("nodes");

    private final Map<String, Subnet> subnets = new TreeMap<>();
    private final Map<String, Role> roles = new HashMap<>();
    private final Map<String, List<Template>> templates = new TreeMap<>();
    private final Map<String, Long> defaultVersions = new HashMap<>();
    private int templatesMade;

    /** Holds two private {@link #SUBNETS}, {@link #CLUSTER_ROLE} and {@link #NODE_ROLE}. */
    public static MemoryAccount standard() {
        MemoryAccount account = new MemoryAccount();
        account.addSubnet(new Subnet(SUBNETS.get(0), VPC, Arns.REGION + "a", 4_000, false));
        account.addSubnet(new Subnet(SUBNETS.get(1), VPC, Arns.REGION + "b", 4_000, false));
        account.addRole(CLUSTER_ROLE, List.of("eks.amazonaws.com"));
        account.addRole(NODE_ROLE);
        return account;
    }

    public synchronized void addSubnet(Subnet subnet) {
        subnets.put(subnet.id(), subnet);
    }

    /** A role that both nodes and pods may assume. */
    public void addRole(String roleArn) {
        addRole(roleArn, List.of("ec2.amazonaws.com", "pods.eks.amazonaws.com"));
    }

    public synchronized void addRole(String roleArn, List<String> trustedServices) {
        roles.put(Arns.lastSegment(roleArn), new Role(roleArn, trustedServices));
    }

    public synchronized void removeRole(String roleArn) {
        roles.remove(Arns.lastSegment(roleArn));
    }

    /** Makes the template if it is new. As in EC2, the default version stays 1 until it is set. */
    public Template addTemplateVersion(String name, @Nullable String imageId, @Nullable String instanceType) {
        return addTemplateVersion(
                name,
                ResponseLaunchTemplateData.builder()
                        .imageId(imageId)
                        .instanceType(instanceType)
                        .build());
    }

    public synchronized Template addTemplateVersion(String name, ResponseLaunchTemplateData data) {
        List<Template> versions = templates.computeIfAbsent(name, absent -> new ArrayList<>());
        String id = versions.isEmpty()
                ? "lt-%017x".formatted(++templatesMade)
                : versions.get(0).id();
        Template version = new Template(id, name, versions.size() + 1L, data);
        versions.add(version);
        return version;
    }

    public synchronized void setDefaultVersion(String name, long version) {
        defaultVersions.put(name, version);
    }

    public synchronized void removeTemplate(String name) {
        templates.remove(name);
        defaultVersions.remove(name);
    }

    @Override
    public synchronized Optional<Subnet> subnet(String id) {
        return Optional.ofNullable(subnets.get(id));
    }

    @Override
    public synchronized Optional<Role> role(String nameOrArn) {
        return Optional.ofNullable(roles.get(Arns.lastSegment(nameOrArn)));
    }

    @Override
    public synchronized Optional<Template> template(String idOrName, String version) {
        List<Template> versions = versions(idOrName);
        if (versions.isEmpty()) {
            return Optional.empty();
        }
        String number = switch (version) {
            case "$Latest" -> Integer.toString(versions.size());
            case "$Default" ->
                defaultVersions.getOrDefault(versions.get(0).name(), 1L).toString();
            default -> version;
        };
        return versions.stream()
                .filter(each -> Long.toString(each.version()).equals(number))
                .findFirst();
    }

    @Override
    public Optional<String> parameter(String name) {
        return Optional.empty();
    }

    synchronized List<Template> versions(String idOrName) {
        return templates.values().stream()
                .filter(all ->
                        all.get(0).id().equals(idOrName) || all.get(0).name().equals(idOrName))
                .findFirst()
                .map(List::copyOf)
                .orElse(List.of());
    }

    synchronized List<Subnet> subnets() {
        return List.copyOf(subnets.values());
    }
}
