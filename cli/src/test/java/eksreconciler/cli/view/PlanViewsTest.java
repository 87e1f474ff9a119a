package eksreconciler.cli.view;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.cli.term.Line;
import eksreconciler.plan.Action;
import eksreconciler.plan.Step;
import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.run.result.StepView;
import eksreconciler.spec.Approval;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanViewsTest {
    private static final ResourceId WORKERS = ResourceId.parse("nodegroup/workers");

    @Test
    void showsEachHopAndWhatItDoesToNodes() {
        Result plan = plan(
                List.of(
                        step("addon/coredns", Action.UPDATE, null, "version", "v1", "v2"),
                        step("cluster/prod", Action.UPGRADE, null, "version", "1.31", "1.32"),
                        step("nodegroup/workers", Action.ROLL, new Step.Nodes(6, 2), "version", "1.31", "1.32"),
                        step("cluster/prod", Action.UPGRADE, null, "version", "1.32", "1.33"),
                        step("nodegroup/old", Action.DELETE, new Step.Nodes(3, 3), "labels.a", "b", null)),
                List.of());

        assertThat(text(Reports.plan(plan, "prod.yaml"))).isEqualTo("""
                # Before the upgrade
                ~ update addon/coredns
                ~     version: v1 -> v2

                # Hop 1 of 2: Kubernetes 1.31 -> 1.32
                ~ upgrade cluster/prod
                ~     version: 1.31 -> 1.32
                ~ roll nodegroup/workers  replaces 6 nodes, 2 at a time
                ~     version: 1.31 -> 1.32

                # Hop 2 of 2: Kubernetes 1.32 -> 1.33
                ~ upgrade cluster/prod
                ~     version: 1.32 -> 1.33
                - delete nodegroup/old  removes 3 nodes, all at once
                -     labels.a: b

                PLANNED prod: Steps.
                The plan includes 6 node replacements, 3 node removals.
                Plan id: abc
                """);
    }

    @Test
    void givesAFindingItsPlaceItsFixAndAnApprovalThatAShellTakes() {
        Finding finding = Finding.error("APPROVAL_REQUIRED", WORKERS, "Why.", "How.")
                .settledBy(Approval.parse("adopt:access/arn:aws:iam::1:role/$(x)'/a@3f9a1c"))
                .onLine(12);

        assertThat(text(Findings.lines(List.of(finding), "prod.yaml"))).isEqualTo("""
                prod.yaml:12: error APPROVAL_REQUIRED nodegroup/workers
                    Why.
                    Fix: How.
                    --approve 'adopt:access/arn:aws:iam::1:role/$(x)'\\''/a@3f9a1c'

                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@team",
                "#12",
                "GH-12",
                "<b>x</b>",
                "![a](b)",
                "**x**",
                "_x_",
                "https://a.example",
                "www.a.example",
                "a@b.example",
                ":tada:",
                "$x$",
                "&amp;",
                "~~x~~",
                "a|b",
                "x\\"
            })
    void putsWhatMarkdownWouldActOnIntoCode(String word) {
        Finding finding = Finding.warning("UNHEALTHY", WORKERS, "EKS says " + word + " (twice).", "Look.");

        assertThat(text(Markdown.plan(plan(List.of(), List.of(finding)), null)))
                .contains(": EKS says `" + word + "` (twice).\n");
    }

    @Test
    void letsNoValueEndACodeSpanOrBlock() {
        Result plan = plan(
                List.of(step("nodegroup/workers", Action.TAG, null, "tags.a", "x", "\n````\n@team")),
                List.of(Finding.note("NOTE", null, "a `@team` b", "Look.")));

        assertThat(text(Markdown.plan(plan, null)))
                .contains("a `` `@team` `` b")
                .contains("""
                        `````diff
                        ! tag nodegroup/workers
                        !     tags.a: x -> \\u000a````\\u000a@team
                        `````
                        """);
    }

    @ParameterizedTest
    @CsvSource({
        "aws, eu-west-1, console.aws.amazon.com",
        "aws-cn, cn-north-1, console.amazonaws.cn",
        "aws-us-gov, us-gov-west-1, console.amazonaws-us-gov.com"
    })
    void linksToThePartitionsOwnConsole(String partition, String region, String host) {
        String arn = "arn:" + partition + ":states:" + region + ":1:execution:machine:name";

        assertThat(Words.consoleLink(arn))
                .isEqualTo("https://" + host + "/states/home?region=" + region + "#/v2/executions/details/" + arn);
    }

    @ParameterizedTest
    @CsvSource({"-5, 0s", "59, 59s", "61, 1m01s", "5400, 1h30m", "90000, 1d01h"})
    void givesADurationInItsTwoLargestUnits(long seconds, String expected) {
        assertThat(Words.between(Instant.EPOCH, Instant.ofEpochSecond(seconds))).isEqualTo(expected);
    }

    private static StepView step(String id, Action action, Step.Nodes nodes, String field, String from, String to) {
        return new StepView(
                ResourceId.parse(id),
                null,
                action,
                List.of(new StepView.FieldChange(field, from, to)),
                nodes != null,
                nodes,
                StepView.State.PLANNED,
                null,
                null);
    }

    private static Result plan(List<StepView> steps, List<Finding> findings) {
        return new Result(Outcome.PLANNED, "prod", 1L, "abc", "Steps.", steps, findings, List.of(), false, null);
    }

    private static String text(List<Line> lines) {
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }
}
