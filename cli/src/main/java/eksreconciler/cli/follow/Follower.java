package eksreconciler.cli.follow;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.backend.Failures;
import eksreconciler.cli.backend.Workflow;
import eksreconciler.cli.term.Host;
import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Screen;
import eksreconciler.cli.term.Style;
import eksreconciler.cli.view.Words;
import eksreconciler.run.ExecutionNames;
import eksreconciler.run.Request;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import software.amazon.awssdk.core.exception.SdkException;

/** Starts an execution, and follows its run to the end across hand-overs. */
public final class Follower {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
    private static final Duration SHORTEST_REFRESH = Duration.ofSeconds(1);
    private static final int PAUSES_PER_AGE = 60;

    /** A new execution may not show at once, and a long run should survive a dropped connection. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Backend backend;
    private final Host host;
    private final Screen screen;
    private final String cluster;
    private final String rejoinCommand;

    /** {@code rejoinCommand} is the command that follows this cluster's run again. */
    public Follower(Backend backend, Host host, Screen screen, String cluster, String rejoinCommand) {
        this.backend = backend;
        this.host = host;
        this.screen = screen;
        this.cluster = cluster;
        this.rejoinCommand = rejoinCommand;
    }

    /** {@code cause} goes into the execution's name. */
    public Result run(String cause, ObjectNode input, boolean wait) {
        backend.caller().ifPresent(arn -> input.put("by", arn));
        try {
            Request.parse(input);
        } catch (Request.Invalid e) {
            return Result.rejected(cluster, e.findings());
        }
        String name = ExecutionNames.of(
                cluster, cause, host.clock().instant(), UUID.randomUUID().toString());
        Workflow.Execution execution = backend.workflow().start(name, Json.write(input));
        if (wait) {
            return follow(execution, execution.startedAt());
        }
        announce("Started", execution.arn());
        return waiting("Started.", execution.arn());
    }

    public Result follow(Workflow.Execution execution) {
        return follow(execution, host.clock().instant());
    }

    private Result follow(Workflow.Execution execution, Instant joinedAt) {
        Instant began = host.clock().instant();
        Progress progress = new Progress(backend.ports(), cluster, screen, execution.startedAt(), joinedAt, began);
        String arn = execution.arn();
        announce("Following", arn);
        Instant failingSince = null;
        Instant refreshAt = began;
        try {
            while (host.pacer().pause(pause(Duration.between(began, host.clock().instant())))) {
                Instant now = host.clock().instant();
                try {
                    Optional<Result> result = backend.workflow().result(arn, cluster);
                    failingSince = null;
                    if (result.isPresent() || !now.isBefore(refreshAt)) {
                        refresh(progress, now);
                        refreshAt = now.plus(SHORTEST_REFRESH);
                    }
                    String successor = result.map(Result::continuedIn).orElse(null);
                    if (successor != null) {
                        arn = successor;
                        announce("Handed over to", arn);
                    } else if (result.isPresent()) {
                        return result.get();
                    }
                } catch (RuntimeException e) {
                    // Counted from the first failure, not from the last answer: a laptop that has slept wakes up with
                    // no network.
                    Instant failedAt = host.clock().instant();
                    failingSince = failingSince == null ? failedAt : failingSince;
                    Failure why = Failures.explain(e);
                    if (!(e instanceof SdkException) || why.denial() || failedAt.isAfter(failingSince.plus(PATIENCE))) {
                        throw Failure.failed(
                                "LOST_CONTACT",
                                "Cannot follow the run, which goes on in AWS. " + why.problem(),
                                "Put that right, then run: " + rejoinCommand);
                    }
                }
            }
            return waiting("Stopped following. The run goes on in AWS.", arn);
        } finally {
            progress.clear();
        }
    }

    /** Brisk at first, so that a short run feels quick. */
    private static Duration pause(Duration age) {
        return Collections.min(
                List.of(LONGEST_PAUSE, Collections.max(List.of(SHORTEST_PAUSE, age.dividedBy(PAUSES_PER_AGE)))));
    }

    private static void refresh(Progress progress, Instant now) {
        try {
            progress.refresh(now);
        } catch (SdkException e) {
            // The outcome comes from the execution. The next refresh shows whatever this one missed.
        }
    }

    private void announce(String verb, String arn) {
        screen.print(List.of(
                Line.of(verb + " ").add(Style.BOLD, arn.substring(arn.lastIndexOf(':') + 1)),
                Line.of(Style.DIM, Words.consoleLink(arn))));
    }

    private Result waiting(String summary, String arn) {
        return Result.of(Outcome.WAITING, cluster, summary + " To follow it, run: " + rejoinCommand, List.of())
                .continuingIn(arn);
    }
}
