"""Runs Java functions as child processes, in place of LocalStack's containers."""

import base64
import json
import os
import tempfile
import threading
import time
from pathlib import Path

from localstack.services.lambda_.invocation.execution_environment import ExecutionEnvironment
from localstack.services.lambda_.invocation.lambda_models import FunctionVersion, InvocationResult
from localstack.services.lambda_.invocation.plugins import RuntimeExecutorPlugin
from localstack.services.lambda_.invocation.runtime_executor import RuntimeExecutor

from eksr_local.plugins import concurrency
from eksr_local.plugins.jvm import Jvm, Reply

FUNCTIONS = Path(os.environ["EKSR_FUNCTIONS_DIR"])
HEAP_SHARE = 0.85
INIT_SECONDS = 10
"""Lambda allows initialisation this long, and then the function's time-out."""

_downloading = threading.Lock()


class JvmExecutor(RuntimeExecutor):  # type: ignore[misc]
    """One execution environment: it serves a request at a time, and replaces its JVM when that has died."""

    def start(self, env_vars: dict[str, object]) -> None:
        config = self.function_version.config
        env = {name: str(value) for name, value in env_vars.items()}
        # The function's own options come last, so they win.
        heap = round(config.memory_size * 1024 * HEAP_SHARE)
        options = f"-Xmx{heap}k -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Dfile.encoding=UTF-8"
        self._env = env | {
            "JAVA_TOOL_OPTIONS": f"{options} {env.get('JAVA_TOOL_OPTIONS', '')}",
            "AWS_LAMBDA_LOG_FORMAT": config.logging_config.get("LogFormat", "Text"),
            "AWS_ENDPOINT_URL_EKS": os.environ["EKSR_EKS_URL"],
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "LANG": "C.UTF-8",
        }
        self._name: str = self.function_version.id.function_name
        self._jvm: Jvm | None = None
        self._output: list[str] = []
        self._serving = threading.Lock()

    def invoke(self, payload: dict[str, str]) -> InvocationResult:
        request_id = payload["invoke-id"]
        report: dict[str, object] = {"function": self._name, "requestId": request_id}
        with self._serving:
            reply = self._serve(request_id, payload["invoked-function-arn"], payload["payload"] or "{}", report)
            report["status"] = reply.status
            _append(FUNCTIONS / "invocations.jsonl", json.dumps(report))
            self._log(json.dumps({"type": "platform.report", "record": report}))
            output, self._output = self._output, []
        return InvocationResult(request_id, reply.payload, reply.status != "success", "\n".join(output))

    def _serve(self, request_id: str, arn: str, event: str, report: dict[str, object]) -> Reply:
        timeout = self.function_version.config.timeout
        if self._jvm is None or not self._jvm.alive():
            started = time.monotonic()
            class_path = os.pathsep.join([os.environ["EKSR_RUNTIME_JAR"], str(_archive(self.function_version))])
            command = [os.environ["EKSR_JAVA"], "-cp", class_path, "eksreconciler.runtime.Launcher"]
            self._jvm = Jvm(command, self._env, FUNCTIONS / "jvms", self._log)
            initialised = self._jvm.await_reply(request_id, INIT_SECONDS + timeout)
            report["initDurationMs"] = round((time.monotonic() - started) * 1000)
            if initialised.status != "success":
                self._jvm.stop()
                return initialised
        started = time.monotonic()
        reply = self._jvm.invoke(request_id, arn, event.encode(), timeout)
        report.update(pid=self._jvm.pid, durationMs=round((time.monotonic() - started) * 1000))
        return reply

    def _log(self, line: str) -> None:
        self._output.append(line)
        _append(FUNCTIONS / f"{self._name}.log", line)

    def stop(self) -> None:
        # As in Lambda, a deployment lets the request in flight finish.
        with self._serving:
            if self._jvm:
                self._jvm.stop()

    def get_logs(self) -> str:
        return "\n".join(self._output)

    def get_address(self) -> str:
        return "127.0.0.1"

    def get_endpoint_from_executor(self) -> str:
        return "127.0.0.1"

    def get_runtime_endpoint(self) -> str:
        return ""

    @classmethod
    def prepare_version(cls, function_version: FunctionVersion) -> None:
        archive = _archive(function_version)
        with _downloading:
            if not archive.exists():
                with archive.with_suffix(".part").open("wb") as file:
                    function_version.config.code._download_archive_to_file(file)
                archive.with_suffix(".part").replace(archive)

    @classmethod
    def cleanup_version(cls, function_version: FunctionVersion) -> None:
        """Functions share an archive, so it stays until the stack goes down."""


class JvmExecutorPlugin(RuntimeExecutorPlugin):  # type: ignore[misc]
    name = "jvm"

    def load(self) -> type[JvmExecutor]:
        ExecutionEnvironment.get_log_group_name = _log_group
        concurrency.limit()
        return JvmExecutor


def _log_group(environment: ExecutionEnvironment) -> str:
    """LocalStack stores a function's LoggingConfig but does not follow it."""
    version = environment.function_version
    return str(version.config.logging_config.get("LogGroup", f"/aws/lambda/{version.id.function_name}"))


def _archive(version: FunctionVersion) -> Path:
    return Path(tempfile.gettempdir(), f"{base64.b64decode(version.config.code.code_sha256).hex()}.jar")


def _append(file: Path, line: str) -> None:
    with file.open("ab", buffering=0) as output:
        output.write(f"{line}\n".encode())
