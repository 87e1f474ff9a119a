"""Checks the templates and the launcher, and checks and tests the Python. `mvn verify` runs it as `./eksr lint`."""

import subprocess
import sys

from eksr_local import CHECKOUT, HOME, TEMPLATE, LocalError, processes, tools


def main() -> int:
    processes.interrupt_on_signals()
    installed = tools.install("lint")
    checks = [
        ["cfn-lint", str(TEMPLATE), *map(str, sorted(CHECKOUT.glob("infra/*.yaml")))],
        ["ruff", "check"],
        ["ruff", "format", "--diff"],
        ["mypy"],
        ["python", "-W", "ignore::ResourceWarning", "-m", "unittest", "discover", "--start-directory", "tests"],
        ["shellcheck", str(CHECKOUT / "eksr"), str(CHECKOUT / ".ci/run")],
    ]
    failed = [tool for tool, *arguments in checks if subprocess.call([installed / tool, *arguments], cwd=HOME) != 0]
    if failed:
        raise LocalError(f"Lint failed: {', '.join(failed)}")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (LocalError, KeyboardInterrupt) as error:
        sys.exit(f"eksr: {str(error) or 'Interrupted.'}")
