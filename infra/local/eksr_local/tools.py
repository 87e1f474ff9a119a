"""Pinned Python tools, each installed once into its own environment under .local/tools."""

import hashlib
import importlib.util
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from eksr_local import CHECKOUT, HOME, LocalError
from eksr_local.processes import locked, run, say

TOOLS = CHECKOUT / ".local/tools"

# LocalStack's pinned dependencies have no wheels for Python 3.14; given a version, uv finds or fetches it.
PYTHON = sys.executable if sys.version_info < (3, 14) else "3.13"


def install(name: str) -> Path:
    """Returns the bin folder of the environment that requirements/NAME.txt describes."""

    def with_uv(target: Path, lock: Path, log: Path) -> None:
        uv = _once("uv", _with_pip) / "uv"
        run(f"Making an environment for {name}", [uv, "venv", "--no-project", "--python", PYTHON, target], log)
        run(f"Installing {name}", [uv, "pip", "sync", "--python", target, lock], log)

    return _once(name, with_uv)


def _with_pip(target: Path, lock: Path, log: Path) -> None:
    if importlib.util.find_spec("ensurepip") is None:
        raise LocalError("This Python cannot make environments. On Debian and Ubuntu: apt install python3-venv")
    run("Making an environment for uv", [sys.executable, "-m", "venv", target], log)
    run("Installing uv", [target / "bin/python", "-m", "pip", "install", "--requirement", lock], log)


def _once(name: str, installer: Callable[[Path, Path, Path], None]) -> Path:
    lock = HOME / f"requirements/{name}.txt"
    # An environment holds absolute paths, so a checkout that has moved needs a new one.
    key = hashlib.sha256(lock.read_bytes() + bytes(TOOLS)).hexdigest()[:12]
    target = TOOLS / f"{name}-{key}"
    complete = target / ".complete"
    with locked(TOOLS / f"{name}.lock"):
        if not (complete.exists() and (target / "bin/python").exists()):
            say(f"Installing {name} into .local/tools (once)")
            shutil.rmtree(target, ignore_errors=True)
            installer(target, lock, TOOLS / f"{name}.log")
            complete.touch()
        if name == "localstack":
            _replace_aws(target / "bin")
        # A name that outlasts a change of pins, for people and tests that run these programs themselves.
        draft = TOOLS / f"{name}.draft"
        draft.unlink(missing_ok=True)
        draft.symlink_to(target.name)
        draft.replace(TOOLS / name)
    return target / "bin"


def _replace_aws(programs: Path) -> None:
    """The AWS CLI comes with LocalStack, and as installed it would send some commands past the local stack to AWS."""
    command = shlex.join([str(programs / "python"), "-P", str(HOME / "eksr_local/aws.py")])
    draft = programs / "aws.draft"
    draft.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    draft.chmod(0o755)
    draft.replace(programs / "aws")
