"""Runs the built command line. CLYDE_BUILD names its folder, and CLYDE_DEVICE a device to test."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLYDE_BUILD", ROOT / "build")).resolve()
DEVICE = os.environ.get("CLYDE_DEVICE", "cpu")
# As scripts/drivers names it; pocl3 is Debian's.
DRIVER = os.environ.get("CLYDE_TEST_DRIVER", "pocl3" if DEVICE == "cpu" else "gpu")
# What makes PoCL take the race check's path for a GPU. It would miscompile the GPU's split body.
AS_A_GPU = {"CLYDE_DRIVER_TRAITS": "runsGroupsSerially=0"}
WITH_NARROW_ATOMICS = {"CLYDE_DRIVER_TRAITS": "runsGroupsSerially=0,lacksWideAtomics=1"}
needs_debians_pocl = unittest.skipIf(
    "CLYDE_TEST_DRIVER" in os.environ, "it counts on a habit of Debian's PoCL"
)
needs_doubles = unittest.skipIf(DRIVER == "rusticl", "it has no double")
needs_times = unittest.skipIf(DRIVER == "rusticl", "it tells no times")
needs_long_loops = unittest.skipIf(DRIVER == "rusticl", "it cuts loops short")
STATUSES = ["ok", "findings", "error"]


def clyde(*words, cwd=None, env=None):
    return subprocess.run(
        [BUILD / "clyde", *map(str, words)],
        capture_output=True,
        text=True,
        errors="replace",
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=300,
        check=False,
    )


def report(command, *words, **options):
    """The JSON report, which must be all of stdout and must agree with the exit status."""
    device = [] if command == "devices" else ["-d", DEVICE]
    done = clyde(command, "--json", *device, *words, **options)
    document = json.loads(done.stdout)
    assert document["status"] == STATUSES[done.returncode], (done.returncode, document)
    return document


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "it never came about"
        time.sleep(0.02)


def argument_flags(arguments):
    return [word for name, spec in arguments.items() for word in ("-a", f"{name}={spec}")]


def failing_items(document):
    """The numbers of the work-items in each answer to --who-failed."""
    return [
        [item for first, last in entry["runs"] for item in range(first, last + 1)]
        for entry in document["failing_items"]
    ]


class FolderTest(unittest.TestCase):
    """Runs in a folder of its own."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def report(self, *words, **options):
        return report(*words, cwd=self.folder, **options)

    def run_source(self, source, *words, **arguments):
        self.write("k.cl", source)
        return self.report("run", "k.cl", *words, *argument_flags(arguments))

    def rewritten(self, source, *words, env=None, **arguments):
        """The report, and the user's part of the text that the driver was given."""
        self.write("k.cl", source)
        flags = [*words, *argument_flags(arguments), "--save-source", "built.cl"]
        document = self.report("run", "k.cl", *flags, env=env)
        text = (self.folder / "built.cl").read_text()
        return document, text[text.rindex("kernel void"):]

    def assert_clean(self, document):
        self.assertEqual((document["findings"], document["unchecked"]), ([], []))
        return document

    def assert_refused(self, document, *parts, kind="input"):
        self.assertEqual(document["status"], "error", document)
        finding = next(f for f in document["findings"] if f["severity"] == "error")
        self.assertEqual(finding["kind"], kind, finding)
        for part in parts:
            self.assertIn(part, finding["message"])
        return finding
