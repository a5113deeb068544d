"""What `clyde check` and `clyde profile` cost a whole program."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"

# The sides at which a launch takes about 1 ms.
SIDES = {
    "gpu": {"smooth": 10240, "multiply": 1152, "gather": 10240},
    "cpu": {"smooth": 512, "multiply": 128, "gather": 1536},
}


def jobs(device: str) -> Iterator[tuple[str, list[str]]]:
    for kernel, side in SIDES[device].items():
        yield f"`{kernel}`, 1 ms", [kernel, str(side), "2000"]
    side = SIDES[device]["multiply"]
    yield "`multiply`, 1 ms, changing", ["multiply", str(side), "2000", "changing"]
    for kernel in "smooth", "gather":
        yield f"`{kernel}`, tiny, changing", [kernel, "64", "100000", "changing"]
    yield "`gather`, tiny, changing, each waited for", [
        "gather",
        "64",
        "100000",
        "changing",
        "waiting",
    ]


def times_of(command: Sequence[str | Path]) -> tuple[float, float]:
    """Of the whole command, and of its launches after the first."""
    start = time.perf_counter()
    printed = subprocess.check_output(command, text=True)
    whole = time.perf_counter() - start
    return whole, float(next(line for line in printed.splitlines() if line[0].isdigit()))


def cost_rows(device: str) -> Iterator[list[str | float]]:
    yield ["Launches", "Alone, s", "Each launch, µs", "Whole run", "Launches only", "Twins"]
    for name, words in jobs(device):
        program: list[str | Path] = [BUILD / "bench-bare-solver", device, *words]
        check: list[str | Path] = [BUILD / "clyde", "check", "--strict"]
        done = subprocess.run([*check, "--json", "--", *program], capture_output=True, check=True)
        pairs = [(times_of(program), times_of([*check, "--", *program])) for _ in range(3)]
        alone, launches = (statistics.median(pair[0][i] for pair in pairs) for i in (0, 1))
        ratios = (statistics.median(b[i] / a[i] for a, b in pairs) for i in (0, 1))
        twins = json.loads(done.stdout)["twins"]
        yield [name, alone, 1e6 * launches / int(words[2]), *ratios, str(twins)]


def profile_rows(device: str) -> Iterator[list[str | float]]:
    yield ["Launches", "Each launch, µs", "Whole run", "Launches only"]
    side = str(SIDES[device]["multiply"])
    waiting = "`multiply`, 1 ms, each waited for", ["multiply", side, "2000", "waiting"]
    for name, words in [waiting, *jobs(device)]:
        program: list[str | Path] = [BUILD / "bench-bare-solver", device, *words]
        profile: list[str | Path] = [BUILD / "clyde", "profile", "--", *program]
        pairs = [(times_of(program), times_of(profile)) for _ in range(3)]
        launches = statistics.median(alone[1] for alone, _ in pairs)
        ratios = (statistics.median(b[i] / a[i] for a, b in pairs) for i in (0, 1))
        yield [name, 1e6 * launches / int(words[2]), *ratios]


def sanitizer_rows() -> Iterator[list[str | float]]:
    """With a twentieth of the launches, since it is slow."""
    if not shutil.which("nvcc") or not shutil.which("compute-sanitizer"):
        return
    yield ["Launches, in CUDA", "Each launch, µs", "compute-sanitizer, launches only"]
    with tempfile.TemporaryDirectory() as folder:
        solver = f"{folder}/solver"
        source = HERE / "bare_solver.cu"
        subprocess.run(["nvcc", "-O2", "-arch=native", "-o", solver, source], check=True)
        for name, (kernel, side, launches, *more) in jobs("gpu"):
            count = int(launches) // 20
            program = [solver, kernel, side, str(count), *more]
            alone = statistics.median(times_of(program)[1] for _ in range(3))
            yield [name, 1e6 * alone / count, times_of(["compute-sanitizer", *program])[1] / alone]
