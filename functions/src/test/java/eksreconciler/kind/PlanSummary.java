package eksreconciler.kind;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.Plan;
import eksreconciler.plan.Preview;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.Situation;
import eksreconciler.plan.Step;
import eksreconciler.spec.read.SpecReader;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans in a few words, to fit a table. Nothing is null, as an empty cell is, and a role goes by its name. */
public final class PlanSummary {
    public static final String IAM = "arn:aws:iam::111122223333:role/";

    private PlanSummary() {}

    public static @Nullable String steps(Preview preview) {
        return cell(Situation.steps(preview));
    }

    public static @Nullable String verdicts(Plan plan) {
        return cell(Situation.verdicts(plan));
    }

    public static @Nullable String findings(Preview preview) {
        return cell(preview.findings().stream()
                .map(each -> each.severity() + " " + each.code())
                .toList());
    }

    public static String or(@Nullable String cell) {
        return Objects.requireNonNullElse(cell, "");
    }

    /** The whole request, as YAML with IAM/ for the start of a role's ARN. What is not listed must not be sent. */
    public static void assertSends(Step step, String yaml) {
        assertThat(SdkJson.write(step.request()))
                .isEqualTo(SpecReader.values(yaml.replace("IAM/", IAM)).orElseThrow());
    }

    private static @Nullable String cell(List<String> parts) {
        return parts.isEmpty() ? null : String.join(", ", parts).replace("access/" + IAM, "");
    }
}
