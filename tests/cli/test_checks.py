"""The kernels of tests/checks and tests/cases, each against its expected findings."""

import json
import os
import re
import shlex
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import DEVICE, DRIVER, ROOT, WITH_NARROW_ATOMICS, argument_flags, report

CHECKS = ROOT / "tests/checks"
CASES = ROOT / "tests/cases"
USE_PROOFS = ("barriers", "bounds", "division", "overflow", "races", "uninit")
# What a kernel's `needs` may name, besides one driver.
DRIVERS_WITH = {
    "atomics": ["pocl3", "pocl7", "intel", "gpu"],
    "sub-groups": ["pocl7", "intel"],
    "lane stores": ["pocl3", "pocl7", "intel"],
    "whole stores": ["rusticl", "gpu"],
}


# The kernels that a driver cannot run, with or without checks, and what the report then says.
CANNOT = {
    "pocl7": {r"generic_pointers": "refuses the options `-cl-std=CL2.0`"},
    "rusticl": {
        r"hang/|timeout_wrapping_loop\.cl|many_barriers": "the driver cut a loop",
        r"assert/values|nan/first": "requires cl_khr_fp64",
        r"assembly|awkward_syntax|bounds/images|later_fence": "compiler crashed",
        # Its compiler drops the store that reads a 2-D array flat, which Clyde cannot see.
        r"addresses_are_not_accesses": "",
    }
}


# Those that a driver's compiler gets wrong unless the barrier check has straightened them.
CRASHES_UNCHECKED = {"pocl7": ["alike_by_data.cl"], "rusticl": ["alike_by_data.cl"]}
# Else PoCL 7 gets two_fences.cl wrong without checks, on CPUs for which it does not vectorise it.
SOUND_DRIVER = {"POCL_PREGION_VALUE_REMAT": "0"}


def excuse_for(path):
    excuses = CANNOT.get(DRIVER, {}).items()
    return next((text for pattern, text in excuses if re.search(pattern, str(path))), None)


def comments(path, key):
    """(file, line, text) of each `// key:` comment in a kernel and the header of the same name."""
    for file in (path, path.with_suffix(".h")):
        lines = file.read_text().splitlines() if file.exists() else []
        for number, line in enumerate(lines, 1):
            if match := re.search(f"// {key}: (.*)", line):
                for text in match[1].split(";;"):
                    yield str(file), number, text.strip()


def flags_of(path):
    return [word for _, _, text in comments(path, "run") for word in shlex.split(text)]


def suits_driver(path):
    if DEVICE != "cpu" and any(comments(path, "device")):
        return False
    return all(DRIVER in DRIVERS_WITH.get(text, [text]) for _, _, text in comments(path, "needs"))


def kernels_in(folder):
    """CLYDE_KERNELS narrows them to the paths that match it."""
    wanted = os.environ.get("CLYDE_KERNELS", "")
    paths = sorted(folder.rglob("*.cl"))
    return [path for path in paths if suits_driver(path) and re.search(wanted, str(path))]


def self_twinned_cases():
    return kernels_in(CASES / "spec") + kernels_in(CASES / "values")


def in_parallel(work, items):
    with ThreadPoolExecutor(2) as pool:
        return list(zip(items, pool.map(work, items)))


def run_annotated(path, extra, env):
    flags = flags_of(path)
    for _, _, text in comments(path, "result"):
        flags += ["--print", text.split(" = ")[0]]
    return report("run", path, *flags, *extra, env=env)


def words_of_case(case, is_fixed):
    launch = {**case, **case["fixed"]} if is_fixed else case
    flags = ["-k", launch["kernel"], "-g", launch["global"], "--check", launch["check"]]
    flags += ["-l", launch["local"]] if launch["local"] else []
    flags += ["--timeout", "1"] if case["kind"] == "timeout" else []
    name = case["name"] + (".fixed.cl" if is_fixed else ".cl")
    return [CASES / name, *flags, *argument_flags(launch["args"])]


def run_case(case, is_fixed):
    return report("run", *words_of_case(case, is_fixed))


def clean_launches():
    for path in kernels_in(CHECKS):
        if not any(comments(path, "finds")) and excuse_for(path) is None:
            yield [path, *flags_of(path)]
    for path in self_twinned_cases():
        yield [path, *flags_of(path), "-DFIXED"]
    twins = {path.name for path in kernels_in(CASES)}
    for case in json.loads((CASES / "cases.json").read_text()):
        if case["name"] + ".fixed.cl" in twins:
            yield words_of_case(case, is_fixed=True)


def outputs_by_checks(words):
    """The buffers after a run without checks, and after one with each set of checks."""
    steps = report("run", *words, "--ndebug", env=SOUND_DRIVER)["steps"]
    names = [
        argument["name"]
        for argument in steps[-1]["arguments"]
        if re.match(r"(?!local).*\[|@", argument["spec"])
    ]
    words = [*words, *(f"--print={name}" for name in names)]
    default = "--check=assert,bounds,division,barriers"
    # With the barrier check, PoCL meets no barrier under a condition, which it compiles slowly.
    races = "--check=races,barriers" if words[0].parent.name == "barriers" else "--check=races"
    modes = [default, "--check=all"] + ([races] if DRIVER in ("pocl3", "gpu") else [])
    plain = report("run", *words, "--ndebug", env=SOUND_DRIVER)
    return {"--ndebug": plain, **{mode: report("run", *words, mode) for mode in modes}}


class Checks(unittest.TestCase):
    maxDiff = None

    def assert_listed(self, expected, entries, describe):
        for file, line, text in expected:
            here = [describe(e) for e in entries if (e["file"], e["line"]) == (file, line)]
            self.assertTrue(any(text in found for found in here), f"{line}: {text} not in {here}")

    def assert_as_annotated(self, path, document):
        findings = document["findings"]
        if (excuse := excuse_for(path)) is not None:
            return self.assertIn(excuse, " ".join(f["message"] for f in findings))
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
        runs = [(path, [], None) for path in kernels_in(CHECKS)]
        for path in kernels_in(CHECKS) if DRIVER in ("pocl3", "gpu") else []:
            if path.parent.name in USE_PROOFS:
                runs.append((path, ["--no-proofs"], None))
            if path.parent.name == "races":
                runs.append((path, [], WITH_NARROW_ATOMICS))
        self.assertTrue(runs)
        for (path, extra, env), document in in_parallel(lambda run: run_annotated(*run), runs):
            with self.subTest(path.name, flags=extra, env=env):
                self.assert_as_annotated(path, document)

    def test_checks_change_no_result(self):
        for words, documents in in_parallel(outputs_by_checks, list(clean_launches())):
            plain = documents.pop("--ndebug")
            if words[0].name in CRASHES_UNCHECKED.get(DRIVER, []):
                plain = documents.pop("--check=all")
            for mode, document in documents.items():
                with self.subTest(words[0].name, mode=mode):
                    self.assertTrue(plain["buffers"] and document["checks"], document["findings"])
                    self.assertEqual(document["buffers"], plain["buffers"])

    def test_cases_that_hold_their_own_twin(self):
        def run_both(path):
            return [report("run", path, *flags_of(path), *more) for more in ([], ["-DFIXED"])]

        for path, (faulty, fixed) in in_parallel(run_both, self_twinned_cases()):
            with self.subTest(path.name):
                self.assertEqual((fixed["findings"], fixed["unchecked"]), ([], []))
                kinds = next(comments(path, "finds"))[2].split(", ")
                findings = faulty["findings"]
                self.assertEqual(faulty["status"], "ok" if kinds == ["nothing"] else "findings")
                self.assertLessEqual({f["kind"] for f in findings}, set(kinds), findings)
                places = findings + [note for f in findings for note in f["related"]]
                lines = path.read_text().splitlines()
                marked = {n for n, line in enumerate(lines, 1) if line.endswith("// FAULT")}
                self.assertLessEqual(marked, {place["line"] for place in places})

    def test_faulty_kernels_and_their_twins(self):
        cases = json.loads((CASES / "cases.json").read_text())
        on_device = {"barrier_in_branch": "barriers", "uninit_local_sum": "uninit"}
        cases += [{**c, "check": on_device[c["name"]]} for c in cases if c["name"] in on_device]
        for case in cases:
            if case["check"] == "deep" and DEVICE != "cpu":
                continue
            with self.subTest(case["name"], check=case["check"]):
                self.assertEqual(run_case(case, is_fixed=True)["findings"], [])
                if case["kind"] == "timeout" and DEVICE != "cpu":
                    continue
                findings = run_case(case, is_fixed=False)["findings"]
                self.assertEqual({f["kind"] for f in findings}, {case["kind"]})
                if excuse := excuse_for(case["name"] + ".cl"):
                    self.assertIn(excuse, findings[0]["message"])
                    continue
                self.assertEqual({f["buffer"] for f in findings}, {case["buffer"]})
                places = findings + (findings[0]["related"] if case["check"] == "races" else [])
                lines = sorted({place["line"] for place in places if place["line"]})
                wanted = case["lines"][:1] if case["kind"] == "uninitialized" else case["lines"]
                self.assertEqual(lines, wanted)
