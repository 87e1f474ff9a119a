"""Child processes that never outlive their purpose. Each leads its own process group, and is ended with it."""

import fcntl
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from eksr_local import LocalError

Command = Sequence[str | Path]

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
START_SECONDS = 300
STOP_SECONDS = 30


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def interrupt_on_signals() -> None:
    """Turns the first request to stop into KeyboardInterrupt, and lets no second one cut the clean-up short."""

    def interrupt(*_: object) -> None:
        for each in SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    for each in SIGNALS:
        signal.signal(each, interrupt)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another eksr command, which holds {path}")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def failure(summary: str, log: Path) -> LocalError:
    tail = log.read_text(errors="replace").strip().splitlines()[-25:]
    return LocalError("\n  ".join([f"{summary} The end of {log}:", *tail]))


@contextmanager
def job(
    purpose: str, command: Command, log: Path | None = None, env: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Runs a command beside the block, and then waits for it to succeed. Without a log, it writes to stderr."""
    with log.open("wb") if log else os.fdopen(os.dup(2), "wb") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=env, start_new_session=True
        )
    try:
        yield
        if process.wait() != 0:
            raise failure(f"{purpose} failed.", log) if log else LocalError(f"{purpose} failed.")
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()


def run(purpose: str, command: Command, log: Path, env: Mapping[str, str] | None = None) -> None:
    with job(purpose, command, log, env):
        pass


@dataclass(frozen=True)
class Daemon:
    """A server that outlives the command that starts it.

    It inherits a lock on its pid file, which the kernel drops when it dies. So a locked file names a live process of
    ours, and a pid that has been reused is never signalled.
    """

    name: str
    pid_file: Path
    log: Path

    def start(self, command: Command, env: Mapping[str, str]) -> None:
        with self.pid_file.open("w") as lock, self.log.open("wb") as log:
            fcntl.flock(lock, fcntl.LOCK_EX)
            subprocess.Popen(
                ["/bin/sh", "-c", 'echo $$ >"$0" && exec "$@"', self.pid_file, *command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.log.parent,
                env=env,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )

    def alive(self) -> bool:
        try:
            with self.pid_file.open() as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def await_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while b"Ready." not in self.log.read_bytes():
            if not self.alive():
                raise failure(f"{self.name} stopped while starting.", self.log)
            if time.monotonic() > deadline:
                raise failure(f"{self.name} was not ready after {START_SECONDS} s.", self.log)
            time.sleep(0.05)

    def stop(self) -> bool:
        """Kills outright, as these servers keep nothing worth saving. Returns whether it was running."""
        was_alive = self.alive()
        deadline = time.monotonic() + STOP_SECONDS
        while self.alive():
            if time.monotonic() > deadline:
                raise LocalError(f"{self.name} does not stop. Its process id is in {self.pid_file}.")
            if pid := self.pid_file.read_text().strip():
                # macOS answers EPERM for a group that is already dying.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(int(pid), signal.SIGKILL)
            time.sleep(0.02)
        if was_alive:
            self.pid_file.unlink()
        return was_alive
