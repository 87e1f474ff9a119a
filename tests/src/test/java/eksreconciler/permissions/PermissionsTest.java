package eksreconciler.permissions;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.run.Settings;
import eksreconciler.run.result.Outcome;
import eksreconciler.runner.Execution;
import eksreconciler.runner.Functions;
import eksreconciler.runner.Stack;
import eksreconciler.scenario.Scenario;
import eksreconciler.simulator.Arns;
import eksreconciler.simulator.account.MemoryAccount;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.eks.model.DescribeClusterRequest;

/** Every scenario checks that the template allows enough. These check that it allows no more. */
class PermissionsTest extends Scenario {
    private static final String LOADER = Arns.role("loader");
    private static final Template NARROW =
            Template.allowing(List.of("staging", CLUSTER), List.of(MemoryAccount.NODE_ROLE, LOADER));
    private static final List<String> HOLDERS = Stream.of(
                    "AWS::IAM::Role", "AWS::IAM::ManagedPolicy", "AWS::Serverless::StateMachine")
            .flatMap(type -> Template.resources(type).stream())
            .toList();
    private static final String EVERYTHING = """
            version: "%3$s"
            logging: [%2$s]
            accessEntries:
              - principalArn: %1$s
                kubernetesGroups: [%2$s]
                accessPolicies: [{policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKS%4$sPolicy", accessScope: {type: cluster}}]
            podIdentityAssociations: [{namespace: data, serviceAccount: loader, roleArn: "%1$s", disableSessionTags: %5$s}]
            nodegroups:
              - {name: workers, launchTemplate: {name: workers, version: $Latest}, releaseVersion: latest, labels: {a: %2$s}, tags: {%2$s: x}}
              - {name: rockets, amiType: BOTTLEROCKET_x86_64, releaseVersion: latest}
            addons: [{name: coredns, version: default, configurationValues: {replicaCount: %6$d}}]
            """;

    @Test
    void theFunctionsAndTheCommandsMayDoAllTheyNeedAndNothingIsGrantedBeyondIt() {
        Map<String, Set<Access>> needs = needsOfEveryFeature();
        needs.putAll(CliPermissions.needsOfEveryCommand());
        Template template = Audit.narrowest(needs);
        needs.put(
                "StateMachine",
                template.properties("StateMachine")
                        .get("DefinitionSubstitutions")
                        .valueStream()
                        .map(function -> Access.to("lambda:InvokeFunction", function.asText()))
                        .collect(Collectors.toSet()));
        Set<String> unused = HOLDERS.stream()
                .flatMap(holder -> Grant.of(template, holder).stream())
                .flatMap(Grant::parts)
                .collect(Collectors.toCollection(TreeSet::new));

        needs.forEach((holder, asked) -> {
            assertThat(Audit.denied(template, holder, asked)).isEmpty();
            Grant.of(template, holder).stream()
                    .filter(grant -> asked.stream().anyMatch(grant::allows))
                    .flatMap(Grant::parts)
                    .forEach(unused::remove);
        });

        assertThat(unused).as("grants that nothing needs").isEmpty();
    }

    @Test
    void anotherClusterRegionOrRoleIsDenied() {
        needsOfEveryFeature().forEach((holder, asked) -> {
            List<Access> inCluster = asked.stream()
                    .filter(access -> access.resource().startsWith(Arns.EKS_PREFIX))
                    .toList();
            List<Access> passes = asked.stream()
                    .filter(access -> access.action().equals("iam:PassRole"))
                    .toList();
            List<Access> elsewhere = Stream.of(
                            inCluster.stream()
                                    .map(access -> Access.to(
                                            access.action(), access.resource().replaceFirst("/prod", "/prod2"))),
                            inCluster.stream()
                                    .map(access -> Access.to(
                                            access.action(), access.resource().replaceFirst("/prod", "/other/prod"))),
                            inCluster.stream().map(access -> access.with("aws:RequestedRegion", "eu-west-1")),
                            passes.stream()
                                    .map(access ->
                                            new Access(access.action(), access.resource() + "2", access.context())),
                            passes.stream().map(access -> access.with("iam:PassedToService", "ec2.amazonaws.com")))
                    .flatMap(Function.identity())
                    .toList();

            assertThat(Audit.denied(NARROW, holder, asked)).isEmpty();
            assertThat(Audit.denied(NARROW, holder, elsewhere)).hasSameSizeAs(elsewhere);
        });
    }

    @Test
    void theAuditNoticesACallThatARoleMayNotMake() {
        eks.eks(Functions.Name.APPLY.caller())
                .describeCluster(DescribeClusterRequest.builder().name(CLUSTER).build());

        assertThat(audit.denied()).singleElement().asString().contains("ApplyRole", "eks:DescribeCluster");
        eks.clearJournal();
    }

    @Test
    void nobodyCanCreateOrDeleteACluster() {
        assertThat(holdersOf("eks:(Create|Delete|Register|Deregister)Cluster")).isEmpty();
    }

    @Test
    void onlyApplyWritesToEksOrPassesRoles() {
        assertThat(holdersOf("(eks|ec2|iam):(?!Describe|List|Get).*")).containsExactly("ApplyRole");
        assertThat(holdersOf("lambda:.*")).containsExactly("StateMachine");
    }

    @Test
    void thePlanPolicyCanWriteNothing() {
        assertThat(Grant.of(
                        NARROW,
                        NARROW.resolve(Template.SOURCE.at("/Outputs/PlanPolicyArn/Value"))
                                .asText()))
                .isNotEmpty()
                .allMatch(grant -> grant.action().matches("\\w+:(Describe|List|Get|Query).*"));
    }

    @Test
    void samAddsNoRoleOfItsOwnToAFunction() {
        assertThat(Template.resources("AWS::Serverless::Function"))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Functions.Name.values()).map(Audit::function).toList())
                .allSatisfy(function -> assertThat(
                                NARROW.properties(function).path("Role").asText())
                        .isIn(HOLDERS));
    }

    private static List<String> holdersOf(String actions) {
        return HOLDERS.stream()
                .filter(holder -> Grant.of(NARROW, holder).stream()
                        .anyMatch(grant -> grant.action().matches("(?i)" + actions)))
                .toList();
    }

    /** A scenario of its own, so that the answer does not depend on which other tests have run. */
    private Map<String, Set<Access>> needsOfEveryFeature() {
        stack.overTheWire(false);
        eks.account().addRole(LOADER);
        eks.account().addTemplateVersion("workers", null, "m6i.large");
        converge(EVERYTHING.formatted(LOADER, "api", "1.32", "View", false, 2));
        eks.account().addTemplateVersion("workers", null, "m6i.xlarge");
        String changed = EVERYTHING.formatted(LOADER, "audit", "1.33", "Edit", true, 3);

        Execution crashing = start(changed);
        stack.until(() -> !eks.runningUpdates(CLUSTER).isEmpty());
        stack.queue.send("{\"source\": \"aws.eks\", \"detail\": {\"clusterName\": \"prod\"}}");
        pass(Duration.ofMillis(200));
        act("pause");
        act("resume");
        stack.queue.send(Stack.SCHEDULED_EVENT);
        stack.queue.send("not an event");
        pass(Duration.ofSeconds(1));
        stack.functions.intercept((site, call) -> {
            if (site.payload().contains(crashing.name())) {
                throw new Functions.Killed();
            }
            return call.get();
        });
        stack.until(() -> !crashing.running());
        stack.sweep();
        eks.failRolls(CLUSTER, "workers", "PodEvictionFailure", 1);
        eks.account().addTemplateVersion("workers", null, "m6i.2xlarge");
        assertThat(apply(changed).outcome()).isEqualTo(Outcome.FAILED);
        Settings usual = stack.settings();
        stack.configure(new Settings(usual.installation(), usual.retry(), 30, usual.sweep(), usual.applyRole()));
        converge(
                "",
                "delete:nodegroup/workers",
                "delete:nodegroup/rockets",
                "delete:addon/coredns",
                "delete:access/" + LOADER,
                "delete:podidentity/data/loader");
        return audit.needs();
    }
}
