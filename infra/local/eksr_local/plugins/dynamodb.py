"""DynamoDB from moto, since LocalStack's own provider downloads DynamoDB Local."""

import threading
from collections.abc import Callable
from functools import partial

from localstack.aws.api.dynamodb import DynamodbApi
from localstack.services.moto import MotoFallbackDispatcher
from localstack.services.plugins import Service, aws_provider

# moto checks a condition and then writes, with no lock of its own.
_one_at_a_time = threading.RLock()


def _atomically(handler: Callable[..., object], *arguments: object) -> object:
    with _one_at_a_time:
        return handler(*arguments)


def _dispatch_table(provider: object) -> dict[str, Callable[..., object]]:
    return {name: partial(_atomically, handler) for name, handler in MotoFallbackDispatcher(provider).items()}


def _create() -> Service:
    return Service.for_provider(DynamodbApi(), dispatch_table_factory=_dispatch_table)


dynamodb = aws_provider(api="dynamodb", name="moto")(_create)
