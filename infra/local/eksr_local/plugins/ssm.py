"""SSM with AWS's public parameters for the newest EKS AMIs. PutParameter refuses names under /aws/."""

import time
from collections.abc import Iterator

from localstack.services.moto import MotoFallbackDispatcher
from localstack.services.plugins import Service, aws_provider
from localstack.services.ssm.provider import SsmProvider
from moto.ssm.models import Parameter, ssm_backends

from eksr_local import ACCOUNT, REGION

AMAZON_LINUX = {f"1.{minor}": f"1.{minor}.5-20251007" for minor in range(29, 35)}
BOTTLEROCKET = "1.49.0-713f44ce"


def _releases() -> Iterator[tuple[str, str]]:
    for version, release in AMAZON_LINUX.items():
        for architecture in ("x86_64", "arm64"):
            for variant, suffix in (("standard", ""), ("nvidia", "-nvidia")):
                image = f"{version}/amazon-linux-2023/{architecture}/{variant}"
                yield f"/aws/service/eks/optimized-ami/{image}/recommended/release_version", release
                image = f"aws-k8s-{version}{suffix}/{architecture}"
                yield f"/aws/service/bottlerocket/{image}/latest/image_version", BOTTLEROCKET


def _create() -> Service:
    stored = ssm_backends[ACCOUNT][REGION]._parameters
    for name, value in _releases():
        stored[name] = [
            Parameter(
                account_id="",
                name=name,
                value=value,
                parameter_type="String",
                description=None,
                allowed_pattern=None,
                keyid=None,
                last_modified_date=time.time(),
                version=1,
                data_type="text",
            )
        ]
    return Service.for_provider(SsmProvider(), dispatch_table_factory=MotoFallbackDispatcher)


ssm = aws_provider(api="ssm", name="ami-releases")(_create)
