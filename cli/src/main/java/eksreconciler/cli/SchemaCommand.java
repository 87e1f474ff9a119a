package eksreconciler.cli;

import eksreconciler.spec.read.SpecSchema;
import picocli.CommandLine.Command;

@Command(
        name = "schema",
        description = "Print the spec's JSON Schema, for editors.",
        footer = "  eksr schema > spec.schema.json")
final class SchemaCommand implements Subcommand {
    @Override
    public int run(Session session) {
        session.host.out().document(SpecSchema.text());
        return 0;
    }
}
