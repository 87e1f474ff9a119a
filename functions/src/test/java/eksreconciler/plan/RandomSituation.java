package eksreconciler.plan;

import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.read.SpecReader;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Specs, records and live state that are drawn apart from each other, from pools so small that they collide. */
final class RandomSituation extends Situation {
    private static final String ROLE = "arn:aws:iam::111122223333:role/app";
    private static final String ADMIN = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy";
    private static final List<String> GROUPS = List.of("a", "a-1a2b3c", "a-4d5e6f", "b");
    private static final List<String> ADDONS = List.of("vpc-cni", "coredns", "eks-pod-identity-agent");
    private static final List<String> PRINCIPALS = List.of(ROLE, NODE_ROLE);
    private static final List<String> NAMES = Stream.of(
                    GROUPS.stream().map("nodegroup/"::concat),
                    ADDONS.stream().map("addon/"::concat),
                    PRINCIPALS.stream().map("access/"::concat),
                    Stream.of("podidentity/data/loader"))
            .flatMap(names -> names)
            .toList();

    private final Random random;

    RandomSituation(long seed) {
        // Random's first outputs are alike for neighbouring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
        fillCatalog();
        unowned(
                "cluster/prod",
                usually("ACTIVE", "UPDATING", "FAILED", "DELETING", "NAPPING") + " version="
                        + usually("1.32", "1.29", "1.33", "1.40") + " authenticationMode="
                        + usually("API_AND_CONFIG_MAP", "CONFIG_MAP", "API", "TELEPATHY")
                        + some(" logging.api=enabled"));
        NAMES.forEach(this::draw);
    }

    /** YAML that the reader accepts, as no other reaches the planner. */
    String anySpec() {
        return Stream.generate(this::yaml)
                .filter(yaml -> SpecReader.read("cluster: prod\n" + yaml).spec().isPresent())
                .findFirst()
                .orElseThrow();
    }

    String[] anyApprovals() {
        double share = random.nextDouble() * 2;
        return Stream.concat(
                        Stream.of("force:cluster/prod", "disable-aws-auth:cluster/prod", "adopt:*"),
                        NAMES.stream()
                                .flatMap(name -> (name.startsWith("nodegroup/")
                                                ? Stream.of(
                                                        one("delete", "release"),
                                                        "replace",
                                                        "retire",
                                                        "shrink",
                                                        "force")
                                                : Stream.of(one("delete", "release")))
                                        .map(verb -> verb + ":" + name)))
                .filter(any -> random.nextDouble() < share)
                .toArray(String[]::new);
    }

    /** Some steps are left open, sent or not, and then the world moves on without them. */
    void start(World world, List<Step> steps) {
        for (Step step : steps) {
            Operation open = new Operation(
                    "token",
                    Intent.of(step, world),
                    new Operation.Origin(world.stance().run(), 1, "", null),
                    NOW,
                    Set.of(),
                    1,
                    Operation.Progress.UNSENT,
                    false);
            if (random.nextBoolean()) {
                records.put(
                        step.target(),
                        records.getOrDefault(step.target(), ResourceRecord.blank(step.target(), step.id()))
                                .with(
                                        random.nextBoolean()
                                                ? open
                                                : open.started(new Operation.Start(NOW, null, null))));
            }
        }
        String name = one(NAMES);
        live.remove(ResourceId.parse(name));
        if (random.nextBoolean()) {
            unowned(name, describe(name));
        }
    }

    private void fillCatalog() {
        offers.denied = random.nextInt(15) == 0;
        offers.roles.put(ROLE, new Catalog.Role(ROLE, "pods.eks.amazonaws.com"));
        for (String version : List.of("1", "2", "3")) {
            Catalog.Template template =
                    new Catalog.Template("lt-1", "t", version, version.equals("3") ? "ami-1" : null, null, List.of());
            for (String alias : List.of(version, one("$Latest", "$Default"))) {
                List.of("t ", "lt-1 ").forEach(name -> offers.templates.put(name + alias, template));
            }
        }
        for (String version : List.of("1.31", "1.32", "1.33")) {
            offers.newestReleases.put("AL2023_x86_64_STANDARD " + version, version + usually(".9-20250901", "-beta"));
        }
        for (String addon : ADDONS) {
            offers.addons.put(
                    addon,
                    Stream.of("v1.21.0-eksbuild.1", "v1.20.0-eksbuild.1", "v1.19.0-eksbuild.1", "nightly")
                            .filter(any -> random.nextInt(4) > 0)
                            .map(this::release)
                            .toList());
        }
    }

    private Catalog.AddonRelease release(String version) {
        List<KubernetesVersion> all = KubernetesVersion.of("1.30").through(KubernetesVersion.of("1.35"));
        return new Catalog.AddonRelease(
                version,
                Set.copyOf(all.subList(random.nextInt(3), 6 - random.nextInt(4))),
                Set.copyOf(all.subList(random.nextInt(4), 3 + random.nextInt(4))));
    }

    private void draw(String name) {
        if (random.nextBoolean()) {
            return;
        }
        if (random.nextInt(4) == 0) {
            unowned(name, describe(name) + some(" " + Field.OWNER + "=" + one("us", "them")));
            return;
        }
        Live resource = ours(name, describe(name), "labels.tier", "tags.team", Field.POLICIES + ADMIN);
        ResourceId id = resource.id();
        Setback setback = new Setback(
                one(List.of(Action.values())),
                List.of(),
                "",
                NOW.minusSeconds(7200),
                one("", "run"),
                1,
                null,
                0,
                random.nextBoolean());
        records.put(
                id,
                new ResourceRecord(
                        id,
                        name.startsWith("nodegroup/") && random.nextInt(6) == 0
                                ? ResourceId.parse("nodegroup/" + one(GROUPS))
                                : records.get(id).declaredAs(),
                        usually(resource.arn(), resource.arn() + "-before", null),
                        new TreeSet<>(records.get(id).keys()),
                        Map.of(),
                        null,
                        random.nextInt(8) == 0
                                ? new Landed("run", NOW, resource.arn(), random.nextBoolean(), List.of())
                                : null,
                        random.nextInt(5) == 0 ? Attempts.NONE.failed(setback, random.nextBoolean()) : Attempts.NONE));
        if (random.nextInt(8) == 0) {
            live.remove(id);
        }
    }

    private String describe(String name) {
        String status = usually(
                "ACTIVE",
                "CREATING",
                "UPDATING",
                "DELETING",
                "DEGRADED issue=AccessDenied",
                "CREATE_FAILED",
                "UPDATE_FAILED",
                "DELETE_FAILED",
                "NAPPING");
        String fields = switch (ResourceId.parse(name).kind()) {
            case NODEGROUP ->
                status + " nodeRole=" + NODE_ROLE + " subnets=" + SUBNET + " capacityType="
                        + usually("ON_DEMAND", "SPOT")
                        + " version=" + usually("1.32", "1.31", "1.27", "1.33", "", "next")
                        + " releaseVersion="
                        + usually("1.32.3-20250601", "1.32.9-20991231", "ami-1", "", "9".repeat(30))
                        + " amiType=" + usually("AL2023_x86_64_STANDARD", "CUSTOM", "AL2_x86_64", "PLAN_9")
                        + " scalingConfig.minSize=" + one("0", "1") + " scalingConfig.desiredSize="
                        + one("1", "5", "40")
                        + " scalingConfig.maxSize=" + usually("40", "5")
                        + one(
                                " instanceTypes=m6i.large instanceTypeOrder=m6i.large diskSize=20",
                                " launchTemplate.id=lt-1 launchTemplate.name=t launchTemplate.version="
                                        + one("1", "2", "3", "9"))
                        + one(" updateConfig.maxUnavailable=1", " updateConfig.maxUnavailablePercentage=50")
                        + some(" labels.tier=old", " taints.batch:NO_EXECUTE=", " taints.batch:SOMETIMES=x");
            case ADDON ->
                status + " version=" + usually("v1.19.0-eksbuild.1", "v1.21.0-eksbuild.1", "v0.1", "nightly", "")
                        + some(
                                " serviceAccountRoleArn=" + ROLE,
                                " configurationValues.replicas=3",
                                " podIdentityAssociations.sa=" + ROLE);
            case ACCESS ->
                "ACTIVE type=" + usually("STANDARD", "EC2_LINUX", "QUANTUM") + " username=ada kubernetesGroups="
                        + one("", "ops") + some(" " + Field.POLICIES + ADMIN + "=" + one("cluster", "namespace:data"));
            case PODIDENTITY, CLUSTER ->
                "ACTIVE associationId=a-1 disableSessionTags=false roleArn=" + one(PRINCIPALS)
                        + some(" targetRoleArn=" + ROLE, " ownerArn=an-addon");
        };
        return fields + some(" tags.team=old");
    }

    private String yaml() {
        return some(
                        "version: '" + one("1.31", "1.32", "1.33", "1.35", "1.41") + "'\n",
                        "authenticationMode: " + one("CONFIG_MAP", "API_AND_CONFIG_MAP", "API") + "\n",
                        "logging: [audit]\n",
                        "podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: '" + ROLE
                                + "'}]\n",
                        "policy: {" + some("drift: report, ", "autoPatch: true, ") + "rollWindow: {start: '"
                                + one("08:00", "22:00") + "', hours: 4}}\n")
                + list("nodegroups", GROUPS.stream().map(name -> "name: " + name + group()))
                + list("addons", ADDONS.stream().map(name -> "name: " + name + addon()))
                + list("accessEntries", PRINCIPALS.stream().map(arn -> "principalArn: '" + arn + "'" + entry()));
    }

    private String group() {
        return usually(", nodeRole: '" + NODE_ROLE + "', subnets: [" + usually(SUBNET, "subnet-0fffffff") + "]", "")
                + some(
                        ", capacityType: " + one("SPOT", "ON_DEMAND"),
                        one(
                                ", launchTemplate: {name: " + usually("t", "gone") + ", version: "
                                        + one("1", "2", "3", "$Latest") + "}",
                                ", instanceTypes: [m7g.large]",
                                ", amiType: BOTTLEROCKET_x86_64"),
                        one(
                                ", version: '" + one("1.31", "1.32") + "'",
                                ", releaseVersion: " + one("latest", "1.32.1-20250101")),
                        ", scalingConfig: {"
                                + one(
                                        "minSize: 0, maxSize: 2",
                                        "minSize: 50",
                                        "desiredSize: 9",
                                        "maxSize: 60, desiredSize: 0")
                                + "}" + some(", manageDesiredSize: true"),
                        ", labels: {" + some("tier: new") + "}",
                        ", taints: [" + some("{key: batch, value: x, effect: NO_EXECUTE}") + "]",
                        ", tags: {" + some("team: new") + "}",
                        one(", updateConfig: {maxUnavailable: 2}", ", rollAfter: [" + one(GROUPS) + "]"));
    }

    private String addon() {
        return some(
                ", version: "
                        + one("default", "latest", "v1.19.0-eksbuild.1", "v1.21.0-eksbuild.1", "v9.0.0-eksbuild.1"),
                ", configurationValues: {" + some("replicas: 2") + "}",
                one(", serviceAccountRoleArn: " + one("null", "'" + ROLE + "'"), ", podIdentityAssociations: []"),
                ", preserve: false");
    }

    private String entry() {
        return some(
                ", type: " + usually("STANDARD", "EC2_LINUX"),
                ", kubernetesGroups: [" + some("ops") + "]",
                ", accessPolicies: [" + one("", "{policyArn: '" + ADMIN + "', accessScope: {type: cluster}}") + "]");
    }

    private String list(String key, Stream<String> items) {
        return items.filter(any -> random.nextInt(5) < 2)
                .map(item -> "{" + item + "}")
                .collect(Collectors.joining(", ", key + ": [", "]\n"));
    }

    /** Each with a chance of one in three. */
    private String some(String... parts) {
        return Stream.of(parts).filter(any -> random.nextInt(3) == 0).collect(Collectors.joining());
    }

    private String usually(String usual, String... odd) {
        return random.nextInt(4) > 0 ? usual : one(odd);
    }

    private String one(String... options) {
        return options[random.nextInt(options.length)];
    }

    private <T> T one(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
