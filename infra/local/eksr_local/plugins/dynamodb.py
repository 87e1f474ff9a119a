"""DynamoDB from moto, since LocalStack's own provider downloads DynamoDB Local. Calls that overlap race as in AWS."""

import copy
import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from localstack.aws.api.dynamodb import DynamodbApi, TransactionCanceledException
from localstack.services.moto import MotoFallbackDispatcher
from localstack.services.plugins import Service, aws_provider
from moto.dynamodb.models import DynamoDBBackend, Table

# moto checks a condition and then writes, with no lock of its own.
_one_at_a_time = threading.RLock()
_transact = DynamoDBBackend.transact_write_items

Json = dict[str, Any]
# The items of the transactions under way, as table, partition key and sort key.
_in_transaction: set[tuple[str, str, str]] = set()
_transactions = threading.Condition()


def _atomically(handler: Callable[..., object], *arguments: object) -> object:
    with _one_at_a_time:
        return handler(*arguments)


def _conflicting(handler: Callable[..., object], context: object, request: Json) -> object:
    """Cancels a transaction that needs an item which another is using."""
    actions = [action for wrapper in request["TransactItems"] for action in wrapper.values()]
    items = [_identity(action["TableName"], action.get("Key") or action["Item"]) for action in actions]
    with _transactions:
        if not _in_transaction.isdisjoint(items):
            reasons = [{"Code": "TransactionConflict" if item in _in_transaction else "None"} for item in items]
            raise TransactionCanceledException("Transaction cancelled", CancellationReasons=reasons)
        _in_transaction.update(items)
    try:
        return handler(context, request)
    finally:
        with _transactions:
            _in_transaction.difference_update(items)
            _transactions.notify_all()


def _read_committed(handler: Callable[..., Json], context: object, request: Json) -> Json:
    """A Query that meets a transaction reads half of its items before that and half after."""
    before = handler(context, request)
    table, items = request["TableName"], before.get("Items", [])
    with _transactions:
        met = _in_transaction & {_identity(table, item) for item in items}
        if not met or "LastEvaluatedKey" in before:
            return before
        _transactions.wait_for(lambda: met.isdisjoint(_in_transaction), timeout=1)
    after = handler(context, request)
    middle = _identity(table, items[len(items) // 2])
    torn = [item for item in items if _identity(table, item) < middle]
    torn += [item for item in after["Items"] if _identity(table, item) >= middle]
    return after | {"Items": torn, "Count": len(torn)}


def _identity(table: str, item: Json) -> tuple[str, str, str]:
    return table, item.get("pk", {}).get("S", ""), item.get("sk", {}).get("S", "")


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
    atomic: dict[str, Callable[..., Any]] = {
        name: partial(_atomically, handler) for name, handler in MotoFallbackDispatcher(provider).items()
    }
    return atomic | {
        "TransactWriteItems": partial(_conflicting, atomic["TransactWriteItems"]),
        "Query": partial(_read_committed, atomic["Query"]),
    }


def _create() -> Service:
    DynamoDBBackend.transact_write_items = _transact_cheaply
    return Service.for_provider(DynamodbApi(), dispatch_table_factory=_dispatch_table)


dynamodb = aws_provider(api="dynamodb", name="moto")(_create)
