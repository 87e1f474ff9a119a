"""Brings the local stack up and down."""

import os
import socket
from collections.abc import Mapping
from urllib.parse import urlsplit

from eksr_local import CHECKOUT, UsageError, deploy, environment, servers, tools
from eksr_local.processes import job, locked, say
from eksr_local.state import RunFolder, State

BUILD = [str(CHECKOUT / "eksr"), "build", "functions", "runtime", "tests"]


def running(folder: RunFolder) -> State | None:
    state = folder.read()
    if state and state.ready and folder.localstack.alive() and (folder.simulator.alive() or not state.simulated):
        return state
    return None


def down(folder: RunFolder) -> bool:
    if not folder.path.exists():
        return False
    with locked(folder.lock):
        return folder.stop()


def up(folder: RunFolder, parameters: Mapping[str, str]) -> State:
    deploy.check_names(parameters)
    with locked(folder.lock):
        stand_in = stand_in_from(os.environ, folder)
        if state := running(folder):
            if stand_in not in (None, state.eks_url):
                raise UsageError(
                    f"The local stack is running with EKS at {state.eks_url}, but AWS_ENDPOINT_URL_EKS is {stand_in}."
                    " Run `./eksr local down` first, or unset the variable."
                )
            with job("The build", BUILD):
                sam = tools.install("sam")
            deploy.deploy(folder, state, sam, parameters)
            return state
        try:
            return _start(folder, stand_in, parameters)
        except BaseException:
            folder.stop()
            raise


def _start(folder: RunFolder, stand_in: str | None, parameters: Mapping[str, str]) -> State:
    java = servers.find_java()
    folder.reset()
    with job("The build", BUILD):
        localstack, sam = tools.install("localstack"), tools.install("sam")
    aws_url, simulator_url = servers.free_urls()
    state = State(aws_url, stand_in or simulator_url, simulated=stand_in is None)
    folder.write(state)
    say(f"Starting LocalStack, with EKS at {stand_in}" if stand_in else "Starting LocalStack and the EKS simulator")
    servers.copy_runtime(folder)
    servers.start_localstack(folder, state, localstack, java)
    if state.simulated:
        servers.start_simulator(folder, state, java)
        folder.simulator.await_ready()
    folder.localstack.await_ready()
    seed = [str(localstack / "python"), "-m", "eksr_local.seed", *(["--cluster"] if state.simulated else [])]
    with job("Seeding", seed, folder.path / "seed.log", environment.for_children(folder, state)):
        deploy.deploy(folder, state, sam, parameters)
    state.ready = True
    folder.write(state)
    return state


def stand_in_from(shell: Mapping[str, str], folder: RunFolder) -> str | None:
    """The user's own EKS server, if any. A shell that once ran `env` still names a simulator of ours."""
    url = shell.get("AWS_ENDPOINT_URL_EKS")
    if not url or url == shell.get(environment.OWN_SIMULATOR):
        return None
    if not url.startswith(("http://", "https://")):
        raise UsageError(f"AWS_ENDPOINT_URL_EKS is {url!r}. Make it a URL such as http://127.0.0.1:8080, or unset it.")
    last = folder.read()
    if last and last.simulated and url == last.eks_url and (folder.simulator.alive() or _is_free(url)):
        return None
    return url


def _is_free(url: str) -> bool:
    try:
        socket.create_server(("127.0.0.1", urlsplit(url).port or 0)).close()
    except OSError:
        return False
    return True
