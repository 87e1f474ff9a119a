package eksreconciler.cli;

import eksreconciler.cli.backend.Backend;
import eksreconciler.cli.backend.Failure;
import eksreconciler.cli.term.Host;
import eksreconciler.spec.Finding;
import eksreconciler.spec.ParsedSpec;
import eksreconciler.spec.ResourceId;
import eksreconciler.spec.eksctl.SpecFile;
import eksreconciler.spec.read.Limits;
import eksreconciler.spec.read.Placeholders;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The file that a command reads. */
final class SpecOptions {
    @Option(
            names = {"-f", "--file"},
            required = true,
            paramLabel = "FILE",
            description = "A spec or an eksctl ClusterConfig. - is standard input.")
    File file = new File("");

    @Option(
            names = "--node-role",
            paramLabel = "ARN",
            converter = Converters.NotBlank.class,
            description = "The role for new node groups for which the file names none.")
    @Nullable
    String nodeRole;

    boolean fromStandardInput() {
        return file.getPath().equals("-");
    }

    String name() {
        return fromStandardInput() ? "<stdin>" : file.getPath();
    }

    ParsedSpec read(Host host) {
        return load(host).parsed();
    }

    /** Also refuses an eksctl file that is meant for another Region, where a cluster of its name may well exist. */
    ParsedSpec readFor(Host host, Backend backend) {
        SpecFile loaded = load(host);
        ParsedSpec parsed = loaded.parsed();
        if (parsed.spec().isEmpty() || loaded.region().stream().allMatch(meant -> meant.equals(backend.region()))) {
            return parsed;
        }
        String meant = loaded.region().orElseThrow();
        List<Finding> findings = new ArrayList<>(parsed.findings());
        ResourceId cluster = parsed.spec().get().id();
        findings.add(Placeholders.check(cluster, "metadata.region", meant)
                .orElseGet(() -> Finding.error(
                        "WRONG_REGION",
                        cluster,
                        "The file is for " + meant + ", but this command runs in " + backend.region() + ".",
                        "Pass --region " + meant + ", or change metadata.region.")));
        return new ParsedSpec(Optional.empty(), findings, parsed.locate());
    }

    private SpecFile load(Host host) {
        try (InputStream in = fromStandardInput() ? host.in() : Files.newInputStream(file.toPath())) {
            // One byte more than the limit is enough for the reader to refuse it.
            return SpecFile.read(in.readNBytes(Limits.FILE_BYTES + 1), Optional.ofNullable(nodeRole));
        } catch (NoSuchFileException e) {
            throw unreadable("there is no such file", "Check the path.");
        } catch (AccessDeniedException e) {
            throw unreadable("permission denied", "Check who may read it.");
        } catch (InvalidPathException e) {
            throw unreadable("this locale cannot spell its name", "Set LC_ALL=C.UTF-8, or pipe the file into -f -.");
        } catch (IOException e) {
            throw unreadable(String.valueOf(e.getMessage()), "Give -f a YAML or JSON file.");
        }
    }

    private Failure unreadable(String why, String fix) {
        return Failure.rejected("UNREADABLE_FILE", "Cannot read " + name() + ": " + why + ".", fix);
    }
}
