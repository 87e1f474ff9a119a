package eksreconciler.e2e;

import eksreconciler.runner.Checkout;
import java.nio.file.Path;

/** The pinned programs that {@code eksr local up} has installed. */
final class Tools {
    private Tools() {}

    /** The AWS CLI, which is among LocalStack's pinned dependencies. */
    static Path aws() {
        return Checkout.root().resolve(".local/tools/localstack/bin/aws");
    }

    static Path sam() {
        return Checkout.root().resolve(".local/tools/sam/bin/sam");
    }
}
