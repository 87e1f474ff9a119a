package eksreconciler.aws;

import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.plan.SdkJson;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.plan.live.Problem;
import eksreconciler.run.port.Eks;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.eks.model.ErrorDetail;
import software.amazon.awssdk.services.eks.model.Update;

/** What the {@link KindAdapter}s share when they read EKS. */
final class Readings {
    private Readings() {}

    /** Empty if EKS does not have it. */
    static <T> Optional<T> read(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (AwsServiceException e) {
            // A cluster that was made again may be back in CONFIG_MAP mode, which has no entries.
            if (AwsErrors.notFound(e) || AwsErrors.message(e).contains("authentication mode must be set")) {
                return Optional.empty();
            }
            throw AwsErrors.denied(e) ? new Eks.ReadDenied(AwsErrors.message(e), e) : e;
        }
    }

    static Eks.Update of(Update update) {
        Map<String, String> parameters = new TreeMap<>();
        update.params()
                .forEach(parameter -> parameters.put(
                        String.valueOf(parameter.typeAsString()), Objects.requireNonNullElse(parameter.value(), "")));
        List<Problem> errors = update.errors().stream().map(Readings::problem).toList();
        return new Eks.Update(
                update.id(),
                String.valueOf(update.typeAsString()),
                String.valueOf(update.statusAsString()),
                parameters,
                errors,
                Objects.requireNonNullElse(update.createdAt(), Instant.EPOCH));
    }

    static Live live(
            ResourceId id,
            String arn,
            String status,
            @Nullable Instant createdAt,
            Fields.Builder fields,
            List<Problem> issues) {
        return new Live(
                id,
                arn,
                status,
                Objects.requireNonNullElse(createdAt, Instant.EPOCH),
                fields.build(),
                issues,
                status.equals("UPDATING"));
    }

    /** AWS's own tags can be neither set nor removed. */
    static Fields.Builder tagged(Map<String, String> tags) {
        Map<String, String> ours = new TreeMap<>(tags);
        ours.keySet().removeIf(key -> key.regionMatches(true, 0, "aws:", 0, 4));
        return Fields.builder().family(Field.TAGS, ours);
    }

    private static Problem problem(ErrorDetail error) {
        return problem(error.errorCodeAsString(), error.errorMessage(), error.resourceIds());
    }

    static Problem problem(@Nullable String code, @Nullable String message, List<String> ids) {
        return new Problem(
                Objects.requireNonNullElse(code, "Unknown"),
                Objects.requireNonNullElse(message, ""),
                ids.stream().filter(Objects::nonNull).toList());
    }

    static @Nullable ObjectNode json(@Nullable SdkPojo block) {
        return block == null ? null : SdkJson.write(block);
    }

    static @Nullable String nullIfBlank(@Nullable String text) {
        return text == null || text.isBlank() ? null : text;
    }
}
