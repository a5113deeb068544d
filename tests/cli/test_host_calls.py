"""The checks of a program's own calls. CI runs these on every driver."""

import re
import subprocess

from checked_programs import CheckedProgramTest
from support import DEVICE, DRIVER, ROOT

CASES = ROOT / "tests/cli/programs/host"
# The driver takes these calls. NVIDIA's refuses a later one on the last two, which is then blamed.
CANNOT = {
    "rusticl": {"region_with_no_depth"},
    "gpu": {"fill_in_elements", "image_too_wide", "buffer_too_large", "image_format_missing"},
}


def cases_in(path):
    """Each with its comment, and the lines that have each mark."""
    cases = {}
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if start := re.match(r"CASE\((\w+)\) /\* (.*) \*/", line):
            case = cases[start[1]] = {"comment": start[2], "FAULT": [], "NOTE": []}
        elif mark := re.search(r"/\* (FAULT|NOTE) \*/", line):
            case[mark[1]].append(number)
    return cases


class Cases(CheckedProgramTest):
    def lines_in(self, stack, path):
        return [frame["line"] for frame in stack if frame["file"] == str(path)]

    def check_case(self, path, name, case):
        twin = self.check(["./host", name, "fixed"])
        # The driver lacks what the case is about.
        if twin["program_status"] == 77:
            return
        self.assertEqual(self.assert_clean(twin)["program_status"], 0)
        if case["comment"] == "fine":
            return
        severity, kind, pattern = re.match(r"(\w+) (\w+): (.*)", case["comment"]).groups()
        found = [f for f in self.check(["./host", name])["findings"] if f["host"]]
        found = [f for f in found if f["kind"] in ("api", "unordered", "leak")]
        self.assertEqual([(f["severity"], f["kind"]) for f in found], [(severity, kind)], self.said)
        self.assertRegex(f"{found[0]['message']} {found[0]['advice']}", pattern)
        self.assertEqual(self.lines_in(found[0]["host"], path)[:1], case["FAULT"])
        noted = [self.lines_in(note["host"], path)[:1] for note in found[0]["related"]]
        for line in case["NOTE"]:
            self.assertIn([line], noted)

    def check_file(self, name):
        path = CASES / name
        flags = ["-g", f"-DDEVICE_TYPE=CL_DEVICE_TYPE_{DEVICE.upper()}", "-lOpenCL", "-pthread"]
        subprocess.run(["cc", path, "-o", self.folder / "host", *flags], check=True)
        for name, case in cases_in(path).items():
            if name not in CANNOT.get(DRIVER, ()):
                with self.subTest(name):
                    self.check_case(path, name, case)

    def test_arguments(self):
        self.check_file("arguments.c")

    def test_failures(self):
        self.check_file("failures.c")

    def test_objects(self):
        self.check_file("objects.c")

    def test_order(self):
        self.check_file("order.c")
