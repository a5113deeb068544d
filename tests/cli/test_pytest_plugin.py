"""`pytest --clyde`, on tests that use PyOpenCL."""

import os
import re
import subprocess
import sys

from support import BUILD, ROOT, FolderTest, needs_debians_pocl

TESTS = '''
import atexit, numpy as np, pyopencl as cl, pytest

context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
program = cl.Program(context, """
kernel void put(global int* out, global const int* at) { out[at[0]] = get_global_id(0); }
""").build()
kernel = program.put

def launch(at, items=1):
    flags = cl.mem_flags.COPY_HOST_PTR
    given = [cl.Buffer(context, flags, hostbuf=np.int32(v)) for v in ([0] * 4, [at])]
    kernel(queue, (items,), None, *given)

@pytest.fixture
def faulty_set_up():
    launch(4)

def test_good_before(): launch(3)
def test_bad_in_every_item(): launch(4, 30000)
def test_good_between(): launch(0)
def test_bad_at_the_same_place(): launch(7)
def test_bad_set_up(faulty_set_up): pass
def test_own_failure(): assert 1 == 2
def test_racing(): launch(0, 64)
def test_good_after(): launch(1)
def test_late(): atexit.register(lambda: (launch(9), queue.finish()))
'''


@needs_debians_pocl
class PytestPlugin(FolderTest):
    def pytest(self, *words):
        self.write("test_it.py", TESTS)
        variables = {"PYTHONPATH": str(ROOT / "python"), "CLYDE_PROGRAM": str(BUILD / "clyde")}
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-p", "clyde.pytest_plugin", "-v", *words],
            cwd=self.folder,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
        )
        verdicts = dict(re.findall(r"::test_(\w+) (PASSED|FAILED|ERROR)", done.stdout))
        return done, {name: verdict for name, verdict in verdicts.items() if verdict != "PASSED"}

    def test_each_test_that_makes_a_faulty_launch_fails(self):
        done, failed = self.pytest("--clyde")
        names = "bad_in_every_item", "bad_at_the_same_place", "own_failure"
        self.assertEqual(failed, {**dict.fromkeys(names, "FAILED"), "bad_set_up": "ERROR"})
        self.assertRegex(done.stdout, r":2:\d+: error: write of out\[7\](.*\n)+.*test_it.py:14")
        self.assertEqual(done.returncode, 1)

    def test_the_checks_can_be_chosen(self):
        _, failed = self.pytest("--clyde-check", "races", "-k", "racing or good")
        self.assertEqual(list(failed), ["racing"])

    def test_an_error_after_the_last_test_fails_the_run(self):
        done, failed = self.pytest("--clyde", "-k", "late")
        self.assertEqual((failed, done.returncode), ({}, 1))
        self.assertIn("write of out[9]", done.stdout + done.stderr)

    def test_the_status_is_pytests_where_nothing_is_found(self):
        for choice, status in ("good", 0), ("good or own", 1):
            self.assertEqual(self.pytest("--clyde", "-k", choice)[0].returncode, status)
