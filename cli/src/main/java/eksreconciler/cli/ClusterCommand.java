package eksreconciler.cli;

import picocli.CommandLine.Parameters;

/** A command about one named cluster. */
abstract class ClusterCommand implements Subcommand {
    @Parameters(paramLabel = "CLUSTER", converter = Converters.ClusterName.class, description = "The cluster's name.")
    String cluster = "";
}
