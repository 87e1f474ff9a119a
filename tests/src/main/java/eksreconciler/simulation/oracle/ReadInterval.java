package eksreconciler.simulation.oracle;

import java.time.Instant;

/** The time in which a task made its reads. */
record ReadInterval(Instant from, Instant to) {}
