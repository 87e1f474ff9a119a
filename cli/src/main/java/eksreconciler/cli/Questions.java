package eksreconciler.cli;

import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.term.Host;
import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a person at a terminal is asked before a run. Anything but a clear yes is a no. */
final class Questions {
    static final String UNSEEN = "standard error is redirected, where a question would go unseen";

    private static final Approval ADOPT_ALL = new Approval(Approval.Verb.ADOPT, null, null);

    private final Host host;
    private final Set<Approval> asked = new HashSet<>();

    Questions(Host host) {
        this.host = host;
    }

    void confirm(String question) {
        if (!isYes(host.ask(Line.of(Style.BOLD, question + " [y/N]")))) {
            throw Failure.rejected("CANCELLED", "Cancelled.", "Nothing was written.");
        }
    }

    /** Asks for each approval that the plan lacks, once. Returns none if the plan would be rejected even with them. */
    List<Approval> approvals(Result plan) {
        if (plan.findings().stream().anyMatch(finding -> finding.blocks() && finding.approval() == null)) {
            return List.of();
        }
        List<Approval> given = new ArrayList<>();
        for (Finding finding : plan.findings()) {
            Approval needed = finding.approval();
            if (needed == null || given.stream().anyMatch(approval -> approval.covers(needed)) || !asked.add(needed)) {
                continue;
            }
            Optional<Approval> answer = ask(finding, needed);
            if (answer.isEmpty() && finding.blocks()) {
                return List.of();
            }
            answer.ifPresent(given::add);
        }
        return given;
    }

    private Optional<Approval> ask(Finding finding, Approval needed) {
        Map<String, Approval> others = switch (needed.verb()) {
            case ADOPT -> Map.of("all", ADOPT_ALL);
            case DELETE -> Map.of("release", new Approval(Approval.Verb.RELEASE, needed.resource(), null));
            default -> Map.of();
        };
        String choices = others.keySet().stream().map(word -> "/" + word).collect(Collectors.joining());
        host.err().print(List.of(Line.BLANK, Line.of(finding.message())));
        String answer = host.ask(Line.of(Style.BOLD, "Approve " + needed + "?")
                .add((finding.blocks() ? "" : " (optional)") + " [y/N" + choices + "]"));
        return isYes(answer) ? Optional.of(needed) : Optional.ofNullable(others.get(answer));
    }

    private static boolean isYes(String answer) {
        return answer.equals("y") || answer.equals("yes");
    }
}
