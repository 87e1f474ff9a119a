package eksreconciler.cli;

import eksreconciler.run.Request;
import eksreconciler.spec.Approval;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Checks arguments while they are parsed, before anything is asked of AWS. */
final class Converters {
    private Converters() {}

    /** An unset shell variable must not quietly turn into a default. */
    static final class NotBlank implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (text.isBlank()) {
                throw new TypeConversionException("it is empty");
            }
            return text;
        }
    }

    static final class ClusterName implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            if (!Request.validCluster(text)) {
                throw new TypeConversionException("'" + text + "' is not the name of an EKS cluster"
                        + (text.startsWith("arn:") ? "; give the name, not the ARN" : ""));
            }
            return text;
        }
    }

    static final class ApprovalText implements ITypeConverter<Approval> {
        @Override
        public Approval convert(String text) {
            try {
                return Approval.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    static final class Age implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            if (!text.matches("\\d{1,4}[mhd]")) {
                throw new TypeConversionException("'" + text + "' is not an age such as 30m, 12h or 7d");
            }
            return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
        }
    }
}
