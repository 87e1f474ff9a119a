"""The command line of `eksr local`."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path
from typing import NoReturn

from eksr_local import ACCOUNT, CHECKOUT, REGION, STACK, LocalError, UsageError, environment, processes, stack
from eksr_local.state import RunFolder

COMMANDS = {
    "up": "start LocalStack and the EKS simulator and deploy the stack; deploy again if it changed",
    "env": 'print the variables that point any AWS tool at it: eval "$(./eksr local env)"',
    "down": "stop it and discard its data",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def parameter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="eksr local",
        usage="%(prog)s {up,env,down} [options]",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="\n".join(f"  {name:5} {text}" for name, text in COMMANDS.items()),
        epilog="environment:\n"
        "  EKSR_LOCAL_DIR        folder for state and logs, one per stack (default: .local/run)\n"
        "  AWS_ENDPOINT_URL_EKS  a server that stands in for the simulator; no cluster is seeded",
    )
    parser.add_argument("command", choices=COMMANDS, help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help="print JSON alone on stdout")
    parser.add_argument(
        "--parameter",
        type=parameter,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="for up: set a stack parameter until the next down",
    )
    parser.add_argument("--stack", choices=[STACK], help="the local stack has one name")
    parser.add_argument("--region", choices=[REGION], help="and one Region")
    parser.add_argument("--profile", help="ignored: the local stack has dummy credentials")
    options = parser.parse_args(arguments)
    if options.parameter and options.command != "up":
        parser.error("--parameter goes with up")
    return options


def execute(options: argparse.Namespace) -> tuple[object, str]:
    """Returns the answer as JSON and as text."""
    folder = RunFolder(Path(os.environ.get("EKSR_LOCAL_DIR") or CHECKOUT / ".local/run").resolve())
    if options.command == "down":
        stopped = stack.down(folder)
        text = "The local stack is stopped." if stopped else "The local stack is not running."
        return {"running": False, "stopped": stopped}, text
    if options.command == "env":
        state = stack.running(folder)
        if state is None:
            raise LocalError("The local stack is not running. Start it with `./eksr local up`.")
        variables = environment.for_clients(state)
        lines = [f"unset {name}" for name in environment.conflicts(os.environ, variables)]
        return variables, "\n".join(lines + [f"export {k}={shlex.quote(v)}" for k, v in variables.items()])
    state = stack.up(folder, dict(options.parameter))
    answer = {
        "running": True,
        "stack": STACK,
        "region": REGION,
        "account": ACCOUNT,
        "directory": str(folder.path),
        "environment": environment.for_clients(state),
    }
    return answer, f'The local stack is up at {state.aws_url}. Point your shell at it:\n  eval "$(./eksr local env)"'


def main(arguments: list[str]) -> int:
    processes.interrupt_on_signals()
    try:
        options = parse(arguments)
        answer, text = execute(options)
    except (LocalError, OSError, KeyboardInterrupt) as error:
        message = str(error) or "Interrupted."
        print(f"eksr: {message}", file=sys.stderr)
        if "--json" in arguments:
            print(json.dumps({"error": message}))
        return 130 if isinstance(error, KeyboardInterrupt) else 3 if isinstance(error, UsageError) else 1
    print(json.dumps(answer, indent=2) if options.json else text)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
