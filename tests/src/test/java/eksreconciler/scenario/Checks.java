package eksreconciler.scenario;

import org.assertj.core.api.Assert;
import org.assertj.core.api.SoftAssertions;

/** A story's {@code assertThat}. It fails at once as usual, unless the story is to be heard to its end. */
public abstract class Checks extends SoftAssertions {
    private boolean lenient;

    public void carryOnAfterFailedChecks() {
        lenient = true;
    }

    @Override
    public <SELF extends Assert<? extends SELF, ? extends ACTUAL>, ACTUAL> SELF proxy(
            Class<SELF> assertClass, Class<ACTUAL> actualClass, ACTUAL actual) {
        try {
            return lenient
                    ? super.proxy(assertClass, actualClass, actual)
                    : assertClass.getConstructor(actualClass).newInstance(actual);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("AssertJ has no such assertion", e);
        }
    }
}
