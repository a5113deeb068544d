"""Writes small C programs, and runs them under `clyde check`."""

import json
import os
import subprocess
import textwrap

from support import BUILD, DEVICE, ROOT, STATUSES, FolderTest, clyde

ADD = """kernel void add(global int* a, int first)
{
    a[first + get_global_id(0)] += 1;
}
"""


class CheckedProgramTest(FolderTest):
    def program(self, kernels, main, before=""):
        """`SOURCE` is the text of k.cl. `before` stands above `main`."""
        self.write("k.cl", textwrap.dedent(kernels))
        self.host = (
            f'#include "steps.h"\n#define SOURCE {json.dumps(textwrap.dedent(kernels))}\n{before}\n'
            f"int main(int argc, char** argv) {{ start(CL_DEVICE_TYPE_{DEVICE.upper()});\n"
            f"{main}\n}}\n"
        )
        self.write("host.c", self.host)
        command = ["cc", "-g", "-I", ROOT / "tests/cli/programs", "host.c", "-o", "host"]
        subprocess.run([*command, "-lOpenCL", "-pthread"], cwd=self.folder, check=True)
        return ["./host"]

    def check(self, program, *flags, env=None):
        done = clyde("check", "--json", *flags, "--", *program, cwd=self.folder, env=env)
        document = json.loads(done.stdout)
        self.said = done.stderr
        self.assertEqual(document["status"], STATUSES[done.returncode], self.said)
        self.assertNotEqual(document["program_status"], 99, self.said)
        return document

    def start_check(self, program, *flags):
        """In a group of its own, as at a terminal."""
        run = subprocess.Popen(
            [BUILD / "clyde", "check", "--json", *flags, "--", *program],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=os.setpgrp,
        )
        self.addCleanup(run.communicate)
        self.addCleanup(run.terminate)
        return run

    def assert_all_checked(self, document, count):
        self.assertEqual(
            document["launches"],
            {"made": count, "checked": count, "left_out": 0},
            document["unchecked"],
        )
        return document

    def assert_finds(self, document, *expected):
        """Each is (kind, line, launch)."""
        found = [(f["kind"], f["line"], f["launch"]) for f in document["findings"] if f["launch"]]
        self.assertEqual(found, list(expected), self.said)
        return [f for f in document["findings"] if f["launch"]]

    def assert_launched_at(self, finding, mark):
        line = self.host[: self.host.index(mark)].count("\n") + 1
        self.assertIn(("host.c", line), [(f["file"], f["line"]) for f in finding["host"]])
