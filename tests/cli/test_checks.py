"""The kernels of tests/checks and tests/cases, each against its expected findings."""

import json
import re
import shlex
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import AS_A_GPU, DEVICE, ROOT, argument_flags, report

CHECKS = ROOT / "tests/checks"
CASES = ROOT / "tests/cases"


def comments(path, key):
    """(file, line, text) of each `// key:` comment in a kernel and the header of the same name."""
    for file in (path, path.with_suffix(".h")):
        lines = file.read_text().splitlines() if file.exists() else []
        for number, line in enumerate(lines, 1):
            if match := re.search(f"// {key}: (.*)", line):
                for text in match[1].split(";;"):
                    yield str(file), number, text.strip()


def run_annotated(path, extra, env):
    flags = [word for _, _, text in comments(path, "run") for word in shlex.split(text)]
    for _, _, text in comments(path, "result"):
        flags += ["--print", text.split(" = ")[0]]
    return report("run", path, *flags, *extra, env=env)


def run_case(case, is_fixed):
    launch = {**case, **case["fixed"]} if is_fixed else case
    flags = ["-k", launch["kernel"], "-g", launch["global"], "--check", launch["check"]]
    flags += ["-l", launch["local"]] if launch["local"] else []
    flags += ["--timeout", "1"] if case["kind"] == "timeout" else []
    name = case["name"] + (".fixed.cl" if is_fixed else ".cl")
    return report("run", CASES / name, *flags, *argument_flags(launch["args"]))


class Checks(unittest.TestCase):
    maxDiff = None

    def assert_listed(self, expected, entries, describe):
        for file, line, text in expected:
            here = [describe(e) for e in entries if (e["file"], e["line"]) == (file, line)]
            self.assertTrue(any(text in found for found in here), f"{line}: {text} not in {here}")

    def assert_as_annotated(self, path, document):
        findings = document["findings"]
        expected = [(f, n, *text.split(": ", 1)) for f, n, text in comments(path, "finds")]
        self.assertCountEqual(
            [(f["file"], f["line"], f["kind"]) for f in findings],
            [entry[:3] for entry in expected],
            [(f["line"], f["message"]) for f in findings],
        )
        self.assert_listed(
            [(file, line, text) for file, line, _, text in expected],
            findings,
            lambda finding: f"{finding['message']} {finding['advice']}",
        )
        for file, line, text in comments(path, "values"):
            finding = next(f for f in findings if (f["file"], f["line"]) == (file, line - 1))
            self.assertEqual(finding["samples"][0]["values"], json.loads(text))
        notes = [note for finding in findings for note in finding["related"]]
        self.assert_listed(comments(path, "note"), notes, lambda note: note["message"])
        unchecked = list(comments(path, "unchecked"))
        self.assertEqual(len(document["unchecked"]), len(unchecked), document["unchecked"])
        self.assert_listed(unchecked, document["unchecked"], lambda note: note["reason"])
        for _, _, text in comments(path, "result"):
            name, values = text.split(" = ")
            self.assertEqual(document["buffers"][name], json.loads(values))

    def test_annotated_kernels(self):
        runs = [
            (path, extra, env)
            for path in sorted(CHECKS.rglob("*.cl"))
            if DEVICE == "cpu" or not any(comments(path, "device"))
            for extra, env in (([], None), (["--no-proofs"], None), ([], AS_A_GPU))
            if not extra or path.parent.name in ("bounds", "division", "races")
            if not env or path.parent.name == "races"
        ]
        self.assertGreater(len(runs), 30)
        with ThreadPoolExecutor(2) as pool:
            documents = list(pool.map(lambda run: run_annotated(*run), runs))
        for (path, extra, env), document in zip(runs, documents):
            with self.subTest(path.name, flags=extra, env=env):
                self.assert_as_annotated(path, document)

    def test_faulty_kernels_and_their_twins(self):
        for case in json.loads((CASES / "cases.json").read_text()):
            if case["check"] == "deep" and DEVICE != "cpu":
                continue
            with self.subTest(case["name"]):
                self.assertEqual(run_case(case, is_fixed=True)["findings"], [])
                if case["kind"] == "timeout" and DEVICE != "cpu":
                    continue
                findings = run_case(case, is_fixed=False)["findings"]
                self.assertEqual({f["kind"] for f in findings}, {case["kind"]})
                self.assertEqual({f["buffer"] for f in findings}, {case["buffer"]})
                places = findings + (findings[0]["related"] if case["check"] == "races" else [])
                lines = sorted({place["line"] for place in places if place["line"]})
                wanted = case["lines"][:1] if case["kind"] == "uninitialized" else case["lines"]
                self.assertEqual(lines, wanted)
