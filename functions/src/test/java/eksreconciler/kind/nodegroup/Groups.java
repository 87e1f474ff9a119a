package eksreconciler.kind.nodegroup;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Action;
import eksreconciler.plan.Attempts;
import eksreconciler.plan.KindProposal;
import eksreconciler.plan.ResourceRecord;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.Setback;
import eksreconciler.plan.Situation;
import eksreconciler.plan.Stance;
import eksreconciler.plan.Step;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Fields;
import eksreconciler.spec.ResourceId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Node groups for tables: terse ways to put them into EKS, and to read what is proposed for the group "a". */
abstract class Groups extends Situation {
    static final String PLACED = "nodeRole: '" + NODE_ROLE + "', subnets: [" + SUBNET + "]";
    private static final String TEMPLATE = "lt-0123456789abcdef0";
    private static final String USUAL = "nodeRole=" + NODE_ROLE + " subnets=" + SUBNET
            + " instanceTypes=m6i.large instanceTypeOrder=m6i.large amiType=AL2023_x86_64_STANDARD diskSize=20"
            + " version=1.32 releaseVersion=1.32.3-20250601 min=2 max=10 desired=5 updateConfig.maxUnavailable=1 ";

    Groups() {
        template("1", null, null, "$Default");
        template("2", null, null, "$Latest");
        template("ami", "ami-1", null, "3", "4");
        template("x86", null, "m6i.large", "5");
        template("arm", null, "m7g.large", "6");
        offers.templates.put("t 7", new Catalog.Template(TEMPLATE, "t", "7", null, null, List.of("a subnet")));
        offers.templates.put("other $Default", new Catalog.Template("lt-2", "other", "8", null, null, List.of()));
        offers.newestReleases.put("AL2023_x86_64_STANDARD 1.31", "1.31.9-20250901");
        offers.newestReleases.put("AL2023_x86_64_STANDARD 1.32", "1.32.9-20250901");
        offers.newestReleases.put("BOTTLEROCKET_x86_64 1.32", "1.40.0-abcdef12");
    }

    private void template(String version, String ami, String instanceType, String... aliases) {
        Catalog.Template template = new Catalog.Template(TEMPLATE, "t", version, ami, instanceType, List.of());
        Stream.concat(Stream.of(version), Stream.of(aliases))
                .forEach(key ->
                        List.of("t ", TEMPLATE + " ").forEach(name -> offers.templates.put(name + key, template)));
    }

    /**
     * A usual group of ours, but for these words: a status, {@code field=value}, {@code -field}, {@code template=N}, "old"
     * for Kubernetes 1.31, and "custom" for a custom AMI.
     */
    void group(String name, String words, String... keys) {
        String status = "ACTIVE";
        Map<String, String> fields = new TreeMap<>();
        String all = (USUAL + Objects.toString(words, ""))
                .replaceAll("\\bold\\b", "version=1.31 releaseVersion=1.31.3-20250601")
                .replace("custom", "template=3 amiType=CUSTOM releaseVersion=ami-1")
                .replace(
                        "template=",
                        "-diskSize launchTemplate.id=" + TEMPLATE + " launchTemplate.name=t launchTemplate.version=")
                .replaceAll("\\b(min|max|desired)=", "scalingConfig.$1Size=");
        for (String word : List.of(all.split(" +"))) {
            if (word.startsWith("-")) {
                fields.remove(word.substring(1));
            } else if (word.contains("=")) {
                fields.put(word.substring(0, word.indexOf('=')), word);
            } else {
                status = word;
            }
        }
        ours("nodegroup/" + name, status + " " + String.join(" ", fields.values()), keys);
    }

    void failed(String name, Action action) {
        Setback setback = new Setback(action, List.of(), "", NOW, "", 1, null, 0, false);
        ResourceId id = ResourceId.parse("nodegroup/" + name);
        ResourceRecord record = records.getOrDefault(id, ResourceRecord.blank(id, id));
        records.put(id, record.with(Attempts.NONE.failed(setback, action == Action.ROLL)));
    }

    static String yaml(String group) {
        return "nodegroups: [{name: a, " + Objects.toString(group, "") + "}]\n";
    }

    static String yaml(String version, String group) {
        return (version == null ? "" : "version: '" + version + "'\n") + yaml(group);
    }

    static KindProposal propose(World world) {
        return KindProposal.of(new NodegroupKind(), world);
    }

    KindProposal propose(String group, String... approve) {
        return propose(asked(yaml(group), approve));
    }

    /** While a person replaces one spec of the group by another. */
    KindProposal edit(String before, String after) {
        World world = asked(yaml(after));
        Stance stance = new Stance(
                world.stance().run(), Optional.of(new Stance.Request(List.of(), spec(yaml(before)))), Optional.empty());
        return propose(new World(
                world.generation(), world.live(), records, consent, stance, installation, offers, NOW, List.of()));
    }

    static Step only(KindProposal proposal) {
        assertThat(proposal.steps()).hasSize(1);
        return proposal.steps().get(0);
    }

    /** The requests' fields that start with a match of {@code regex}, as words. Null if there are none, like an empty cell. */
    static String sent(KindProposal proposal, String regex) {
        return cell(
                " ",
                proposal.steps().stream()
                        .flatMap(step ->
                                Fields.builder()
                                        .tree("", SdkJson.write(step.request()))
                                        .build()
                                        .values()
                                        .entrySet()
                                        .stream())
                        .map(field -> field.toString().replaceAll("\"|scalingConfig\\.|(?<=min|max|desired)Size", ""))
                        .filter(word -> word.matches("(?!clusterName|nodegroupName)(" + regex + ").*")));
    }

    static String sent(KindProposal proposal) {
        return sent(proposal, "");
    }

    static String found(KindProposal proposal) {
        return cell(", ", codes(proposal.findings()).stream().map(code -> code.replace("scalingConfig.", "")));
    }

    /** Such as "retire a (retire)", with the approval that it takes. A successor's suffix reads "*". */
    static String actions(KindProposal proposal) {
        return cell(
                ", ",
                proposal.steps().stream()
                        .map(step ->
                                step.action() + " " + step.target().name().replaceFirst("-(?!0{5})[0-9a-f]{6}$", "-*")
                                        + step.need()
                                                .map(need -> " (" + need.verb() + ")")
                                                .orElse("")
                                        + (step.notYet().isPresent() ? " held" : "")));
    }

    private static String cell(String separator, Stream<String> parts) {
        return parts.reduce((left, right) -> left + separator + right).orElse(null);
    }
}
