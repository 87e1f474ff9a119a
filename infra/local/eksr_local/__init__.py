"""The deployed stack on LocalStack, with no Docker and no account."""

from pathlib import Path

HOME = Path(__file__).resolve().parent.parent
CHECKOUT = HOME.parent.parent
TEMPLATE = CHECKOUT / "template.yaml"

STACK = "eks-reconciler"
REGION = "us-east-1"
ACCOUNT = "000000000000"


class LocalError(Exception):
    """A failure whose message tells the user what to do."""


class UsageError(LocalError):
    """The request is wrong, and nothing was changed."""
