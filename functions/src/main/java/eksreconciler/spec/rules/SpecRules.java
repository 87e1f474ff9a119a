package eksreconciler.spec.rules;

import com.fasterxml.jackson.databind.JsonNode;
import eksreconciler.spec.AccessEntrySpec;
import eksreconciler.spec.AddonSpec;
import eksreconciler.spec.Finding;
import eksreconciler.spec.Json;
import eksreconciler.spec.NodegroupSpec;
import eksreconciler.spec.PodIdentitySpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.Spec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What EKS, or the nodes, would refuse, as far as the spec alone can tell and a JSON Schema cannot say. */
public final class SpecRules {
    /** Finds the known word that a mistyped one was meant to be. */
    public interface Speller {
        Optional<String> closest(String word, Collection<String> known);
    }

    private SpecRules() {}

    public static List<Finding> check(Spec spec, Speller speller) {
        List<Finding> findings = new ArrayList<>();
        RuleFindings cluster = new RuleFindings(spec.id(), findings);
        checkCounts(spec, cluster);
        checkPolicy(spec, cluster);
        for (NodegroupSpec group : spec.nodegroups()) {
            RuleFindings report = new RuleFindings(group.id(), findings);
            SizeRules.check(group, report);
            TemplateRules.check(group, report);
            AmiRules.check(group, spec.version(), report);
            LabelRules.check(group, report);
            TagRules.check(group.tags(), report);
        }
        RollOrderRules.check(spec.nodegroups(), speller, findings);
        for (AddonSpec addon : spec.addons()) {
            checkAddon(addon, new RuleFindings(addon.id(), findings));
        }
        AccessRules.check(spec, findings);
        return findings;
    }

    /** Whether the spec is too unclear to be compared with a cluster. */
    public static boolean preventsPlanning(Finding finding) {
        return finding.code().equals(RuleFindings.DUPLICATE) || finding.code().equals(RuleFindings.MISSING);
    }

    /** Whether the finding could come from nothing more than a faulty value having been left out. */
    public static boolean isAboutAbsence(Finding finding) {
        return Set.of(RuleFindings.MISSING, RollOrderRules.UNKNOWN, "NO_EFFECT").contains(finding.code());
    }

    private static void checkCounts(Spec spec, RuleFindings report) {
        duplicates(spec.nodegroups().stream().map(NodegroupSpec::id), report);
        duplicates(spec.addons().stream().map(AddonSpec::id), report);
        duplicates(spec.accessEntries().stream().map(AccessEntrySpec::id), report);
        duplicates(spec.podIdentityAssociations().stream().map(PodIdentitySpec::id), report);
        report.quota("nodegroups", spec.nodegroups().size(), 30, "node groups in a cluster");
        report.quota("accessEntries", spec.accessEntries().size(), 3000, "access entries in a cluster");
        report.quota(
                "podIdentityAssociations",
                spec.podIdentityAssociations().size(),
                1000,
                "pod identity associations in a cluster");
    }

    private static void duplicates(Stream<ResourceId> ids, RuleFindings report) {
        Set<ResourceId> seen = new HashSet<>();
        ids.filter(id -> !seen.add(id))
                .forEach(id -> report.findings()
                        .add(Finding.error(
                                RuleFindings.DUPLICATE,
                                id,
                                id + " is declared more than once.",
                                "Merge the entries, or remove or rename one.")));
    }

    private static void checkPolicy(Spec spec, RuleFindings report) {
        if (!Boolean.TRUE.equals(spec.policy().autoPatch())) {
            return;
        }
        if (spec.policy().rollWindow() == null) {
            report.error(
                    RuleFindings.MISSING,
                    "policy.autoPatch",
                    "autoPatch replaces nodes with nobody watching, so it needs a rollWindow.",
                    "Add one, such as rollWindow: {days: [Sat], start: \"02:00\", hours: 4}.");
        }
        if (spec.nodegroups().stream().noneMatch(group -> "latest".equals(group.releaseVersion()))) {
            report.warning(
                    "NO_EFFECT",
                    "policy.autoPatch",
                    "autoPatch has nothing to patch, as no node group has releaseVersion: latest.",
                    "Add that to the groups that should take new AMI releases.");
        }
    }

    private static void checkAddon(AddonSpec addon, RuleFindings report) {
        TagRules.check(addon.tags(), report);
        report.unique(
                "podIdentityAssociations", addon.podIdentityAssociations(), AddonSpec.PodIdentity::serviceAccount);
        JsonNode role = addon.serviceAccountRoleArn();
        if (role != null
                && role.isTextual()
                && !Json.listOrEmpty(addon.podIdentityAssociations()).isEmpty()) {
            report.warning(
                    "ROLE_OVERRIDDEN",
                    "serviceAccountRoleArn",
                    "Pod identity overrides serviceAccountRoleArn wherever its agent is installed.",
                    "Keep one of the two, unless you are moving from one to the other.");
        }
    }
}
