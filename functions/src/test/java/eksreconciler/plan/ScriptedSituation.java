package eksreconciler.plan;

import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.model.CreateNodegroupRequest;
import software.amazon.awssdk.services.eks.model.DeleteNodegroupRequest;
import software.amazon.awssdk.services.eks.model.EksRequest;
import software.amazon.awssdk.services.eks.model.TagResourceRequest;
import software.amazon.awssdk.services.eks.model.UpdateNodegroupConfigRequest;

/** A situation whose steps the test proposes, so that no kind's own rules come into it. */
final class ScriptedSituation extends Situation {
    static final ResourceId GROUP = ResourceId.parse("nodegroup/a");

    final List<Step> proposed = new ArrayList<>();
    final List<Finding> found = new ArrayList<>();
    final Planner planner = new Planner(List.of((world, out) -> {
        proposed.stream().filter(step -> !world.assumed().contains(step)).forEach(out::add);
        found.forEach(out::add);
    }));
    String yaml = "";
    boolean automatic = true;
    Optional<Finding> halt = Optional.empty();

    /** An action, a resource, and then changes such as {@code labels.a=old>new>GUARDED} or the whole step's risk. */
    static Step step(String text) {
        String[] words = text.split(" +");
        Action action = Action.valueOf(words[0].toUpperCase(Locale.ROOT).replace('-', '_'));
        List<Change> changes = Stream.of(words)
                .filter(word -> word.contains("="))
                .map(ScriptedSituation::change)
                .toList();
        Risk risk = Stream.of(Risk.values())
                .filter(each -> text.endsWith(" " + each))
                .findAny()
                .orElse(Risk.NONE);
        EksRequest request = switch (action) {
            case CREATE, REPLACE -> CreateNodegroupRequest.builder().build();
            case DELETE, RETIRE, CLEAN_UP -> DeleteNodegroupRequest.builder().build();
            case TAG, ADOPT, RELEASE -> TagResourceRequest.builder().build();
            default -> UpdateNodegroupConfigRequest.builder().build();
        };
        ResourceId id = ResourceId.parse(words[1]);
        return Step.of(id, id, action, request, changes).with(risk);
    }

    static Change change(String text) {
        String[] parts = (text + ">NONE").split("[=>]", -1);
        return new Change(
                parts[0],
                parts[1].isEmpty() ? null : parts[1],
                parts[2].isEmpty() ? null : parts[2],
                Risk.valueOf(parts[3]));
    }

    /** The verdicts and then the findings' codes, such as "Left DRIFT_LEFT". */
    static String shown(Plan plan) {
        return String.join(
                " ",
                Stream.concat(
                                plan.decisions().stream()
                                        .map(each -> each.verdict().getClass().getSimpleName()),
                                plan.findings().stream().map(Finding::code))
                        .toList());
    }

    World world() {
        World base = unattended(yaml);
        Stance stance = new Stance(new Run("run", automatic, "ada", null, NOW), Optional.empty(), halt);
        return new World(
                base.generation(), base.live(), base.records(), consent, stance, installation, offers, NOW, List.of());
    }

    /** Proposes a step that a person has seen in a plan. */
    void ask(Step step) {
        proposed.add(step);
        request(step);
    }

    void request(Step step) {
        consent = consent.withPending(
                Stream.concat(consent.pending().stream(), RequestedChange.of(step, world()).stream())
                        .toList());
    }

    void grant(Need need) {
        consent = consent.granting(Set.of(consent.grant(need)));
    }

    Plan plan() {
        return planner.next(world());
    }

    Preview previewed(String... approve) {
        return planner.preview(asked(yaml, approve));
    }

    ResourceRecord record() {
        return records.getOrDefault(GROUP, ResourceRecord.blank(GROUP, GROUP));
    }

    void tried(Attempts attempts) {
        records.put(GROUP, record().with(attempts));
    }

    Operation operation(Step step) {
        Operation.Origin origin = new Operation.Origin(world().stance().run(), 1, "", null);
        return new Operation(
                "token", Intent.of(step, world()), origin, NOW, Set.of(), 1, Operation.Progress.UNSENT, false);
    }
}
