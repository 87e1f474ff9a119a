package eksreconciler.aws;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.Issue;
import software.amazon.awssdk.services.eks.model.Nodegroup;
import software.amazon.awssdk.services.eks.model.Taint;

class ReadingsTest {
    @Test
    void valuesThatTheSdkLacksAreCarriedAsText() {
        Live live = NodegroupAdapter.flatten(Nodegroup.builder()
                .nodegroupName("workers")
                .nodegroupArn("arn")
                .status("HIBERNATING")
                .amiType("AL2031_RISCV")
                .taints(Taint.builder().key("a").effect("NO_ENTRY").build())
                .health(health -> health.issues(
                        Issue.builder().code("NewIssue").message("Why").build()))
                .build());

        assertThat(live.status()).isEqualTo("HIBERNATING");
        assertThat(live.statusKnown()).isFalse();
        assertThat(live.fields().values())
                .containsEntry("amiType", "AL2031_RISCV")
                .containsKey("taints.a:NO_ENTRY");
        assertThat(Problem.describe(live.issues())).isEqualTo("NewIssue: Why");
    }
}
