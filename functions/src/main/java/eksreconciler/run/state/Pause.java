package eksreconciler.run.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** While this is stored, no step starts. */
public record Pause(String by, @Nullable String reason, Instant since) {}
