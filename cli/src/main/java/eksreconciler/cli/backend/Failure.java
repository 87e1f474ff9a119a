package eksreconciler.cli.backend;

import eksreconciler.run.result.Outcome;
import eksreconciler.run.result.Result;
import eksreconciler.spec.Finding;
import java.util.List;

/** Ends a command with one line that says what is wrong and what to do. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Outcome outcome;
    private final String code;
    private final String problem;
    private final String fix;

    private Failure(Outcome outcome, String code, String problem, String fix) {
        super(problem + " " + fix);
        this.outcome = outcome;
        this.code = code;
        this.problem = problem;
        this.fix = fix;
    }

    /** Nothing was written. */
    public static Failure rejected(String code, String problem, String fix) {
        return new Failure(Outcome.REJECTED, code, problem, fix);
    }

    /** Something may have been written. */
    public static Failure failed(String code, String problem, String fix) {
        return new Failure(Outcome.FAILED, code, problem, fix);
    }

    /** Whether AWS refused for lack of a permission, which a retry does not fix. */
    public boolean denial() {
        return code.equals("ACCESS_DENIED");
    }

    public String problem() {
        return problem;
    }

    public String line() {
        return problem + " " + fix;
    }

    public Result result() {
        return Result.of(outcome, null, problem, List.of(Finding.error(code, null, problem, fix)));
    }
}
