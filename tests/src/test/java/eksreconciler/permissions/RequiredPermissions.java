package eksreconciler.permissions;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.simulator.Arns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;

/** What IAM is asked about a request to any service. */
final class RequiredPermissions {
    private RequiredPermissions() {}

    static List<Access> of(SdkRequest request) {
        if (request instanceof TransactWriteItemsRequest transaction) {
            return transaction.transactItems().stream()
                    .map(RequiredPermissions::of)
                    .toList();
        }
        String service = request.getClass().getPackageName().replaceAll(".*\\.services\\.|\\.model", "");
        String operation = request.getClass().getSimpleName().replaceFirst("Request$", "");
        Function<String, String> field =
                name -> request.getValueForField(name, String.class).orElseThrow();
        Function<String, List<Access>> on = resource -> List.of(Access.to(service + ":" + operation, resource));
        return switch (service) {
            case "eks" -> EksPermissions.of(operation, request);
            case "ec2" -> on.apply("*");
            case "iam" -> on.apply(Arns.role(field.apply("RoleName")));
            case "ssm" -> on.apply("arn:aws:ssm:" + Arns.REGION + "::parameter" + field.apply("Name"));
            case "dynamodb" -> on.apply(table(field.apply("TableName")));
            case "sns" -> on.apply(field.apply("TopicArn"));
            case "cloudformation" -> on.apply(Template.arn(service, "stack/" + field.apply("StackName") + "/id"));
            case "sqs" ->
                List.of(Access.to(
                        "sqs:" + operation.replace("Batch", ""),
                        Template.arn(service, Arns.lastSegment(field.apply("QueueUrl")))));
            case "sfn" ->
                List.of(Access.to(
                        "states:" + operation,
                        request.getValueForField("executionArn", String.class)
                                .orElseGet(() -> field.apply("stateMachineArn"))));
            default -> throw new IllegalArgumentException("It is not known here how IAM authorises " + request);
        };
    }

    /** What Lambda itself does with a function's role. */
    static List<Access> ofRuntime(Template template, String function) {
        JsonNode properties = template.properties(function);
        String stream = Template.arn(
                "logs", "log-group:" + properties.at("/LoggingConfig/LogGroup").asText() + ":log-stream:today");
        List<Access> needs = new ArrayList<>(
                List.of(Access.to("logs:CreateLogStream", stream), Access.to("logs:PutLogEvents", stream)));
        for (String queue : properties.path("Events").findValuesAsText("Queue")) {
            Stream.of("ReceiveMessage", "DeleteMessage", "GetQueueAttributes")
                    .forEach(action -> needs.add(Access.to("sqs:" + action, queue)));
        }
        return needs;
    }

    /** A transaction has no action of its own. */
    private static Access of(TransactWriteItem item) {
        if (item.put() != null) {
            return Access.to("dynamodb:PutItem", table(item.put().tableName()));
        }
        return item.delete() != null
                ? Access.to("dynamodb:DeleteItem", table(item.delete().tableName()))
                : Access.to(
                        "dynamodb:ConditionCheckItem",
                        table(item.conditionCheck().tableName()));
    }

    private static String table(String name) {
        return Template.arn("dynamodb", "table/" + name);
    }
}
