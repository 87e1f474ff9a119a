import subprocess
import tempfile
import unittest
from pathlib import Path

from eksr_local import HOME, environment, tools
from eksr_local.state import RunFolder, State

COMMANDS = [
    "sqs create-queue --queue-name mine",
    "emr list-clusters",
    "health describe-events",
    "stepfunctions start-sync-execution --state-machine-arn mine",
    "stepfunctions list-state-machines",
    "cloudformation describe-stacks",
    "cloudwatch describe-alarms",
    "dynamodb list-tables",
    "ec2 describe-subnets",
    "events list-rules",
    "iam list-roles",
    "lambda list-functions",
    "logs describe-log-groups",
    "s3 ls s3://mine",
    "sns list-topics",
    "ssm describe-parameters",
    "sts get-caller-identity",
    "eks list-clusters",
]


class AwsCliTest(unittest.TestCase):
    def setUp(self):
        self.programs = tools.install("localstack")
        self.state = State("http://127.0.0.1:1", "http://127.0.0.1:2", simulated=True)
        folder = RunFolder(Path(self.enterContext(tempfile.TemporaryDirectory())))
        self.shell = environment.for_children(folder, self.state)

    def output(self, *command):
        return subprocess.run(command, env=self.shell, capture_output=True, text=True, check=True).stdout

    def test_after_env_every_command_resolves_to_the_local_stack(self):
        urls = self.output(self.programs / "python", HOME / "tests/resolve_endpoints.py", *COMMANDS).splitlines()
        for command, url in zip(COMMANDS, urls, strict=True):
            with self.subTest(command):
                expected = self.state.eks_url if command.startswith("eks ") else self.state.aws_url
                self.assertEqual("/".join(url.split("/")[:3]), expected)

    def test_the_installed_program_is_the_one_that_does_so(self):
        self.assertIn("eksr_local/aws.py", (self.programs / "aws").read_text())
        self.assertIn("aws-cli/", self.output(self.programs / "aws", "--version"))
