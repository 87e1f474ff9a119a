"""Deploys the real template with the real SAM CLI."""

import hashlib
import json
import re
import time
import urllib.request
from collections.abc import Mapping
from pathlib import Path

from eksr_local import CHECKOUT, REGION, STACK, TEMPLATE, UsageError, environment
from eksr_local.processes import run, say
from eksr_local.state import RunFolder, State

BUCKET = "eks-reconciler-artifacts"
PARAMETERS = {"AllowedClusters": "*", "PassableRoleArns": "*", "RetrySeconds": "2", "SweepMinutes": "1"}


def check_names(parameters: Mapping[str, str]) -> None:
    """SAM ignores a parameter that the template lacks, which would hide a typing error."""
    section = re.search(r"^Parameters:\n(.*?)^\w", TEMPLATE.read_text(), re.MULTILINE | re.DOTALL)
    known = re.findall(r"^  (\w+):", section[1] if section else "", re.MULTILINE)
    if unknown := sorted(parameters.keys() - known):
        raise UsageError(f"template.yaml has no parameter {unknown[0]!r}. It has {', '.join(known)}.")


def deploy(folder: RunFolder, state: State, installed: Path, overrides: Mapping[str, str]) -> None:
    """Does nothing if the stack already has this template, definition, jar and parameters."""
    parameters = PARAMETERS | state.parameters | dict(overrides)
    digest = _digest(parameters)
    if digest == state.deployed:
        return
    say("Deploying template.yaml with SAM")
    # Until SAM succeeds, the stack matches neither the old inputs nor the new.
    state.deployed = ""
    folder.write(state)
    _create_bucket(state)
    config = folder.scratch / "samconfig.toml"
    config.write_text("version = 0.1\n")
    command = [
        *(str(installed / "sam"), "deploy", "--template-file", str(TEMPLATE), "--config-file", str(config)),
        *("--stack-name", STACK, "--region", REGION, "--s3-bucket", BUCKET),
        *("--capabilities", "CAPABILITY_NAMED_IAM", "CAPABILITY_AUTO_EXPAND"),
        *("--no-confirm-changeset", "--no-fail-on-empty-changeset", "--no-progressbar"),
        *("--parameter-overrides", *(f"{name}={json.dumps(value)}" for name, value in parameters.items())),
    ]
    settings = {"SAM_CLI_POLL_DELAY": "0.5", "__SAM_CLI_APP_DIR": str(folder.scratch)}
    # SAM asks the internet for its newest version unless it believes that it just has.
    (folder.scratch / "metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))
    run("sam deploy", command, folder.path / "deploy.log", environment.for_children(folder, state) | settings)
    state.deployed, state.parameters = digest, parameters
    folder.write(state)


def _digest(parameters: Mapping[str, str]) -> str:
    digest = hashlib.sha256(json.dumps(parameters, sort_keys=True).encode())
    for file in [TEMPLATE, CHECKOUT / "functions/target/eks-reconciler.jar", *sorted(CHECKOUT.glob("statemachine/*"))]:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _create_bucket(state: State) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(urllib.request.Request(f"{state.aws_url}/{BUCKET}", method="PUT"), timeout=120).close()
