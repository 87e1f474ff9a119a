package eksreconciler.cli.export;

import static org.assertj.core.api.Assertions.assertThat;

import eksreconciler.plan.live.Field;
import eksreconciler.plan.live.Fields;
import eksreconciler.plan.live.Live;
import eksreconciler.spec.ResourceId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ImportTest {
    private static final String ADMIN = "arn:aws:iam::1:role/admin";
    private static final String VIEW = "arn:aws:eks::aws:cluster-access-policy/View";

    @Test
    void usesTheIdsThatTheProviderImportsBy() {
        List<Import> imports = Import.of(
                "prod",
                List.of(
                        live("cluster/prod", Map.of()),
                        live("nodegroup/1st-3f9a1c", Map.of()),
                        live("addon/vpc-cni", Map.of()),
                        live("podidentity/data/loader", Map.of(Field.ASSOCIATION_ID, "a-123")),
                        live("access/" + ADMIN, Map.of(Field.POLICIES + VIEW, "cluster")),
                        live("access/arn:aws:iam::1:user/admin", Map.of())));

        assertThat(imports)
                .containsExactly(
                        new Import("aws_eks_node_group._1st-3f9a1c", "prod:1st-3f9a1c"),
                        new Import("aws_eks_addon.vpc-cni", "prod:vpc-cni"),
                        new Import("aws_eks_pod_identity_association.data_loader", "prod,a-123"),
                        new Import("aws_eks_access_entry.admin", "prod:" + ADMIN),
                        new Import("aws_eks_access_policy_association.admin_View", "prod#" + ADMIN + "#" + VIEW),
                        new Import("aws_eks_access_entry.admin_2", "prod:arn:aws:iam::1:user/admin"));
    }

    @Test
    void keepsAnIdLiteral() {
        assertThat(new Import("a.b", "role/${x}%{y}\"\\/z").block()).isEqualTo("""
                import {
                  to = a.b
                  id = "role/$${x}%%{y}\\"\\\\/z"
                }
                """);
    }

    private static Live live(String id, Map<String, String> fields) {
        return new Live(
                ResourceId.parse(id),
                "arn",
                Live.ACTIVE,
                Instant.EPOCH,
                new Fields(new TreeMap<>(fields)),
                List.of(),
                false);
    }
}
