"""Runs Clyde on other projects' kernels. Their files stay in a cache outside the repository."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import piglit

HERE = Path(__file__).resolve().parent
CLYDE = Path(os.environ.get("CLYDE_BUILD", HERE.parent.parent / "build")) / "clyde"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "clyde-corpus"
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
NAN_ROW = "Of those, with a warning of a NaN that the test expects"
WARNING_ROW = "Of those, with a warning of an overflow or of an unset value"
CHECKS_IN_ALL = 8
Tally = Counter[str]


def fetch(package: str, *patterns: str) -> Path:
    """Unpacks only what matches."""
    folder = CACHE / package
    if not folder.exists():
        partial = CACHE / f"{package}.partial"
        partial.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "-q", package], cwd=partial, check=True)
        (deb,) = partial.glob("*.deb")
        with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", deb], stdout=subprocess.PIPE) as tar:
            command = ["tar", "-x", "--wildcards", *patterns]
            subprocess.run(command, stdin=tar.stdout, cwd=partial, check=True)
        deb.unlink()
        partial.rename(folder)
    return folder


def report_of(*words: str | Path, device: str = "cpu", **environment: str) -> Any:
    command = [CLYDE, *words, "--json", "-d", device]
    done = subprocess.run(command, capture_output=True, env={**os.environ, **environment})
    return json.loads(done.stdout)


def errors_of(report: Any) -> list[Any]:
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


def tell(subject: str | Path, verdict: str, report: Any) -> None:
    notes = [*errors_of(report), *report["unchecked"]]
    first = (
        f"line {notes[0]['line']}: {notes[0].get('message') or notes[0]['reason']}" if notes else ""
    )
    print(f"{subject}: {verdict}; {first}", file=sys.stderr, flush=True)


def oclgrind_agrees(launch: str, report: Any) -> bool:
    """It gets the unchanged source, and must complain of each kind of fault that Clyde found."""
    words = {
        "out-of-bounds": "Invalid|unaligned",
        "data-race": "data race",
        "uninitialized": "Uninit",
        "barrier-divergence": "divergence",
    }
    kinds = {finding["kind"] for finding in errors_of(report)} - {"mismatch"}
    log = Path(launch).with_suffix(".log")
    log.write_text("")
    settings = {"OCL_ICD_VENDORS": OCLGRIND, "OCLGRIND_LOG": str(log), "OCLGRIND_DATA_RACES": "1"}
    if "uninitialized" in kinds:
        settings["OCLGRIND_UNINITIALIZED"] = "1"
    settings["OCLGRIND_BUILD_OPTIONS"] = "-cl-opt-disable"
    settings["OCLGRIND_LOCAL_MEM_SIZE"] = str(1 << 24)
    # Left to itself, it would make groups of one.
    local = report["steps"][0].get("chosen_local") or report["steps"][0]["local"]
    flags = ["-l", ",".join(map(str, local))] if local else []
    report_of("run", launch, "--ndebug", *flags, "--timeout", "300", device="oclgrind", **settings)
    text = log.read_text(errors="replace")
    return bool(kinds) and all(kind in words and re.search(words[kind], text) for kind in kinds)


def run_launches(folder: Path) -> Tally:
    """Those that pass unchecked run again with all checks."""
    plain = report_of("test", folder, "--ndebug").get("tests", [])
    passing = [test["file"] for test in plain if test["status"] == "ok"]
    for test in plain:
        if test["status"] != "ok":
            tell(test["file"], "fails unchecked", test)
    tally = Counter({"Launches": len(plain), "Pass with `--ndebug`": len(passing)})
    for test in report_of("test", *passing, "--check", "all")["tests"] if passing else []:
        verdict = "Pass, fully checked"
        if errors_of(test):
            verdict = (
                "Faults that Oclgrind confirms"
                if oclgrind_agrees(test["file"], test)
                else "Other findings"
            )
        elif test["unchecked"] or len(test["checks"]) < CHECKS_IN_ALL:
            verdict = "Pass, partly checked"
        tally[verdict] += 1
        tally[NAN_ROW] += any(f["kind"] == "nan" for f in test["findings"]) and not errors_of(test)
        warnings = [f for f in test["findings"] if f["kind"] in ("overflow", "uninitialized")]
        if warnings and not errors_of(test):
            tally[WARNING_ROW] += 1
            tell(test["file"], "warned", {"findings": [], "unchecked": warnings})
        if verdict != "Pass, fully checked":
            tell(test["file"], verdict, test)
    return tally


def build_program(*words: str | Path) -> Tally:
    if report_of("build", *words, "--ndebug")["status"] != "ok":
        return Counter({"Programs": 1})
    report = report_of("build", *words, "--check", "all")
    is_checked = report["status"] == "ok" and len(report["checks"]) == CHECKS_IN_ALL
    if report["unchecked"] or not is_checked:
        tell(words[0], "partly checked", report)
    tally = Counter({"Programs": 1, "The driver builds": 1})
    tally["Build with all checks"] = int(is_checked)
    tally.update({"Accesses": report["accesses"], "Unchecked": len(report["unchecked"])})
    return tally


def run_piglit_file(path: Path) -> Tally:
    settings, *tests = piglit.sections_of(path)
    if not tests:
        return Counter()
    source = path.parent / settings.keys.get("program_source_file", path.name)
    folder = CACHE / "launches" / f"{path.parent.name}-{path.stem}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    options = "--options=" + settings.keys.get("build_options", "-w")
    built = report_of("build", source, "--ndebug", options)
    if built["status"] != "ok":
        tell(path, "the driver does not build it", built)
        return Counter({"Launches": len(tests)})
    for number, test in enumerate(tests):
        file = folder / f"{number:03}.toml"
        try:
            file.write_text(piglit.launch_text(test, source, built["kernels"], file))
        except (StopIteration, LookupError, ValueError) as error:
            print(f"{file}: not converted: {error!r}", file=sys.stderr)
    tally = run_launches(folder)
    tally["Launches"] = len(tests)
    return tally


def summed(work: Callable[[Path], Tally], paths: list[Path], pattern: str) -> Tally:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return sum(
            pool.map(work, [p for p in sorted(paths) if re.search(pattern, str(p))]), Counter()
        )


def run_piglit(pattern: str) -> Tally:
    folder = fetch("piglit", "*/tests/cl/program/execute/*", "*/generated_tests/cl/*")
    return summed(
        run_piglit_file, [*folder.rglob("*.cl"), *folder.rglob("*.program_test")], pattern
    )


def run_darktable(pattern: str) -> Tally:
    files = list(fetch("darktable", "*/kernels/*").rglob("*.cl"))
    return summed(lambda path: build_program(path, "--options=-w -DUNKNOWN=1"), files, pattern)


def run_library(name: str, pattern: str) -> Tally:
    folder = CACHE / "captures" / name
    shutil.rmtree(folder, ignore_errors=True)
    program = [sys.executable, "-B", str(HERE / "libraries.py"), name]
    subprocess.run([CLYDE, "capture", "-o", folder, "--", *program], check=True)
    by_source = {
        re.findall("^source = .*", f.read_text(), re.M)[0]: f for f in folder.glob("*.toml")
    }
    return summed(build_program, list(by_source.values()), pattern) + run_launches(folder)


SETS: dict[str, Callable[[str], Tally]] = {
    "piglit": run_piglit,
    "darktable": run_darktable,
    "pyopencl": lambda pattern: run_library("pyopencl", pattern),
    "clblast": lambda pattern: run_library("clblast", pattern),
}
ROWS = [
    "Programs", "The driver builds", "Build with all checks", "Accesses", "Unchecked", "Launches",
    "Pass with `--ndebug`", "Pass, fully checked", NAN_ROW, WARNING_ROW,
    "Pass, partly checked",
    "Faults that Oclgrind confirms", "Other findings",
]  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser("scripts/corpus", description=__doc__)
    parser.add_argument("--set", action="append", choices=list(SETS), help="all by default")
    parser.add_argument("--match", default="", metavar="REGEX", help="only files with such a path")
    options = parser.parse_args()
    tallies = {name: SETS[name](options.match) for name in options.set or SETS}
    print("| | " + " | ".join(tallies) + " |\n|---|" + "---|" * len(tallies))
    for row in ROWS:
        leader = "Programs" if ROWS.index(row) < ROWS.index("Launches") else "Launches"
        cells = (f"{tally[row]:,}" if tally[leader] else "" for tally in tallies.values())
        print(f"| {row} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
