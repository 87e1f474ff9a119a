"""What one local stack keeps on disk."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

from eksr_local.processes import Daemon


@dataclass
class State:
    aws_url: str
    eks_url: str
    simulated: bool
    """Whether `eks_url` is our own simulator."""
    ready: bool = False
    """Set once the stack is deployed and seeded, so that the remains of a killed `up` are never used."""
    deployed: str = ""
    """A digest of the last deployment's inputs."""
    parameters: dict[str, str] = field(default_factory=dict)


class RunFolder:
    """The user may name any folder, so only entries that we make are ever deleted."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = path / "command.lock"
        self.scratch = path / "eksr-scratch"
        self.functions = path / "eksr-functions"
        self.localstack = Daemon("LocalStack", path / "localstack.pid", path / "localstack.log")
        self.simulator = Daemon("The EKS simulator", path / "simulator.pid", path / "simulator.log")
        self._state = path / "eksr-state.json"

    def read(self) -> State | None:
        try:
            return State(**json.loads(self._state.read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def write(self, state: State) -> None:
        draft = self._state.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(state), indent=2))
        draft.replace(self._state)

    def stop(self) -> bool:
        """Ends every process and keeps the logs. Returns whether anything was running."""
        stopped = [self.localstack.stop(), self.simulator.stop()]
        shutil.rmtree(self.scratch, ignore_errors=True)
        shutil.rmtree(self.functions / "jvms", ignore_errors=True)
        return any(stopped)

    def reset(self) -> None:
        self.stop()
        shutil.rmtree(self.functions, ignore_errors=True)
        for made in (self.scratch / "tmp", self.functions / "jvms"):
            made.mkdir(parents=True)
