package eksreconciler.spec;

import org.jspecify.annotations.Nullable;

/**
 * Something a person should know, with what to do about it.
 *
 * @param approval the approval that settles it, ready to paste
 * @param field the key it is about, below the resource, such as {@code scalingConfig.maxSize}
 * @param line where that key stands in the spec's text, counted from 1
 */
public record Finding(
        Severity severity,
        String code,
        @Nullable ResourceId resource,
        String message,
        String fix,
        @Nullable Approval approval,
        @Nullable String field,
        @Nullable Integer line) {
    public enum Severity {
        ERROR,
        WARNING,
        NOTE
    }

    public static Finding error(String code, @Nullable ResourceId resource, String message, String fix) {
        return new Finding(Severity.ERROR, code, resource, message, fix, null, null, null);
    }

    public static Finding warning(String code, @Nullable ResourceId resource, String message, String fix) {
        return new Finding(Severity.WARNING, code, resource, message, fix, null, null, null);
    }

    public static Finding note(String code, @Nullable ResourceId resource, String message, String fix) {
        return new Finding(Severity.NOTE, code, resource, message, fix, null, null, null);
    }

    public Finding at(String key) {
        return new Finding(severity, code, resource, message, fix, approval, key, line);
    }

    public Finding onLine(@Nullable Integer number) {
        return new Finding(severity, code, resource, message, fix, approval, field, number);
    }

    public Finding settledBy(Approval needed) {
        return new Finding(severity, code, resource, message, fix, needed, field, line);
    }

    /** For where many must fit into one item or message. */
    public Finding shortened() {
        return new Finding(
                severity,
                code,
                resource,
                Text.cut(message, 1000),
                Text.cut(fix, 1000),
                approval,
                field == null ? null : Text.cut(field, 200),
                line);
    }

    public boolean blocks() {
        return severity == Severity.ERROR;
    }
}
