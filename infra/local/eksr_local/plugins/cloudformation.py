"""CloudFormation, able to update a stack that has list parameters."""

from localstack.services.cloudformation.engine.v2.change_set_model_preproc import (
    ChangeSetModelPreproc,
    PreprocEntityDelta,
)
from localstack.services.cloudformation.v2.provider import CloudformationProviderV2
from localstack.services.plugins import Service, aws_provider

_visit_parameter = ChangeSetModelPreproc.visit_node_parameter


def _split_old_value(engine: ChangeSetModelPreproc, parameter: object) -> PreprocEntityDelta:
    """LocalStack splits a list's new value but not its old one, on which Fn::Join then fails."""
    delta = _visit_parameter(engine, parameter)
    if isinstance(delta.after, list) and isinstance(delta.before, str):
        delta.before = [item.strip() for item in delta.before.split(",")]
    return delta


def _create() -> Service:
    ChangeSetModelPreproc.visit_node_parameter = _split_old_value
    return Service.for_provider(CloudformationProviderV2())


cloudformation = aws_provider(api="cloudformation", name="list-updates")(_create)
