"""Step Functions, faster, and with an execution that is stopped inside a Map state ending ABORTED, as in AWS."""

from functools import cache

from localstack.services.plugins import Service, aws_provider
from localstack.services.stepfunctions.asl.eval.environment import Environment
from localstack.services.stepfunctions.asl.eval.program_state import ProgramStopped
from localstack.services.stepfunctions.asl.utils import json_path
from localstack.services.stepfunctions.provider import StepFunctionsProvider

_set_error = Environment.set_error


def _unless_stopped(execution: Environment, error: object) -> None:
    """LocalStack's Map trips over its own aborted iterations, and that error would replace the stop."""
    with execution._state_mutex:
        if not isinstance(execution._program_state, ProgramStopped):
            _set_error(execution, error)


def _create() -> Service:
    Environment.set_error = _unless_stopped
    # LocalStack generates a parser for each path that it evaluates, which is half of all its work.
    json_path.parse = cache(json_path.parse)
    return Service.for_provider(StepFunctionsProvider())


stepfunctions = aws_provider(api="stepfunctions", name="mended")(_create)
