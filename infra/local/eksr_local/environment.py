"""Environment variables, for the user's shell and for the processes that we start."""

import os
import re
from collections.abc import Mapping

from eksr_local import HOME, REGION
from eksr_local.state import RunFolder, State

OWN_SIMULATOR = "EKSR_LOCAL_SIMULATOR"
"""Exported beside AWS_ENDPOINT_URL_EKS, so that a later `up` can tell our own value from the user's."""

CONFLICTING = re.compile(
    r"AWS_((DEFAULT_)?PROFILE|(SESSION|SECURITY)_TOKEN|CREDENTIAL_EXPIRATION|ENDPOINT_URL_\w+"
    r"|IGNORE_CONFIGURED_ENDPOINT_URLS|USE_(FIPS|DUALSTACK)_ENDPOINT)|" + OWN_SIMULATOR,
    re.ASCII,
)


def for_clients(state: State) -> dict[str, str]:
    return {
        "AWS_ENDPOINT_URL": state.aws_url,
        "AWS_ENDPOINT_URL_EKS": state.eks_url,
        "AWS_REGION": REGION,
        "AWS_DEFAULT_REGION": REGION,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_EC2_METADATA_DISABLED": "true",
        "SAM_CLI_TELEMETRY": "0",
    } | ({OWN_SIMULATOR: state.eks_url} if state.simulated else {})


def conflicts(current: Mapping[str, str], wanted: Mapping[str, str]) -> list[str]:
    """The variables that would send a tool elsewhere, or there with real credentials."""
    return sorted(name for name in current if CONFLICTING.fullmatch(name) and name not in wanted)


def for_children(folder: RunFolder, state: State) -> dict[str, str]:
    """Starts from nothing, with a home of its own: none of the user's AWS, SAM or LocalStack settings apply."""
    return for_clients(state) | {
        "PATH": os.environ.get("PATH", os.defpath),
        "HOME": str(folder.scratch),
        "TMPDIR": str(folder.scratch / "tmp"),
        "NO_PROXY": "*",
        "DOCKER_HOST": f"unix://{folder.scratch}/no-docker",
        "PYTHONPATH": str(HOME),
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
    }
