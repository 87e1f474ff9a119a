package eksreconciler.bench;

/** The tools compared, and their settings. */
enum ToolConfiguration {
    EKSR("eksr"),
    TOFU_DEFAULTS("OpenTofu, defaults"),
    TOFU_TUNED("OpenTofu, tuned");

    private final String label;

    ToolConfiguration(String label) {
        this.label = label;
    }

    Tool at(BenchCluster site) {
        return this == EKSR ? new Eksr(site) : new Tofu(site, this == TOFU_TUNED);
    }

    @Override
    public String toString() {
        return label;
    }
}
