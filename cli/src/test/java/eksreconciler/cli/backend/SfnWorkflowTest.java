package eksreconciler.cli.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.sfn.SfnClient;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionRequest;
import software.amazon.awssdk.services.sfn.model.DescribeExecutionResponse;
import software.amazon.awssdk.services.sfn.model.ExecutionAlreadyExistsException;
import software.amazon.awssdk.services.sfn.model.ExecutionStatus;
import software.amazon.awssdk.services.sfn.model.GetExecutionHistoryRequest;
import software.amazon.awssdk.services.sfn.model.GetExecutionHistoryResponse;
import software.amazon.awssdk.services.sfn.model.HistoryEvent;
import software.amazon.awssdk.services.sfn.model.HistoryEventType;
import software.amazon.awssdk.services.sfn.model.StartExecutionRequest;
import software.amazon.awssdk.services.sfn.model.StartExecutionResponse;

class SfnWorkflowTest {
    private static final Result REJECTED = Result.rejected("prod", List.of(Finding.error("X", null, "Why.", "How.")));

    private final Sfn sfn = new Sfn();
    private final SfnWorkflow workflow = new SfnWorkflow(sfn, "arn:aws:states:r:1:stateMachine:m");

    @Test
    void hasNoResultWhileItRuns() {
        assertThat(workflow.result("arn", "prod")).isEmpty();
    }

    @Test
    void takesAFailedExecutionsResultFromItsLastFailState() {
        sfn.status = ExecutionStatus.FAILED;
        sfn.failedWith(Map.of("Error", "before the redrive"));
        sfn.failedWith(Map.of("result", REJECTED));

        assertThat(workflow.result("arn", "prod")).contains(REJECTED);
    }

    @Test
    void saysWhatCrashedIt() {
        sfn.status = ExecutionStatus.FAILED;
        sfn.failedWith(Map.of("Error", "Sandbox.Timedout", "Cause", "after 300 s"));

        assertThat(workflow.result("arn", "prod").orElseThrow().text())
                .contains("CRASHED: Sandbox.Timedout: after 300 s", "eksr status prod");
    }

    @ParameterizedTest
    @CsvSource({"ABORTED, STOPPED", "TIMED_OUT, CRASHED"})
    void failsWhenAnExecutionEndsWithoutAResult(ExecutionStatus status, String code) {
        sfn.status = status;

        Result result = workflow.result("arn", "prod").orElseThrow();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.findings()).extracting(Finding::code).containsExactly(code);
    }

    @Test
    void joinsItsOwnExecutionAfterALostReply() {
        sfn.onStart = ExecutionAlreadyExistsException.builder().statusCode(400).build();

        assertThat(workflow.start("name", "{}").arn()).isEqualTo("arn:aws:states:r:1:execution:m:name");
    }

    @Test
    void neverSaysThatNothingWasWrittenAfterAStartWithNoAnswer() {
        sfn.onStart = SdkClientException.create("Read timed out");

        assertThatThrownBy(() -> workflow.start("name", "{}"))
                .extracting(error -> Failures.explain(error).result().outcome())
                .isEqualTo(Outcome.FAILED);
    }

    private static final class Sfn implements SfnClient {
        private final List<HistoryEvent> events = new ArrayList<>();
        private ExecutionStatus status = ExecutionStatus.RUNNING;
        private RuntimeException onStart;

        void failedWith(Object input) {
            events.add(HistoryEvent.builder()
                    .type(HistoryEventType.FAIL_STATE_ENTERED)
                    .stateEnteredEventDetails(state -> state.input(Json.write(input)))
                    .build());
            events.add(HistoryEvent.builder()
                    .type(HistoryEventType.EXECUTION_FAILED)
                    .build());
        }

        @Override
        public StartExecutionResponse startExecution(StartExecutionRequest request) {
            throw onStart;
        }

        @Override
        public DescribeExecutionResponse describeExecution(DescribeExecutionRequest request) {
            return DescribeExecutionResponse.builder().status(status).build();
        }

        @Override
        public GetExecutionHistoryResponse getExecutionHistory(GetExecutionHistoryRequest request) {
            List<HistoryEvent> ordered = new ArrayList<>(events);
            if (Boolean.TRUE.equals(request.reverseOrder())) {
                Collections.reverse(ordered);
            }
            return GetExecutionHistoryResponse.builder().events(ordered).build();
        }

        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    }
}
