"""Makes invocations queue for a few warm JVMs, where LocalStack would start one for each."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from localstack.services.lambda_.invocation.assignment import AssignmentService

JVMS_PER_FUNCTION = max(3, os.cpu_count() or 1)
"""A cold JVM costs seconds of CPU, and a warm invocation a few hundredths."""

_get_environment = AssignmentService.get_environment
_seats: defaultdict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(JVMS_PER_FUNCTION))
# LocalStack searches and extends its list of environments with no lock of its own.
_assigning = threading.Lock()


@contextmanager
def _queued(service: AssignmentService, version: str, *arguments: object) -> Iterator[object]:
    with _assigning:
        seats = _seats[version]
    with seats, ExitStack() as invocation:
        with _assigning:
            environment = invocation.enter_context(_get_environment(service, version, *arguments))
        yield environment


def limit() -> None:
    AssignmentService.get_environment = _queued
