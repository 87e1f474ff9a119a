"""One function's JVM. The Java class eksreconciler.runtime.Launcher describes the protocol."""

import base64
import json
import queue
import secrets
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast


@dataclass(frozen=True)
class Reply:
    status: str
    """success, error, timeout or crash. After the last two the JVM is gone."""
    payload: bytes


class Jvm:
    def __init__(self, command: list[str], env: dict[str, str], records: Path, log: Callable[[str], None]) -> None:
        self._marker = secrets.token_hex(16)
        self._replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        self._log = log
        self._process = subprocess.Popen(
            [*command, self._marker], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.pid = self._process.pid
        self._identity = {"pid": self.pid, "function": env["AWS_LAMBDA_FUNCTION_NAME"], "handler": env["_HANDLER"]}
        self._record = records / f"{self.pid}.json"
        self._recording = threading.Lock()
        self._publish(None)
        threading.Thread(target=self._read, daemon=True).start()

    def alive(self) -> bool:
        return self._process.poll() is None

    def invoke(self, request_id: str, arn: str, payload: bytes, seconds: float) -> Reply:
        deadline = round((time.time() + seconds) * 1000)
        self._publish(request_id)
        # A JVM that has died says so through its reply.
        with suppress(BrokenPipeError, ValueError):
            requests = cast(IO[bytes], self._process.stdin)
            requests.write(f"{request_id} {arn} {deadline} {base64.b64encode(payload).decode()}\n".encode())
            requests.flush()
        reply = self.await_reply(request_id, seconds)
        self._publish(None)
        return reply

    def await_reply(self, request_id: str, seconds: float) -> Reply:
        try:
            reply = self._replies.get(timeout=seconds)
        except queue.Empty:
            self.stop()
            return _failure("timeout", "Sandbox.Timedout", request_id, f"Task timed out after {seconds:.2f} seconds")
        if reply.status == "crash":
            code = self._process.wait()
            cause = f"signal {-code}" if code < 0 else f"exit status {code}"
            return _failure("crash", "Runtime.ExitError", request_id, f"Runtime exited with error: {cause}")
        return reply

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _read(self) -> None:
        with suppress(BrokenPipeError), self._process:
            for line in cast(IO[bytes], self._process.stdout):
                output, marker, reply = line.decode(errors="replace").rstrip("\n").partition(self._marker)
                if output:
                    self._log(output)
                if marker and line.endswith(b"\n"):
                    status, _, payload = reply.partition(" ")
                    self._replies.put(Reply(status, base64.b64decode(payload)))
        self._publish(None)
        self._replies.put(Reply("crash", b""))

    def _publish(self, request_id: str | None) -> None:
        """Keeps a file for as long as the JVM lives, saying which request it is serving."""
        with self._recording:
            if self.alive():
                draft = self._record.parent.with_name(f".{self.pid}.draft")
                draft.write_text(json.dumps(self._identity | {"requestId": request_id}))
                draft.replace(self._record)
            else:
                self._record.unlink(missing_ok=True)


def _failure(status: str, kind: str, request_id: str, message: str) -> Reply:
    error = {"errorType": kind, "errorMessage": f"RequestId: {request_id} Error: {message}"}
    return Reply(status, json.dumps(error).encode())
