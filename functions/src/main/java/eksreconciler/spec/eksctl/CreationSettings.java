package eksreconciler.spec.eksctl;

import eksreconciler.spec.read.Source;
import eksreconciler.spec.rules.Architecture;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds a group's {@code onCreate}. eksctl keeps the disk, SSH and the AMI in a launch template of its own, strips the
 * path from the role, and has changed its defaults over time. Comparing any of these would replace a group for nothing.
 */
final class CreationSettings {
    private static final String INSTANCE_TYPE = "m5.large";
    private static final String VOLUME_SIZE = "80";
    private static final String AMI_FAMILY = "AmazonLinux2023";
    private static final int NODES = 2;

    private CreationSettings() {}

    static Source of(Section group, Source instanceTypes, Source scaling) {
        Source privately = group.take("privateNetworking");
        Source settings = group.copy()
                .with("nodeRole", group.section("iam").take("instanceRoleARN"))
                .with("privateNetworking", privately.isAbsent() ? group.implied("false") : privately)
                .with("scalingConfig", scaling(group, scaling));
        List<String> types = instanceTypes.items().stream().map(Source::text).toList();
        if (group.has("launchTemplate")) {
            return settings.with(
                    "amiType", group.has("amiFamily") && !types.isEmpty() ? amiType(group, types) : Source.ABSENT);
        }
        Source volume = creationOnly(group, "volumeSize");
        boolean typed = !instanceTypes.isAbsent() || group.has("instanceSelector");
        return settings.with(
                        "instanceTypes", typed ? Source.ABSENT : Source.list(0, List.of(group.implied(INSTANCE_TYPE))))
                .with("amiType", amiType(group, types))
                .with("diskSize", volume.isAbsent() ? group.implied(VOLUME_SIZE) : volume)
                .with("remoteAccess", remoteAccess(group.section("ssh")));
    }

    private static Source creationOnly(Section section, String key) {
        if (section.has(key)) {
            section.warn(
                    "EKSCTL_CREATE_ONLY",
                    key,
                    "is used only to create the group, and never compared with an existing one.",
                    "To change it on an existing group, give the group a new name.");
        }
        return section.take(key);
    }

    /** Completes the three sizes as eksctl does. */
    private static Source scaling(Section group, Source declared) {
        Optional<Integer> desired = size(declared.get("desiredSize"));
        Optional<Integer> max = size(declared.get("maxSize"));
        int min = size(declared.get("minSize")).or(() -> desired).orElse(Math.min(NODES, max.orElse(NODES)));
        return declared.fields().size() == 3
                ? Source.ABSENT
                : group.copy()
                        .with("minSize", group.implied(String.valueOf(min)))
                        .with(
                                "maxSize",
                                group.implied(String.valueOf(
                                        Math.max(1, max.or(() -> desired).orElse(min)))))
                        .with("desiredSize", group.implied(String.valueOf(desired.orElse(min))));
    }

    private static Optional<Integer> size(Source value) {
        return Optional.of(value.text())
                .filter(text -> text.matches("\\d{1,5}"))
                .map(Integer::valueOf);
    }

    private static Source remoteAccess(Section ssh) {
        Optional<Boolean> allow = ssh.takeFlag("allow");
        if (!allow.orElse(true) || !ssh.has("publicKeyName")) {
            if (allow.orElse(false)) {
                ssh.ignore(
                        "allow",
                        " without publicKeyName, as no key is imported",
                        "Import the key pair into EC2, and name it in publicKeyName.");
            }
            return Source.ABSENT;
        }
        return ssh.copy("sourceSecurityGroups=sourceSecurityGroupIds")
                .with("ec2SshKey", creationOnly(ssh, "publicKeyName"));
    }

    private static Source amiType(Section group, List<String> types) {
        Source family = creationOnly(group, "amiFamily");
        // CUSTOM stops the creation of a group that would otherwise come up with another operating system.
        String type = group.peek("ami").text().startsWith("ami-")
                ? "CUSTOM"
                : amiType(family.isAbsent() ? AMI_FAMILY : family.text(), types);
        if (type.equals("CUSTOM")) {
            group.warn(
                    "EKSCTL_IGNORED",
                    group.has("ami") ? "ami" : "amiFamily",
                    "needs a launch template that eksctl would make. An existing group is managed, but a new one cannot be created.",
                    "For a new group, put the AMI in a launch template and name it in launchTemplate.");
        }
        return family.isAbsent() ? group.implied(type) : family.withText(type);
    }

    private static String amiType(String family, List<String> types) {
        boolean arm = types.stream()
                .anyMatch(type -> Architecture.ofInstanceType(type).equals(Optional.of(Architecture.ARM_64)));
        boolean nvidia = types.stream().anyMatch(type -> type.matches("(p|g|gr)\\d.*") && !type.startsWith("g4ad"));
        boolean neuron = types.stream().anyMatch(type -> type.matches("(inf|trn)\\d.*"));
        Architecture architecture = arm ? Architecture.ARM_64 : Architecture.X86_64;
        Matcher windows =
                Pattern.compile("(?i)WindowsServer(\\d{4})(Core|Full)Container").matcher(family);
        if (windows.matches()) {
            return "WINDOWS_" + windows.group(2).toUpperCase(Locale.ROOT) + "_" + windows.group(1) + "_x86_64";
        }
        return switch (family.toLowerCase(Locale.ROOT)) {
            case "amazonlinux2023" ->
                "AL2023_" + architecture + (nvidia ? "_NVIDIA" : neuron ? "_NEURON" : "_STANDARD");
            case "amazonlinux2" -> "AL2_" + architecture + (!arm && (nvidia || neuron) ? "_GPU" : "");
            case "bottlerocket" -> "BOTTLEROCKET_" + architecture + (nvidia ? "_NVIDIA" : "");
            case "bottlerocketfips" -> "BOTTLEROCKET_" + architecture + (nvidia ? "_NVIDIA" : "") + "_FIPS";
            default -> "CUSTOM";
        };
    }
}
