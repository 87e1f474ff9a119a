package eksreconciler.cli.view;

import eksreconciler.cli.term.Line;
import eksreconciler.cli.term.Style;
import eksreconciler.run.result.RequestView;
import eksreconciler.run.result.ResourceView;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A result as text. The verdict comes last, where it stays on the screen. */
public final class Reports {
    private Reports() {}

    public static List<Line> plan(Result plan, @Nullable String file) {
        List<Line> lines = new ArrayList<>(Diff.lines(plan.steps()));
        if (!unmanaged(plan).isEmpty()) {
            lines.add(Line.of(Style.DIM, "Not in the spec, and left alone:"));
            unmanaged(plan).forEach(name -> lines.add(Line.of(Style.DIM, "    " + name)));
            lines.add(Line.BLANK);
        }
        lines.addAll(Findings.lines(plan.findings(), file));
        lines.add(Words.verdict(plan));
        Diff.nodeTotals(plan.steps()).ifPresent(totals -> lines.add(Line.of(totals)));
        if (plan.planId() != null && !plan.outcome().bad()) {
            lines.add(Line.of("Plan id: " + plan.planId()));
        }
        return lines;
    }

    public static List<Line> status(Result status, Instant now) {
        List<Line> lines = new ArrayList<>();
        if (!status.resources().isEmpty()) {
            List<List<Line>> rows = new ArrayList<>();
            rows.add(header("RESOURCE", "STATE", "STATUS", "VERSION", "NODES", "DETAIL"));
            status.resources().forEach(resource -> rows.add(row(resource, now)));
            lines.addAll(Line.columns(rows));
            lines.add(Line.BLANK);
        }
        lines.addAll(Diff.lines(status.steps()));
        lines.addAll(requests(status.requests()));
        lines.addAll(Findings.lines(status.findings(), null));
        lines.add(Words.verdict(status)
                .add(Style.DIM, status.generation() == null ? "" : " (generation " + status.generation() + ")"));
        return lines;
    }

    /** How a run ended, without the steps that its progress showed or the advice that its plan gave. */
    public static List<Line> ending(Result result, List<Finding> shown, @Nullable String file) {
        List<Line> lines = new ArrayList<>(List.of(Line.BLANK));
        List<StepView> left = result.steps().stream()
                .filter(step -> step.state() != StepView.State.SUCCEEDED && step.state() != StepView.State.FAILED)
                .toList();
        if (!left.isEmpty()) {
            lines.add(Line.of(Style.BOLD, "Not done:"));
            lines.addAll(Diff.lines(left));
        }
        lines.addAll(Findings.lines(
                result.findings().stream()
                        .filter(finding -> finding.blocks() || finding.approval() != null || !shown.contains(finding))
                        .toList(),
                file));
        if (result.truncated()) {
            lines.add(Line.of("AWS limits a result's size, so this one is shortened. eksr status shows everything."));
        }
        lines.add(Words.verdict(result));
        return lines;
    }

    static List<String> unmanaged(Result result) {
        return result.resources().stream()
                .filter(resource -> resource.state() == ResourceView.State.UNMANAGED)
                .map(resource -> resource.resource().toString())
                .toList();
    }

    static List<Line> header(String... titles) {
        return Stream.of(titles).map(title -> Line.of(Style.BOLD, title)).toList();
    }

    private static List<Line> requests(List<RequestView> requests) {
        if (requests.isEmpty()) {
            return List.of();
        }
        List<List<Line>> rows = new ArrayList<>(List.of(header("PENDING REQUEST", "CHANGE", "NODES", "BY", "SINCE")));
        for (RequestView request : requests) {
            String change = request.field() == null
                    ? ""
                    : request.field() + ": " + Objects.toString(request.from(), "(none)") + " -> "
                            + Objects.toString(request.to(), "(none)");
            rows.add(Stream.of(
                            request.action() + " " + Words.name(request.resource(), request.physicalName())
                                    + (request.forced() ? " (forced)" : ""),
                            Text.cut(change, 100),
                            Objects.toString(request.nodes(), ""),
                            request.by(),
                            Words.time(request.at()))
                    .map(Line::of)
                    .toList());
        }
        return Stream.concat(Line.columns(rows).stream(), Stream.of(Line.BLANK)).toList();
    }

    private static List<Line> row(ResourceView resource, Instant now) {
        Style style = switch (resource.state()) {
            case MATCHES -> Style.GREEN;
            case CHANGING -> Style.CYAN;
            case PENDING, DRIFTED -> Style.YELLOW;
            case FAILED -> Style.RED;
            case UNMANAGED -> Style.DIM;
        };
        List<String> details = new ArrayList<>();
        if (resource.partOf() != null) {
            details.add("part of " + resource.partOf());
        }
        ResourceView.Running running = resource.operation();
        if (running != null) {
            details.add(running.action() + " for " + Words.between(running.since(), now)
                    + (running.updateId() == null ? "" : ", update " + running.updateId()));
        }
        resource.issues().forEach(issue -> details.add(issue.code()));
        return List.of(
                Line.of(Words.name(resource.resource(), resource.physicalName())),
                Line.of(style, Words.lower(resource.state())),
                Line.of(Objects.toString(resource.status(), "(absent)")),
                Line.of(Objects.toString(resource.version(), "")),
                Line.of(Objects.toString(resource.nodes(), "")),
                Line.of(String.join("; ", details)));
    }
}
