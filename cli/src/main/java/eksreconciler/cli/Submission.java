package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.term.Line;
import eksreconciler.cli.view.Reports;
import eksreconciler.run.PolicyChange;
import eksreconciler.run.Request;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.ParsedSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way from a request to its result that apply and reconcile share: plan, show, ask, start, follow. */
final class Submission {
    private final Session session;
    private final Backend backend;
    private final RunOptions options;
    private final List<Approval> approvals;
    private final Optional<SpecOptions> file;

    Submission(Session session, Backend backend, RunOptions options, Optional<SpecOptions> file) {
        this.session = session;
        this.backend = backend;
        this.options = options;
        this.approvals = new ArrayList<>(options.approve);
        this.file = file;
    }

    /** Without a spec, the stored one is reconciled. */
    int run(String cluster, Optional<ParsedSpec> spec) {
        boolean piped = file.filter(SpecOptions::fromStandardInput).isPresent();
        boolean asking = !options.yes && session.host.interactive() && !piped;
        Questions questions = new Questions(session.host);
        Result plan = show(preview(cluster, spec));
        while (asking && approvals.addAll(questions.approvals(plan))) {
            session.commentary().print(Line.BLANK);
            plan = show(preview(cluster, spec));
        }
        if (plan.outcome().bad()) {
            return session.end(plan, rejected -> List.of());
        }
        boolean changes = !plan.steps().isEmpty()
                || plan.findings().stream().anyMatch(finding -> finding.code().equals(PolicyChange.CODE));
        boolean needsConsent = !options.yes && (session.host.keyboard() || spec.isPresent());
        if (asking && changes) {
            questions.confirm("Apply this plan to " + cluster + " in " + backend.region() + "?");
        } else if (needsConsent && changes) {
            throw Failure.rejected(
                    "CONFIRMATION_REQUIRED",
                    "Nothing was applied, as " + whyNotAsked(piped) + ".",
                    "Pass --yes, and --expect-plan " + plan.planId() + " to apply exactly this plan.");
        }
        // If the plan was empty and nobody was asked, the run must not make changes that appear meanwhile.
        return start(cluster, spec, plan, needsConsent ? plan.planId() : options.expectPlan);
    }

    private String whyNotAsked(boolean piped) {
        if (piped) {
            return "-f - takes standard input, so there is no terminal to ask on";
        }
        return session.host.keyboard() ? Questions.UNSEEN : "there is no terminal to ask on";
    }

    private Result preview(String cluster, Optional<ParsedSpec> spec) {
        Request.Verb verb = spec.isPresent() ? Request.Verb.APPLY : Request.Verb.RECONCILE;
        return backend.preview(
                new Request(verb, cluster, spec, List.copyOf(approvals), true, options.expectPlan, null, null, null));
    }

    private Result show(Result plan) {
        session.commentary().print(Reports.plan(plan, fileName()));
        return plan;
    }

    private int start(String cluster, Optional<ParsedSpec> spec, Result plan, @Nullable String expectPlan) {
        Map<String, @Nullable Object> input = new HashMap<>();
        spec.flatMap(ParsedSpec::spec)
                .ifPresentOrElse(given -> input.put("spec", given), () -> input.put("cluster", cluster));
        input.put("approve", approvals.isEmpty() ? null : approvals);
        input.put("expectPlan", expectPlan);
        input.put("source", options.source);
        input.values().removeIf(Objects::isNull);
        session.commentary().print(Line.BLANK);
        Result result = session.follower(backend, session.commentary(), cluster)
                .run(spec.isPresent() ? "apply" : "reconcile", Json.MAPPER.valueToTree(input), !options.noWait);
        return session.end(
                spec.map(parsed -> located(result, parsed)).orElse(result),
                ended -> Reports.ending(ended, plan.findings(), fileName()));
    }

    /** The execution saw only the canonical JSON, which has neither the file's lines nor its quirks. */
    private static Result located(Result result, ParsedSpec parsed) {
        List<Finding> findings = result.findings().stream().map(parsed.locate()).toList();
        return new Result(
                        result.outcome(),
                        result.cluster(),
                        result.generation(),
                        result.planId(),
                        result.summary(),
                        result.steps(),
                        findings,
                        result.resources(),
                        result.truncated(),
                        result.continuedIn())
                .adding(parsed.findings());
    }

    private @Nullable String fileName() {
        return file.map(SpecOptions::name).orElse(null);
    }
}
