import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from eksr_local import LocalError
from eksr_local.processes import Daemon, job, run


class ProcessesTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.daemon = Daemon("The server", self.folder / "pid", self.folder / "log")
        self.addCleanup(self.daemon.stop)

    def test_stop_ends_the_children_of_a_server_that_has_died(self):
        self.daemon.start(["sh", "-c", "sleep 600 & echo Ready."], os.environ)
        self.daemon.await_ready()
        self.assertTrue(self.daemon.stop())
        self.assertFalse(self.daemon.alive())

    def test_stop_spares_a_stranger_that_got_the_recorded_pid(self):
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as stranger:
            self.daemon.pid_file.write_text(str(stranger.pid))
            self.assertFalse(self.daemon.stop())
        self.assertEqual(stranger.returncode, 0)

    def test_a_server_that_dies_while_starting_is_reported_with_its_log(self):
        self.daemon.start(["sh", "-c", "echo port taken; exit 1"], os.environ)
        with self.assertRaisesRegex(LocalError, "(?s)stopped while starting.*port taken"):
            self.daemon.await_ready()

    def test_a_job_ends_when_its_block_is_interrupted(self):
        fifo = self.folder / "fifo"
        os.mkfifo(fifo)
        command = ["sh", "-c", 'echo $$ >"$0"; exec sleep 600', fifo]
        with self.assertRaises(KeyboardInterrupt), job("Sleeping", command, self.folder / "log"):
            pid = int(fifo.read_text())
            raise KeyboardInterrupt
        self.assertRaises(ProcessLookupError, os.kill, pid, 0)

    def test_a_failed_job_is_reported_with_its_log(self):
        command = [sys.executable, "-c", "raise SystemExit('no wheel')"]
        with self.assertRaisesRegex(LocalError, "(?s)Installing failed.*no wheel"):
            run("Installing", command, self.folder / "log")
