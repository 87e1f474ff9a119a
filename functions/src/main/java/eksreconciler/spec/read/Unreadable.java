package eksreconciler.spec.read;

import eksreconciler.spec.Finding;

/** Input so broken or so large that reading cannot go on. */
final class Unreadable extends Exception {
    private static final long serialVersionUID = 1;

    private final transient Finding finding;

    Unreadable(String code, int line, String message, String fix) {
        super(message, null, false, false);
        this.finding = Finding.error(code, null, message, fix).onLine(line > 0 ? line : null);
    }

    Finding finding() {
        return finding;
    }
}
