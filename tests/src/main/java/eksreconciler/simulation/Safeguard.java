package eksreconciler.simulation;

import eksreconciler.runner.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A rule of the engine, and the edit to one source file that takes it out. White space in {@code code} is free. */
record Safeguard(String name, String file, String code, String without) {
    static final List<Safeguard> ALL = List.of(
            new Safeguard(
                    "Writes are conditional on the lease and other fences",
                    "run/state/Ledger",
                    ".filter(key -> !staged.containsKey(key))",
                    ".filter(key -> false)"),
            new Safeguard(
                    "Writes are conditional on the revision read",
                    "run/state/Ledger",
                    "replaces = read(slot.key())",
                    "replaces = table.get(cluster, slot.key()).map(Table.Item::revision).orElse(null)"),
            new Safeguard(
                    "A send stores its deadline first",
                    "run/ApplyTask",
                    "ledger.put(found.get().with(sending)); ledger.commit();",
                    ""),
            new Safeguard(
                    "A stored call is sent by one task only",
                    "run/ApplyTask",
                    "|| !operation.progress().equals(Operation.Progress.UNSENT)",
                    ""),
            new Safeguard(
                    "A call in doubt waits for its deadline",
                    "run/calls/EksPoll",
                    "refusal == null && deadline != null && now.isBefore(deadline)",
                    "false"),
            new Safeguard(
                    "A call in doubt is searched for before it is resent",
                    "run/calls/EksPoll",
                    "mayHaveLanded ? findEffect() : Optional.empty()",
                    "Optional.empty()"),
            new Safeguard(
                    "Only a new update is joined",
                    "run/calls/EksPoll",
                    ".filter(update -> !open.known().contains(update))",
                    ""),
            new Safeguard(
                    "Only DescribeUpdate settles an update",
                    "run/calls/EksPoll",
                    "default -> new Open(started);",
                    "default -> intendedResource().filter(Live::healthy).isPresent() ? new Succeeded(started, arn()) : new Open(started);"),
            new Safeguard(
                    "A success stays open until a read shows it",
                    "run/calls/EksPoll",
                    "if (!overdue) { return new Open(started); }",
                    ""),
            new Safeguard(
                    "A retry has a new token",
                    "run/calls/IntentWriter",
                    "tokens.get()",
                    "eksreconciler.spec.Digest.of(intent.request()).repeat(3)"),
            new Safeguard("A superseded run stops", "run/PlanTask", ".heldBy(execution)", ".current()"),
            new Safeguard("Accept stores once", "run/accept/RequestStore", "ledger.noteAccepted(run);", ""),
            new Safeguard(
                    "An automatic run leaves a live lease alone",
                    "run/Watcher",
                    "ports.executions().status(holder)",
                    "eksreconciler.run.port.Executions.Status.SUCCEEDED"),
            new Safeguard(
                    "The sweep resumes after a dead holder",
                    "run/Watcher",
                    "ports.executions().status(holder)",
                    "eksreconciler.run.port.Executions.Status.RUNNING"),
            new Safeguard(
                    "The requeue flag keeps the lease from being released",
                    "run/lease/Leases",
                    "ledger.get(Slot.MARK).isPresent() ||",
                    ""),
            new Safeguard(
                    "The release is conditional on no requeue flag", "run/ReportTask", "ledger.fence(Slot.MARK);", ""),
            new Safeguard(
                    "The requeue flag is cleared before the read, not after",
                    "run/PlanTask",
                    "return next instanceof Next.Finish finish",
                    "if (next instanceof Next.Finish) { Ledger late = ports.open(ledger.cluster()); late.remove(Slot.MARK); late.commit(); } return next instanceof Next.Finish finish"),
            new Safeguard(
                    "Of duplicate plans, only one writes", "run/PlanTask", "ledger.serialiseOn(Slot.CLUSTER);", ""),
            new Safeguard(
                    "A hand-over's execution has a fixed name",
                    "run/HandOverTask",
                    "Digest.of(execution)",
                    "ports.tokens().get()"),
            new Safeguard(
                    "A hand-over passes on only its own lease",
                    "run/HandOverTask",
                    "leases.heldBy(execution)",
                    "leases.current()"),
            new Safeguard(
                    "Nothing starts after a person's stop",
                    "run/observe/ClusterPlanner",
                    "Halts.pausedOrStopped(ledger)",
                    "Halts.paused(ledger)"),
            new Safeguard("A stop is noticed", "run/lease/Leases", "|| ending == Executions.Status.ABORTED", ""),
            new Safeguard(
                    "A cluster that is made again halts automatic runs",
                    "run/state/Managed",
                    "createdAt.getEpochSecond() == cluster.createdAt().getEpochSecond()",
                    "true"),
            new Safeguard(
                    "Ownership goes by ARN",
                    "plan/ResourceRecord",
                    "return live.arn().equals(arn) ||",
                    "return arn != null ||"),
            new Safeguard(
                    "A create in doubt is known by the owner tag",
                    "run/calls/EksPoll",
                    "target.installation().made(live) &&",
                    ""),
            new Safeguard(
                    "A request covers one change from one state",
                    "plan/RequestReview",
                    "return RequestedChange.after(requests, seen).stream()",
                    "return requests.stream().map(request -> request.withValues(seen, request.to()))"),
            new Safeguard(
                    "A request ends when its target is seen",
                    "plan/RequestReview",
                    "List.of(last.forWholeResource(last.action())) : List.of();",
                    "List.of(last.forWholeResource(last.action())) : requests;"),
            new Safeguard(
                    "A retire waits until its successor is as large",
                    "kind/nodegroup/Removal",
                    "current.fields().number(Field.DESIRED_SIZE) < needed",
                    "false"),
            new Safeguard(
                    "A delete waits for the groups that take over",
                    "kind/nodegroup/Removal",
                    ".flatMap(id -> cannotTakeOver(world, id).stream())",
                    ".flatMap(id -> Stream.<String>empty())"),
            new Safeguard(
                    "A shrink that has grown asks again",
                    "kind/nodegroup/Configuration",
                    "> shown + (shown + 3) / 4",
                    "== Integer.MAX_VALUE"));

    /** The file's text without the safeguard. */
    String removed() {
        Path path = Checkout.root().resolve("functions/src/main/java/eksreconciler/" + file + ".java");
        Pattern pattern = Pattern.compile(Pattern.compile("\\w+|\\S")
                .matcher(code)
                .results()
                .map(token -> Pattern.quote(token.group()))
                .collect(Collectors.joining("\\s*")));
        try {
            Matcher found = pattern.matcher(Files.readString(path));
            if (found.results().count() != 1) {
                throw new IllegalStateException(file + " must hold this exactly once; correct Safeguard.ALL: " + code);
            }
            return found.replaceFirst(Matcher.quoteReplacement(without));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
