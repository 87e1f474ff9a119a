package eksreconciler.store;

import eksreconciler.run.port.Table;
import eksreconciler.runner.MemoryTable;

class MemoryTableTest extends TableContract {
    @Override
    protected Table table() {
        return new MemoryTable();
    }
}
