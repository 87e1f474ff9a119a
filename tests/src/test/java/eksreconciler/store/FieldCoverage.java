package eksreconciler.store;

import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.ReflectionSupport;

/** Which fields of the stored records have been seen with a value other than the one that a missing field reads as. */
final class FieldCoverage {
    private final Set<String> known = new TreeSet<>();
    private final Set<String> filled = new TreeSet<>();

    /** Whether this value fills a field that none before it did. */
    boolean add(Object value) {
        int before = filled.size();
        visit(value);
        return filled.size() > before;
    }

    List<String> unfilled() {
        return known.stream().filter(field -> !filled.contains(field)).toList();
    }

    private void visit(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            items.forEach(this::visit);
        } else if (value instanceof Map<?, ?> map) {
            visit(map.values());
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                String field = value.getClass().getSimpleName() + "." + component.getName();
                Object part = read(component, value);
                known.add(field);
                if (!String.valueOf(part).matches("null|false|0|\\[]|\\{}|")) {
                    filled.add(field);
                    visit(part);
                }
            }
        }
    }

    private static @Nullable Object read(RecordComponent component, Object record) {
        return ReflectionSupport.invokeMethod(component.getAccessor(), record);
    }
}
