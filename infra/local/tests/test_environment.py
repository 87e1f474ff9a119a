import socket
import tempfile
import unittest
from pathlib import Path

from eksr_local import environment, servers, stack
from eksr_local.state import RunFolder, State


class EnvironmentTest(unittest.TestCase):
    def setUp(self):
        self.folder = RunFolder(Path(self.enterContext(tempfile.TemporaryDirectory())))
        self.state = State(*servers.free_urls(), simulated=True, ready=True)

    def test_a_profile_and_other_endpoints_are_unset_and_nothing_else(self):
        shell = dict.fromkeys(["AWS_PROFILE", "AWS_ENDPOINT_URL_SQS", "AWS_ENDPOINT_URL_EKS", "AWS_PAGER", "HOME"], "x")
        conflicts = environment.conflicts(shell, environment.for_clients(self.state))
        self.assertEqual(conflicts, ["AWS_ENDPOINT_URL_SQS", "AWS_PROFILE"])

    def test_an_exported_simulator_is_no_stand_in_for_any_stack(self):
        self.assertIsNone(stack.stand_in_from(environment.for_clients(self.state), self.folder))

    def test_the_users_server_stands_in_even_in_a_shell_that_ran_env(self):
        shell = environment.for_clients(self.state) | {"AWS_ENDPOINT_URL_EKS": "http://127.0.0.1:1"}
        self.assertEqual(stack.stand_in_from(shell, self.folder), "http://127.0.0.1:1")

    def test_the_last_simulators_address_stands_in_only_while_another_server_holds_it(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            self.state.eks_url = f"http://127.0.0.1:{server.getsockname()[1]}"
            self.folder.write(self.state)
            shell = {"AWS_ENDPOINT_URL_EKS": self.state.eks_url}
            self.assertEqual(stack.stand_in_from(shell, self.folder), self.state.eks_url)
        self.assertIsNone(stack.stand_in_from(shell, self.folder))

    def test_a_stack_whose_servers_are_gone_is_not_running(self):
        self.folder.write(self.state)
        self.assertIsNone(stack.running(self.folder))
