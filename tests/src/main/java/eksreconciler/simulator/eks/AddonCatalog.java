package eksreconciler.simulator.eks;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AddonInfo;
import software.amazon.awssdk.services.eks.model.AddonPodIdentityConfiguration;
import software.amazon.awssdk.services.eks.model.DescribeAddonConfigurationRequest;
import software.amazon.awssdk.services.eks.model.DescribeAddonConfigurationResponse;
import software.amazon.awssdk.services.eks.model.DescribeAddonVersionsRequest;
import software.amazon.awssdk.services.eks.model.DescribeAddonVersionsResponse;

/** The add-ons on offer. Tests may add to it at any time. */
public final class AddonCatalog {
    private final Map<String, AddonProduct> products = new TreeMap<>();

    AddonCatalog() {
        StandardAddons.ALL.forEach(product -> products.put(product.name(), product));
    }

    /** Adds a product, or replaces the one of that name. */
    public synchronized void add(AddonProduct product) {
        products.put(product.name(), product);
    }

    /** Publishes a version, which takes over as the default wherever it says so. */
    public synchronized void addVersion(String addon, AddonProduct.Version version) {
        add(product(addon).with(version));
    }

    public synchronized AddonProduct product(@Nullable String name) {
        AddonProduct product = name == null ? null : products.get(name);
        if (product == null) {
            throw Refusals.invalidParameter("Addon " + name + " specified is not supported");
        }
        return product;
    }

    synchronized DescribeAddonVersionsResponse describeVersions(Cloud cloud, DescribeAddonVersionsRequest request) {
        List<AddonInfo> all = products.values().stream()
                .filter(product ->
                        request.addonName() == null || request.addonName().equals(product.name()))
                .filter(product -> request.types().isEmpty() || request.types().contains(product.type()))
                .map(product -> product.describe(request.kubernetesVersion()))
                .filter(info -> request.owners().isEmpty() || request.owners().contains(info.owner()))
                .filter(info ->
                        request.publishers().isEmpty() || request.publishers().contains(info.publisher()))
                .filter(info -> !info.addonVersions().isEmpty())
                .toList();
        Page<AddonInfo> page = Page.of(cloud, all, request.nextToken(), request.maxResults());
        return DescribeAddonVersionsResponse.builder()
                .addons(page.items())
                .nextToken(page.next())
                .build();
    }

    synchronized DescribeAddonConfigurationResponse describeConfiguration(DescribeAddonConfigurationRequest request) {
        AddonProduct product = products.get(String.valueOf(request.addonName()));
        if (product == null
                || product.versions().stream()
                        .noneMatch(version -> version.name().equals(request.addonVersion()))) {
            throw Refusals.notFound(
                    "Addon " + request.addonName() + " with version " + request.addonVersion() + " is not found");
        }
        return DescribeAddonConfigurationResponse.builder()
                .addonName(product.name())
                .addonVersion(request.addonVersion())
                .configurationSchema(product.schema())
                .podIdentityConfiguration(Stream.ofNullable(product.serviceAccount())
                        .map(account -> AddonPodIdentityConfiguration.builder()
                                .serviceAccount(account)
                                .build())
                        .toList())
                .build();
    }
}
