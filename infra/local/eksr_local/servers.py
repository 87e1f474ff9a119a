"""Starts LocalStack and the EKS simulator."""

import os
import re
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from eksr_local import CHECKOUT, HOME, LocalError, environment
from eksr_local.state import RunFolder, State

SERVICES = "cloudformation,cloudwatch,dynamodb,ec2,events,iam,lambda,logs,s3,sns,sqs,ssm,stepfunctions,sts"


def free_urls() -> tuple[str, str]:
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return f"http://127.0.0.1:{first.getsockname()[1]}", f"http://127.0.0.1:{second.getsockname()[1]}"


def find_java() -> Path:
    """The JVM itself: a version manager's shim would not work in the bare environment that servers get."""
    java = Path(os.environ["JAVA_HOME"], "bin/java") if os.environ.get("JAVA_HOME") else "java"
    settings = subprocess.run([java, "-XshowSettings:properties", "-version"], capture_output=True, text=True).stderr
    home = re.search(r"^\s*java\.home = (.+)$", settings, re.MULTILINE)
    if home is None:
        raise LocalError(f"`{java} -version` does not work. Install JDK 17 or later, or correct JAVA_HOME.")
    return Path(home[1], "bin/java")


def start_localstack(folder: RunFolder, state: State, installed: Path, java: Path) -> None:
    address = urlsplit(state.aws_url).netloc
    settings = {
        "GATEWAY_LISTEN": address,
        "LOCALSTACK_HOST": address,
        "FILESYSTEM_ROOT": str(folder.scratch / "localstack"),
        "OVERRIDE_IN_DOCKER": "0",
        "SERVICES": SERVICES,
        "SQS_ENDPOINT_STRATEGY": "path",
        "SQS_DISABLE_CLOUDWATCH_METRICS": "1",
        "PROVIDER_OVERRIDE_CLOUDFORMATION": "list-updates",
        "PROVIDER_OVERRIDE_DYNAMODB": "moto",
        "PROVIDER_OVERRIDE_SSM": "ami-releases",
        "PROVIDER_OVERRIDE_STEPFUNCTIONS": "mended",
        "LAMBDA_RUNTIME_EXECUTOR": "jvm",
        # Lambda long-polls a queue, while LocalStack would sleep for up to 10 s between polls.
        "LAMBDA_EVENT_SOURCE_MAPPING_POLL_INTERVAL_SEC": "0.05",
        "LAMBDA_EVENT_SOURCE_MAPPING_MAX_BACKOFF_ON_EMPTY_POLL_SEC": "0.4",
        # These four keep it from calling out.
        "DISABLE_EVENTS": "1",
        "SKIP_SSL_CERT_DOWNLOAD": "1",
        "DNS_ADDRESS": "0",
        "API_ENDPOINT": state.aws_url,
        # These are for our executor.
        "EKSR_JAVA": str(java),
        "EKSR_RUNTIME_JAR": str(folder.scratch / "lambda-runtime.jar"),
        "EKSR_FUNCTIONS_DIR": str(folder.functions),
        "EKSR_EKS_URL": state.eks_url,
    }
    inherited = environment.for_children(folder, state)
    del inherited["AWS_ENDPOINT_URL"], inherited["AWS_ENDPOINT_URL_EKS"]
    folder.localstack.start([installed / "python", "-m", "eksr_local.plugins.server"], inherited | settings)


def copy_runtime(folder: RunFolder) -> None:
    shutil.copy(HOME / "runtime/target/lambda-runtime.jar", folder.scratch)


def start_simulator(folder: RunFolder, state: State, java: Path) -> None:
    built = CHECKOUT / "tests/target"
    entries = [built / "classes", *map(Path, (built / "classpath.txt").read_text().strip().split(os.pathsep))]
    class_path = [_detach(entry, folder.scratch / f"simulator-{index}") for index, entry in enumerate(entries)]
    command = [
        str(java),
        *("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(map(str, class_path))),
        "eksreconciler.simulator.SimulatorMain",
        *("--port", str(urlsplit(state.eks_url).port), "--aws-endpoint", state.aws_url),
    ]
    folder.simulator.start(command, environment.for_children(folder, state))


def _detach(entry: Path, copy: Path) -> Path:
    """Copies what a later build would rewrite under the running JVM."""
    if not entry.resolve().is_relative_to(CHECKOUT):
        return entry
    if entry.is_dir():
        shutil.copytree(entry, copy)
    else:
        shutil.copy(entry, copy)
    return copy
