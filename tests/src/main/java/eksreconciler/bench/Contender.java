package eksreconciler.bench;

/** The tools compared, and their settings. */
enum Contender {
    EKSR("eksr"),
    TOFU_DEFAULTS("OpenTofu, defaults"),
    TOFU_TUNED("OpenTofu, tuned");

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    Tool at(Site site) {
        return this == EKSR ? new Eksr(site) : new Tofu(site, this == TOFU_TUNED);
    }

    @Override
    public String toString() {
        return label;
    }
}
