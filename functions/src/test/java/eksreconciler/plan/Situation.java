package eksreconciler.plan;

import eksreconciler.lambda.Wiring;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Observation;
import eksreconciler.plan.live.Problem;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Spec;
import eksreconciler.spec.read.SpecReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A world for the planner, put together by hand. The cluster "prod" is on 1.32, and NODE_ROLE and SUBNET exist. */
public class Situation {
    public static final Instant NOW = Instant.parse("2026-01-05T09:00:00Z");
    public static final String NODE_ROLE = "arn:aws:iam::111122223333:role/nodes";
    public static final String SUBNET = "subnet-0a1b2c3d";
    private static final Planner PLANNER = Wiring.planner();

    public final FakeCatalog offers = new FakeCatalog();
    public final SortedMap<ResourceId, Live> live = new TreeMap<>();
    public final Map<ResourceId, ResourceRecord> records = new TreeMap<>();
    public Installation installation = new Installation("us", List.of("*"), List.of("*"));
    public Consent consent = Consent.NONE;

    public Situation() {
        offers.subnets.put(SUBNET, new Catalog.Subnet(SUBNET, "vpc-1", 100, false));
        offers.roles.put(NODE_ROLE, new Catalog.Role(NODE_ROLE, "ec2.amazonaws.com"));
        unowned(
                "cluster/prod",
                "ACTIVE version=1.32 authenticationMode=API_AND_CONFIG_MAP vpcId=vpc-1 subnets=" + SUBNET);
    }

    /**
     * Puts a resource into EKS, newer than those before it. {@code text} is a status and then {@code field=value} words;
     * the word {@code issue=CODE} is a health issue. For a resource that is there already, these change what it has.
     */
    public Live unowned(String name, String text) {
        ResourceId id = ResourceId.parse(name);
        Optional<Live> old = Optional.ofNullable(live.get(id));
        Fields.Builder fields = old.map(Live::fields).orElse(Fields.NONE).toBuilder();
        List<Problem> issues = new ArrayList<>();
        List<String> words = List.of(text.split(" +"));
        words.stream().skip(1).map(word -> word.split("=", 2)).forEach(pair -> {
            if (pair[0].equals("issue")) {
                issues.add(new Problem(pair[1], "Unwell.", List.of()));
            } else {
                fields.put(pair[0], pair[1]);
            }
        });
        Instant createdAt = old.map(Live::createdAt).orElse(Instant.EPOCH.plusSeconds(live.size()));
        live.put(
                id,
                new Live(
                        id,
                        "arn:aws:eks:us-east-1:111122223333:" + name,
                        words.get(0),
                        createdAt,
                        fields.build(),
                        issues,
                        words.get(0).equals("UPDATING")));
        return live.get(id);
    }

    /** The same, for one that we own. {@code keys} are the labels, taints, tags and policies that we set on it. */
    public Live ours(String name, String text, String... keys) {
        Live resource = unowned(name, text + " " + Field.OWNER + "=" + installation.name());
        ResourceId declaredAs = ResourceId.parse(name.replaceFirst("-[0-9a-f]{6}$", ""));
        records.put(
                resource.id(),
                new ResourceRecord(
                        resource.id(),
                        declaredAs,
                        resource.arn(),
                        new TreeSet<>(List.of(keys)),
                        Map.of(),
                        null,
                        null,
                        resource.is(Live.CREATE_FAILED)
                                ? Attempts.NONE.withFailedCreate(resource.arn())
                                : Attempts.NONE));
        return resource;
    }

    /** While a person's request is previewed. {@code spec} is YAML, less its first line "cluster: prod". */
    public World asked(String spec, String... approve) {
        Spec parsed = spec(spec);
        return world(
                parsed,
                Optional.of(new Stance.Request(
                        Stream.of(approve).map(Approval::parse).toList(), parsed)));
    }

    /** In an automatic run, for which only {@link #consent} says what people want. */
    public World unattended(String spec) {
        return world(spec(spec), Optional.empty());
    }

    public Preview preview(String spec, String... approve) {
        return PLANNER.preview(asked(spec, approve));
    }

    /** The first turn of the run that a person starts with this spec. */
    public Plan applying(String spec, String... approve) {
        return next(unattended(spec).with(preview(spec, approve).consent()));
    }

    public static Plan next(World world) {
        return PLANNER.next(world);
    }

    public static Spec spec(String yaml) {
        ParsedSpec parsed = SpecReader.read("cluster: prod\n" + yaml);
        return parsed.spec().orElseThrow(() -> new AssertionError(parsed.findings()));
    }

    /** Such as "roll nodegroup/a". */
    public static List<String> steps(Preview preview) {
        return preview.steps().stream()
                .map(step -> step.action() + " " + step.target())
                .toList();
    }

    /** Such as "roll nodegroup/a: Held". */
    public static List<String> verdicts(Plan plan) {
        return plan.decisions().stream()
                .map(each -> each.step().action() + " " + each.step().target() + ": "
                        + each.verdict().getClass().getSimpleName())
                .toList();
    }

    /** Such as "ERROR ROLE_NOT_FOUND nodeRole". */
    public static List<String> codes(List<Finding> findings) {
        return findings.stream()
                .map(each -> each.severity() + " " + each.code() + (each.field() == null ? "" : " " + each.field()))
                .toList();
    }

    private World world(Spec spec, Optional<Stance.Request> request) {
        World unpinned = new World(
                new Generation(1, spec, Map.of()),
                new Observation(spec.id(), new TreeMap<>(live)),
                new TreeMap<>(records),
                consent,
                new Stance(new Run("run", request.isEmpty(), "ada", null, NOW), request, Optional.empty()),
                installation,
                offers,
                NOW,
                List.of());
        return unpinned.with(new Generation(1, spec, PLANNER.resolve(unpinned)));
    }
}
