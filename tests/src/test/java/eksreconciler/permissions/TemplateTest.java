package eksreconciler.permissions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.plan.Installation;
import eksreconciler.run.ApplyTask;
import eksreconciler.run.Settings;
import eksreconciler.run.port.Telemetry;
import eksreconciler.runner.Checkout;
import eksreconciler.runner.Functions;
import eksreconciler.runner.MemoryQueue;
import eksreconciler.simulator.Arns;
import eksreconciler.spec.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds template.yaml to the code that mirrors it, and to AWS's limits. */
class TemplateTest {
    private static final Template DEFAULTS = Template.allowing(List.of("*"), List.of("*"));

    @ParameterizedTest
    @EnumSource
    void theRunnerHasEachFunctionsTimeOutAndItsHandlerExists(Functions.Name name) throws ClassNotFoundException {
        String[] handler = DEFAULTS.properties(Audit.function(name))
                .get("Handler")
                .asText()
                .split("::");

        assertThat(timeout(name)).isEqualTo(name.timeout);
        assertThat(Class.forName(handler[0]).getMethods())
                .anyMatch(method -> method.getName().equals(handler[1]));
    }

    @Test
    void applyIsDeadWellBeforeItsSendIsGivenUp() {
        assertThat(timeout(Functions.Name.APPLY).plusSeconds(5)).isLessThanOrEqualTo(ApplyTask.SEND_DEADLINE);
    }

    @Test
    void theSettingsDefaultToTheParametersDefaults() {
        Map<String, String> environment = DEFAULTS.environment("TriggerFunction");

        assertThat(Settings.of(Installation.NONE))
                .extracting(Settings::retry, Settings::handOverEvents, Settings::sweep)
                .containsExactly(
                        Duration.ofSeconds(Long.parseLong(environment.get("RETRY_SECONDS"))),
                        Integer.valueOf(environment.get("HAND_OVER_EVENTS")),
                        Duration.ofMinutes(Long.parseLong(environment.get("SWEEP_MINUTES"))));
    }

    @Test
    void theRunnersQueueIsTheTemplates() {
        JsonNode queue = DEFAULTS.properties("Queue");

        assertThat(Duration.ofSeconds(queue.get("VisibilityTimeout").asLong()))
                .isEqualTo(MemoryQueue.VISIBILITY)
                .isGreaterThanOrEqualTo(timeout(Functions.Name.TRIGGER).multipliedBy(6));
        assertThat(queue.findValue("maxReceiveCount").asInt()).isEqualTo(MemoryQueue.MOST_RECEIVES);
        assertThat(DEFAULTS.properties("TriggerFunction").findValue("BatchSize").asInt())
                .isEqualTo(MemoryQueue.BATCH);
    }

    @Test
    void everyRuleMaySendToItsQueues() {
        JsonNode policy = DEFAULTS.properties("QueuePolicy");

        assertThat(Template.resources("AWS::Events::Rule")).isNotEmpty().allSatisfy(rule -> {
            assertThat(Template.texts(policy.findValue("aws:SourceArn"))).contains(DEFAULTS.value(rule + ".Arn"));
            assertThat(DEFAULTS.properties(rule).get("Targets").findValuesAsText("Arn"))
                    .isSubsetOf(Template.texts(policy.get("Queues")).stream()
                            .map(url -> Template.arn("sqs", Arns.lastSegment(url)))
                            .toList());
        });
    }

    @Test
    void theDefinitionsPlaceholdersAreAllFilled() throws IOException {
        JsonNode machine = DEFAULTS.properties("StateMachine");
        String definition = Files.readString(
                Checkout.root().resolve(machine.get("DefinitionUri").asText()));

        assertThat(Pattern.compile("\\$\\{(\\w+)}")
                        .matcher(definition)
                        .results()
                        .map(found -> found.group(1)))
                .hasSameElementsAs(machine.get("DefinitionSubstitutions")
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .toList());
    }

    @Test
    void alarmsAndTheDashboardWatchMetricsThatExist() {
        List<String> watched = Pattern.compile("EksReconciler(?:\",\"MetricName\":|\\\\\", \\\\)\"(\\w+)")
                .matcher(Template.SOURCE.toString())
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(watched)
                .hasSizeGreaterThan(2)
                .isSubsetOf(Stream.of(Telemetry.Metric.values()).map(Enum::name).toList());
    }

    @Test
    void anExistingTableTakesTheNewOnesPlaceEverywhere() {
        Template template =
                new Template(Map.of("AllowedClusters", "*", "PassableRoleArns", "*", "ExistingTableName", "kept"));

        assertThat(template.environment("ApplyFunction")).containsEntry("TABLE_NAME", "kept");
        assertThat(Template.resources("AWS::IAM::Role").stream().flatMap(role -> Grant.of(template, role).stream()))
                .filteredOn(grant -> grant.action().startsWith("dynamodb:"))
                .extracting(Grant::resource)
                .containsOnly(Template.arn("dynamodb", "table/kept"));
    }

    /** docs/deploying.md promises this many. */
    @Test
    void fifteenClustersAndThirtyRolesFitThePoliciesAndTheEnvironment() {
        Template template = Template.allowing(
                IntStream.range(10, 25).mapToObj(i -> "c".repeat(22) + i).toList(),
                IntStream.range(10, 40)
                        .mapToObj(i -> Arns.role("r".repeat(38) + i))
                        .toList());
        int generatedNames = 600;

        assertThat(template.properties("PlanPolicy").get("PolicyDocument").toString())
                .hasSizeLessThan(6_144 - 200);
        assertThat(template.properties("ApplyRole").get("Policies").toString())
                .hasSizeLessThan(10_240 - generatedNames);
        assertThat(Json.write(template.environment("TriggerFunction"))).hasSizeLessThan(4_096 - generatedNames);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AllowedClusters   | prod, team-*                            | *-prod
            AllowedClusters   | *                                       | prod,
            AllowedClusters   | a_B-9                                   | arn:aws:eks:us-east-1:111122223333:cluster/prod
            PassableRoleArns  | arn:aws-cn:iam::111122223333:role/eks/* | nodes
            SweepMinutes      | 60                                      | 61
            SweepMinutes      | 1                                       | 0
            RetrySeconds      | 300                                     | 1.5
            HandOverEvents    | 15000                                   | 15001
            HandOverEvents    | 30                                      | 29
            ExistingTableName | ''                                      | arn:aws:dynamodb:us-east-1:111122223333:table/t
            NotificationEmail | ops@example.com                         | a@example.com,b@example.com
            """)
    void aParameterThatCannotWorkIsRefusedAtDeployment(String parameter, String good, String bad) {
        assertThat(Template.accepts(parameter, good)).isTrue();
        assertThat(Template.accepts(parameter, bad)).isFalse();
    }

    private static Duration timeout(Functions.Name name) {
        return Duration.ofSeconds(
                DEFAULTS.properties(Audit.function(name)).get("Timeout").asLong());
    }
}
