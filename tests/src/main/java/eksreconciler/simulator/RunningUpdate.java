package eksreconciler.simulator;

public record RunningUpdate(Target target, String id, String type) {}
