"""DynamoDB from moto, since LocalStack's own provider downloads DynamoDB Local."""

import copy
import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

from localstack.aws.api.dynamodb import DynamodbApi
from localstack.services.moto import MotoFallbackDispatcher
from localstack.services.plugins import Service, aws_provider
from moto.dynamodb.models import DynamoDBBackend, Table

# moto checks a condition and then writes, with no lock of its own.
_one_at_a_time = threading.RLock()
_transact = DynamoDBBackend.transact_write_items


def _atomically(handler: Callable[..., object], *arguments: object) -> object:
    with _one_at_a_time:
        return handler(*arguments)


def _transact_cheaply(backend: DynamoDBBackend, actions: list[dict[str, object]]) -> None:
    """moto copies every item to be able to roll back, but only an Update changes an item in place."""
    if any("Update" in action for action in actions):
        _transact(backend, actions)
        return
    with patch.object(Table, "__deepcopy__", _sharing_items, create=True):
        _transact(backend, actions)


def _sharing_items(table: Table, _memo: object) -> Table:
    twin = copy.copy(table)
    twin.items = defaultdict(
        dict, {key: dict(held) if table.has_range_key else held for key, held in table.items.items()}
    )
    return twin


def _dispatch_table(provider: object) -> dict[str, Callable[..., object]]:
    return {name: partial(_atomically, handler) for name, handler in MotoFallbackDispatcher(provider).items()}


def _create() -> Service:
    DynamoDBBackend.transact_write_items = _transact_cheaply
    return Service.for_provider(DynamodbApi(), dispatch_table_factory=_dispatch_table)


dynamodb = aws_provider(api="dynamodb", name="moto")(_create)
