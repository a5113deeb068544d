"""Runs other projects' programs alone, and then under `clyde check`, with their own caches full.

It fails if a result differs or a launch is left out. The findings go to stderr, to be read.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corpus import CLYDE, HERE, fetch

FILTERS = {
    "yuv420p": [
        "avgblur_opencl=3", "boxblur_opencl", "convolution_opencl", "dilation_opencl",
        "erosion_opencl", "nlmeans_opencl=r=3", "pad_opencl=200:140:8:6", "prewitt_opencl",
        "roberts_opencl", "sobel_opencl", "transpose_opencl", "unsharp_opencl",
        "split[a][b];[a][b]overlay_opencl=9:7",
    ],
    "rgba": ["colorkey_opencl", "split[a][b];[a][b]xfade_opencl=wipeleft:0.1"],
}  # fmt: skip


def ffmpeg_command() -> list[str]:
    graph = ";".join(
        f"testsrc=size=160x120:duration=0.2,format={pixels},hwupload,"
        f"{re.sub(r'(?<=[ab])]', f'{pixels}{number}]', each)},hwdownload,format={pixels}"
        for pixels, filters in FILTERS.items()
        for number, each in enumerate(filters)
    )
    device = ["-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl"]
    return ["ffmpeg", "-v", "error", *device, "-filter_complex", graph, "-f", "framemd5", "result"]


def programs() -> Iterator[tuple[str, list[str]]]:
    """Each leaves what it has computed in the file `result`."""
    printing = ["sh", "-c", '"$@" > result', "sh"]
    for name in "clblast", "clfft", "boost":
        yield name, [*printing, str(CLYDE.parent / "bench-libraries"), name, "1"]
    for name in "pyfai", "opencv":
        yield name, [*printing, sys.executable, str(HERE / "imaging.py"), name]
    yield "ffmpeg", ffmpeg_command()
    crack = ["-m0", "-a3", hashlib.md5(b"cly").hexdigest(), "?l?l?l", "-o", "result"]
    yield "hashcat", ["hashcat", "--force", "--quiet", "--potfile-disable", "-O", *crack]
    pytest = [sys.executable, "-m", "pytest", "-v", "--tb=no", "-p", "no:cacheprovider"]
    for file in sorted(fetch("python-pyopencl-doc", "*/examples/*").rglob("test_*.py")):
        # That one launches nothing.
        if file.stem != "test_enqueue_copy":
            yield f"pyopencl {file.stem}", [*printing, *pytest, str(file)]


def run(command: list[str]) -> tuple[subprocess.CompletedProcess[bytes], list[str], float]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        environment = {**os.environ, "OPENCV_OPENCL_DEVICE": ":ALL:0", "PYTHONHASHSEED": "0"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        # pyFAI prints the addresses of its objects.
        lines = re.sub(r" at 0x\w+", "", Path(folder, "result").read_text()).splitlines()
    # Of a test suite, only the verdicts.
    verdicts = re.findall(r"::(test_\w+).* (PASSED|FAILED|SKIPPED|XFAIL|ERROR)", "\n".join(lines))
    return done, [" ".join(each) for each in verdicts] or lines, time.perf_counter() - start


def tell(name: str, report: Any) -> None:
    for each in report["findings"] + report["unchecked"]:
        what = f"{each['severity']}: {each['message']}" if "kind" in each else each["reason"]
        place = f"{each['file']}:{each['line']}: " if each["file"] else ""
        print(f"{name}: {place}{what} [{each.get('kernel')}]", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--match", default="", help="a regular expression for the programs' names")
    parser.add_argument("--check", default="assert,bounds,division,barriers")
    options = parser.parse_args()
    print("| Program | Launches | Left out | Errors | Results | Alone, s | Checked, s |")
    has_failed = False
    for name, command in programs():
        if not re.search(options.match, name):
            continue
        _, expected, alone = run(command)
        done, results, checked = run(
            [str(CLYDE), "check", "--json", "--check", options.check, "--", *command]
        )
        report = json.loads(done.stdout)
        tell(name, report)
        for before, after in zip(expected, results):
            if before != after:
                print(f"{name}: `{before}` became `{after}`", file=sys.stderr)
        made, left_out = report["launches"]["made"], report["launches"]["left_out"]
        errors = sum(finding["severity"] == "error" for finding in report["findings"])
        verdict = "the same" if results == expected and results else "differ"
        cells = [name, made, left_out, errors, verdict, round(alone), round(checked)]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        has_failed = has_failed or left_out > 0 or verdict == "differ"
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
