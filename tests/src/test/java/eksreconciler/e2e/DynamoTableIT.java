package eksreconciler.e2e;

import eksreconciler.aws.DynamoTable;
import eksreconciler.demo.stack.LocalCloud;
import eksreconciler.run.port.Table;
import eksreconciler.store.TableContract;
import org.junit.jupiter.api.extension.ExtendWith;

/** The contract, against the table that the template made. */
@ExtendWith(SharedCloud.class)
class DynamoTableIT extends TableContract {
    private final LocalCloud cloud;

    DynamoTableIT(LocalCloud cloud) {
        this.cloud = cloud;
    }

    @Override
    protected Table table() {
        return new DynamoTable(cloud.aws()::dynamoDb, cloud.deployment().output("TableName"));
    }
}
