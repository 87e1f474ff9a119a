package eksreconciler.simulator.eks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import eksreconciler.simulator.eks.AddonProduct.Version;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A selection shaped like AWS's catalogue. The version names are plausible rather than a copy of it. */
final class StandardAddons {
    static final List<AddonProduct> ALL = List.of(
            product(
                    "vpc-cni",
                    "networking",
                    "kube-system",
                    false,
                    "aws-node",
                    Version.of("v1.16.4-eksbuild.2", 29, 30),
                    Version.of("v1.17.1-eksbuild.1", 29, 32),
                    Version.of("v1.18.6-eksbuild.1", 29, 33, 29, 30),
                    Version.of("v1.19.2-eksbuild.1", 29, 34, 31, 32),
                    Version.of("v1.19.5-eksbuild.1", 29, 34, 33),
                    Version.of("v1.20.4-eksbuild.1", 29, 34, 34)),
            product(
                    "kube-proxy",
                    "networking",
                    "kube-system",
                    false,
                    null,
                    Version.of("v1.29.10-eksbuild.3", 29, 31, 29),
                    Version.of("v1.30.6-eksbuild.3", 30, 32, 30),
                    Version.of("v1.30.14-eksbuild.2", 30, 32),
                    Version.of("v1.31.2-eksbuild.3", 31, 33, 31),
                    Version.of("v1.31.10-eksbuild.2", 31, 33),
                    Version.of("v1.32.0-eksbuild.2", 32, 34, 32),
                    Version.of("v1.32.6-eksbuild.2", 32, 34),
                    Version.of("v1.33.0-eksbuild.2", 33, 34, 33),
                    Version.of("v1.33.3-eksbuild.4", 33, 34),
                    Version.of("v1.34.0-eksbuild.2", 34, 34, 34)),
            product(
                    "coredns",
                    "networking",
                    "kube-system",
                    true,
                    null,
                    Version.of("v1.11.1-eksbuild.9", 29, 31, 29, 30),
                    Version.of("v1.11.3-eksbuild.1", 29, 32, 31),
                    Version.of("v1.11.4-eksbuild.2", 29, 33, 32),
                    Version.of("v1.11.4-eksbuild.14", 29, 33),
                    Version.of("v1.12.1-eksbuild.2", 33, 34, 33),
                    Version.of("v1.12.3-eksbuild.1", 33, 34, 34)),
            product(
                    "eks-pod-identity-agent",
                    "security",
                    "kube-system",
                    false,
                    null,
                    Version.of("v1.3.4-eksbuild.1", 29, 33, 29, 30, 31, 32),
                    Version.of("v1.3.8-eksbuild.2", 29, 34, 33, 34)),
            product(
                    "aws-ebs-csi-driver",
                    "storage",
                    "kube-system",
                    true,
                    "ebs-csi-controller-sa",
                    Version.of("v1.37.0-eksbuild.1", 29, 32),
                    Version.of("v1.44.0-eksbuild.1", 29, 33, 29, 30, 31, 32),
                    Version.of("v1.48.0-eksbuild.2", 29, 34, 33, 34)),
            product(
                    "metrics-server",
                    "observability",
                    "kube-system",
                    true,
                    null,
                    Version.of("v0.7.2-eksbuild.1", 29, 33, 29, 30, 31, 32),
                    Version.of("v0.8.0-eksbuild.2", 31, 34, 33, 34)),
            product(
                    "adot",
                    "observability",
                    "opentelemetry-operator-system",
                    true,
                    "adot-col-prom-metrics",
                    Version.of("v0.109.0-eksbuild.2", 29, 32, 29, 30, 31),
                    Version.of("v0.117.0-eksbuild.1", 29, 33, 32, 33),
                    Version.of("v0.131.0-eksbuild.1", 30, 34, 34)),
            AddonProduct.simple("aws-guardduty-agent", "v1.10.0-eksbuild.2", "v1.11.0-eksbuild.4"));

    private StandardAddons() {}

    private static AddonProduct product(
            String name,
            String type,
            String namespace,
            boolean needsNodes,
            @Nullable String serviceAccount,
            Version... versions) {
        return new AddonProduct(name, type, namespace, needsNodes, serviceAccount, schema(name), List.of(versions));
    }

    /** One file holds every add-on's definition and those they share; each schema points at its own. */
    private static String schema(String name) {
        try (InputStream in = StandardAddons.class.getResourceAsStream("addon-schemas.json")) {
            return ((ObjectNode) new ObjectMapper().readTree(in))
                    .put("$ref", "#/definitions/" + name)
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
