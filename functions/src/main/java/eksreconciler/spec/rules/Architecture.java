package eksreconciler.spec.rules;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The processor that an instance type has, or that an AMI type is built for. */
public enum Architecture {
    X86_64("x86_64"),
    ARM_64("ARM_64");

    // EC2 puts a 'g' for Graviton straight after the generation: m7g, c6gn and g5g, but not g5 or g4dn.
    private static final Pattern GRAVITON = Pattern.compile("(a1|[a-z]+\\d+g[a-z-]*)\\..*");
    private static final Pattern OTHER = Pattern.compile("(?!mac)[a-z]+\\d+[a-z-]*\\..*");

    private final String inAmiType;

    Architecture(String inAmiType) {
        this.inAmiType = inAmiType;
    }

    /** Empty for a name that does not follow EC2's usual scheme. */
    public static Optional<Architecture> ofInstanceType(String type) {
        if (GRAVITON.matcher(type).matches()) {
            return Optional.of(ARM_64);
        }
        return OTHER.matcher(type).matches() ? Optional.of(X86_64) : Optional.empty();
    }

    static Optional<Architecture> ofAmiType(String type) {
        return Stream.of(values()).filter(each -> type.contains(each.inAmiType)).findFirst();
    }

    /** As the names of AMI types spell it. */
    @Override
    public String toString() {
        return inAmiType;
    }
}
