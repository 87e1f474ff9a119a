package eksreconciler.bench;

import eksreconciler.spec.Json;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** OpenTofu and its AWS provider, pinned, from conda-forge. The provider comes through a filesystem mirror. */
final class TofuInstallation {
    static final String TOFU = "1.11.5";
    static final String PROVIDER = "6.46.0";
    static final Map<String, Object> REQUIREMENTS = Map.of(
            "required_providers",
            Map.of("aws", Map.of("source", "registry.terraform.io/hashicorp/aws", "version", PROVIDER)));

    private static final String LOCK = ".terraform.lock.hcl";
    private static final Path PREFIX = BenchStack.HOME.resolve("opentofu-" + TOFU + "-aws-" + PROVIDER);
    private static final Path BINARY = PREFIX.resolve("bin/tofu");

    private final Map<String, String> environment;
    private final Path folder = BenchStack.WORK.resolve("tofu");

    TofuInstallation(Map<String, String> aws) {
        if (!Files.exists(BINARY)) {
            install();
        }
        Path settings = Disk.write(folder.resolve("tofurc"), """
            disable_checkpoint = true
            provider_installation {
              filesystem_mirror { path = %s }
            }
            """.formatted(
                        Json.write(PREFIX.resolve("plugins").toString())));
        environment = new HashMap<>(aws);
        environment.putAll(Map.of(
                "HOME",
                folder.toString(),
                "TF_CLI_CONFIG_FILE",
                settings.toString(),
                "TF_DATA_DIR",
                folder.resolve("data").toString(),
                "TF_IN_AUTOMATION",
                "1",
                "TF_INPUT",
                "0",
                "CHECKPOINT_DISABLE",
                "1"));
        Disk.write(folder.resolve("main.tf.json"), Json.write(Map.of("terraform", REQUIREMENTS)));
        new Command(List.of(BINARY.toString(), "init", "-no-color"), environment, folder)
                .await()
                .orThrow();
    }

    /** Every working folder shares the one {@code init}. */
    Command run(Path work, List<String> arguments, Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        Disk.write(work.resolve(LOCK), Disk.read(folder.resolve(LOCK)));
        return new Command(
                Stream.concat(Stream.of(BINARY.toString()), arguments.stream()).toList(), all, work);
    }

    private void install() {
        List<String> command = List.of(
                "micromamba",
                "create",
                "--yes",
                "--prefix",
                PREFIX.toString(),
                "--override-channels",
                "--channel",
                "conda-forge",
                "opentofu=" + TOFU,
                "terraform-provider-aws=" + PROVIDER);
        try {
            new Command(command, System.getenv(), folder).await().orThrow();
        } catch (UncheckedIOException e) {
            throw new IllegalStateException(
                    "The comparison installs OpenTofu with micromamba. Put that on the path.", e);
        }
    }
}
