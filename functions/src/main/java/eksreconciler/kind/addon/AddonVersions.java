package eksreconciler.kind.addon;

import eksreconciler.plan.Kind;
import eksreconciler.plan.World;
import eksreconciler.plan.live.Catalog;
import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Lookup;
import eksreconciler.plan.live.Versions;
import eksreconciler.spec.AddonSpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.KubernetesVersion;
import eksreconciler.spec.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Which version an add-on should have while the cluster is on its live version. */
final class AddonVersions {
    private static final Comparator<Catalog.AddonRelease> OLDEST_FIRST =
            Comparator.comparing(Catalog.AddonRelease::version, Versions::compare);

    private final World world;
    private final AddonSpec addon;
    private final KubernetesVersion cluster;
    private final KubernetesVersion last;

    AddonVersions(World world, AddonSpec addon) {
        this.world = world;
        this.addon = addon;
        cluster = world.live().version();
        last = world.finalVersion();
    }

    Map<String, String> resolve() {
        Map<String, String> pins = new TreeMap<>();
        if (aliased()) {
            for (KubernetesVersion hop : cluster.through(last)) {
                ("latest".equals(addon.version()) ? newest(hop) : byDefault(hop))
                        .ifPresent(version -> pins.put(pinKey(hop), version));
            }
        }
        return pins;
    }

    /** Empty leaves the installed version alone, or lets EKS choose at creation. */
    Optional<String> target(Optional<String> installed, Consumer<Finding> findings) {
        String declared = addon.version();
        boolean atRest = cluster.equals(last) && installed.isPresent();
        if (atRest
                && (declared == null
                        || installed.equals(aliased() ? world.pin(pinKey(cluster)) : Optional.of(declared)))) {
            return Optional.empty();
        }

        Lookup<List<Catalog.AddonRelease>> lookup = world.catalog().addonReleases(addon.name());
        if (aliased()
                && lookup.denial().isPresent()
                && world.pin(pinKey(cluster)).isEmpty()) {
            findings.accept(problem(
                    "ALIAS_UNRESOLVED",
                    "Could not tell what " + declared + " means: "
                            + lookup.denial().get(),
                    "Name a fixed version, or allow the read."));
            return Optional.empty();
        }
        if (lookup.orReport(findings, notFound().at(lookup.missing() ? "name" : Field.VERSION))
                .isEmpty()) {
            return aliased()
                    ? world.pin(pinKey(cluster)).filter(meant -> !below(meant, installed))
                    : Optional.ofNullable(declared).filter(pin -> cluster.equals(last));
        }
        for (KubernetesVersion hop : cluster.through(last)) {
            if (newest(hop).isEmpty() && (installed.isEmpty() || hop.after(cluster))) {
                findings.accept(problem(
                        "ADDON_INCOMPATIBLE",
                        "No version of it supports Kubernetes " + hop + ".",
                        "Remove the add-on, or wait for a version that does."));
                return Optional.empty();
            }
        }
        if (declared == null) {
            return unpinned(installed, findings);
        }
        return (aliased() ? byAlias(installed) : pinned(declared, installed, findings))
                .map(version -> readyForNextHop(version, declared))
                .map(version ->
                        installed.equals(Optional.of(version)) ? forFailingInsight(version, declared) : version);
    }

    /** A failing insight may be about this add-on's version, so then its update must come before the control plane's. */
    private String forFailingInsight(String installed, String declared) {
        if (!last.after(cluster) || !insightFailing()) {
            return installed;
        }
        return (aliased()
                        ? world.pin(pinKey(cluster.next()))
                                .filter(next -> suits(next, cluster) && !below(next, Optional.of(installed)))
                        : Optional.of(declared).filter(this::suitsEveryHop))
                .orElse(installed);
    }

    private boolean suitsEveryHop(String version) {
        return cluster.through(last).stream().allMatch(hop -> suits(version, hop));
    }

    /** EKS's upgrade insight fails while an add-on does not support the next minor, so it first takes a version for both. */
    private String readyForNextHop(String version, String declared) {
        KubernetesVersion next = cluster.next();
        if (!last.after(cluster) || suits(version, next)) {
            return version;
        }
        Stream<String> preferred = Stream.of(
                        aliased() ? world.pin(pinKey(next)) : Optional.of(declared),
                        byDefault(cluster),
                        byDefault(next))
                .flatMap(Optional::stream);
        return Stream.concat(preferred, oldestFirst())
                .filter(each -> suits(each, cluster) && suits(each, next) && Versions.compare(each, version) > 0)
                .filter(each -> aliased() || Versions.compare(each, declared) <= 0)
                .findFirst()
                .orElse(version);
    }

    /** vpc-cni may move only one minor at a time. */
    String toward(String installed, String target) {
        if (!addon.name().equals("vpc-cni")) {
            return target;
        }
        int direction = Integer.signum(Versions.compareMinors(target, installed));
        Comparator<Catalog.AddonRelease> nearestMinor =
                (left, right) -> direction * Versions.compareMinors(left.version(), right.version());
        return releases()
                .filter(release -> release.suits().contains(cluster))
                .filter(release -> direction * Versions.compareMinors(release.version(), installed) > 0)
                .filter(release -> direction * Versions.compareMinors(target, release.version()) > 0)
                .min(nearestMinor.thenComparing(OLDEST_FIRST.reversed()))
                .map(Catalog.AddonRelease::version)
                .orElse(target);
    }

    private Optional<String> unpinned(Optional<String> installed, Consumer<Finding> findings) {
        Optional<String> version = installed.or(() -> byDefault(cluster));
        if (version.isPresent() && last.after(cluster) && !suits(version.get(), last)) {
            findings.accept(problem(
                    "ADDON_INCOMPATIBLE",
                    "It declares no version, and " + version.get() + " does not support Kubernetes " + last + ".",
                    "Set version to default, or to " + byDefault(last).orElse("one that does") + "."));
        }
        return version;
    }

    /** An alias never lowers a version: someone may have raised it for a fix, and EKS's default can fall. */
    private Optional<String> byAlias(Optional<String> installed) {
        Optional<String> fit = installed.filter(version -> suits(version, cluster));
        Optional<String> meant = world.pin(pinKey(cluster)).or(() -> fit).or(() -> byDefault(cluster));
        return meant.filter(version -> !below(version, installed))
                .or(() -> oldestFirst()
                        .filter(version -> suits(version, cluster) && !below(version, installed))
                        .findFirst())
                .or(() -> installed);
    }

    private static boolean below(String version, Optional<String> installed) {
        return installed.filter(other -> Versions.compare(version, other) < 0).isPresent();
    }

    private Stream<String> oldestFirst() {
        return releases().sorted(OLDEST_FIRST).map(Catalog.AddonRelease::version);
    }

    private Optional<String> pinned(String pin, Optional<String> installed, Consumer<Finding> findings) {
        if (!suits(pin, last)) {
            boolean exists = releases().anyMatch(release -> release.version().equals(pin));
            List<String> choices = releases()
                    .filter(release -> release.suits().contains(last))
                    .sorted(OLDEST_FIRST.reversed())
                    .map(Catalog.AddonRelease::version)
                    .toList();
            findings.accept(problem(
                    exists ? "ADDON_INCOMPATIBLE" : "ADDON_VERSION_NOT_FOUND",
                    exists ? pin + " does not support Kubernetes " + last + "." : "It has no version " + pin + ".",
                    "Use default, latest, or one of " + Text.some(choices, 5) + "."));
            return Optional.empty();
        }
        if (cluster.equals(last) || (installed.isEmpty() && suitsEveryHop(pin))) {
            return Optional.of(pin);
        }
        return installed.filter(version -> suits(version, cluster)).or(() -> byDefault(cluster));
    }

    private boolean insightFailing() {
        return world.catalog().upgradeInsights(world.cluster(), cluster.next()).value().stream()
                .flatMap(List::stream)
                .anyMatch(insight -> insight.status().equals("ERROR"));
    }

    private boolean aliased() {
        return "default".equals(addon.version()) || "latest".equals(addon.version());
    }

    private boolean suits(String version, KubernetesVersion hop) {
        return releases()
                .anyMatch(release ->
                        release.version().equals(version) && release.suits().contains(hop));
    }

    private Optional<String> newest(KubernetesVersion hop) {
        return releases()
                .filter(release -> release.suits().contains(hop))
                .max(OLDEST_FIRST)
                .map(Catalog.AddonRelease::version);
    }

    private Optional<String> byDefault(KubernetesVersion hop) {
        return releases()
                .filter(release -> release.defaultFor().contains(hop))
                .max(OLDEST_FIRST)
                .map(Catalog.AddonRelease::version)
                .or(() -> newest(hop));
    }

    private Stream<Catalog.AddonRelease> releases() {
        return world.catalog().addonReleases(addon.name()).value().orElse(List.of()).stream();
    }

    private String pinKey(KubernetesVersion hop) {
        return Kind.pinKey(addon.id(), Field.VERSION, hop);
    }

    private Finding notFound() {
        return Finding.error(
                "ADDON_NOT_FOUND",
                addon.id(),
                "EKS has no add-on named " + addon.name() + ".",
                "Check the name against: aws eks describe-addon-versions");
    }

    private Finding problem(String code, String message, String fix) {
        return Finding.error(code, addon.id(), message, fix).at(Field.VERSION);
    }
}
