package eksreconciler.simulation;

import java.util.List;

/** A bug that the simulation found: the code that mends it, and seeds that fail without that code. */
record Find(Safeguard fix, List<Long> seeds) {
    static final List<Find> ALL = List.of(
            of(
                    "The approval for the creator's entry does not adopt one made by hand",
                    "kind/access/Migration",
                    "&& madeForCreator(entry) ?",
                    "?",
                    64L),
            of(
                    "A stale read does not make us forget what we own",
                    "plan/Proposals",
                    "|| doubtful",
                    "",
                    26_952L,
                    27_588L,
                    27_926L,
                    28_134L,
                    62_989L),
            of(
                    "Work that ends during a preview makes Accept preview again",
                    "run/AcceptTask",
                    "landed.at().isAfter(previewedAt)",
                    "false",
                    27_334L),
            of(
                    "The lease is kept until the look that a mark asked for has ended",
                    "run/ReportTask",
                    "|| ledger.get(Slot.LOOKING).isPresent()",
                    "",
                    31_323L),
            of(
                    "An approval ends with its generation",
                    "run/AcceptTask",
                    "open.origin().generation() == world.generation().number()",
                    "true",
                    107_193L),
            of(
                    "A preview waits for a read that shows what we have just made or deleted",
                    "run/AcceptTask",
                    "throw new StaleRead(id);",
                    "",
                    65_407L),
            of(
                    "A read from before a resource was made does not end its deletion",
                    "run/operation/Settler",
                    "record.landed().missedBy(Optional.empty(), now)",
                    "false",
                    75_393L),
            of(
                    "A stale read just after our own call is not repaired as drift",
                    "plan/Landed",
                    "|| justNow(world.now())",
                    "",
                    23_710L));

    private static Find of(String name, String file, String code, String without, Long... seeds) {
        return new Find(new Safeguard(name, file, code, without), List.of(seeds));
    }

    @Override
    public String toString() {
        return fix.name();
    }
}
