"""What the checks cost on other projects' kernels, in run time and in build time."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from whole_programs import BUILD, HERE

DEFAULT_CHECKS = "assert,bounds,division,barriers"
RUNS = ["ndebug", DEFAULT_CHECKS, "races", "all", "nan", "uninit", "overflow"]
BUILDS = RUNS[:4]
LIBRARIES = "clblast", "clfft", "boost", "viennacl"
PROGRAMS = "opencv", "pyfai", "pyopencl"
# Below this, a launch's own overhead hides the checks.
SHORTEST_MS = 0.012
NO_CACHES = {"POCL_KERNEL_CACHE": "0", "CUDA_CACHE_DISABLE": "1"}

Row = list[str | float]


def captured(project: str, device: str, folder: Path) -> list[Path]:
    """The first launch of each of its kernels. A capture that is in the folder already is used."""
    scale = "4" if device == "gpu" else "1"
    program: Sequence[str | Path] = (
        [BUILD / "bench-libraries", project, scale]
        if project in LIBRARIES
        else [sys.executable, HERE / "python_programs.py", project, scale]
    )
    choice = {
        "BOOST_COMPUTE_DEFAULT_DEVICE_TYPE": device.upper(),
        "OPENCV_OPENCL_DEVICE": ":ALL:0",
        # So that a capture from PoCL can be taken to a GPU.
        "POCL_MAX_WORK_GROUP_SIZE": "1024" if device == "gpu" else "4096",
    }
    if not (folder / project).exists():
        subprocess.run(
            [BUILD / "clyde", "capture", "--launches", "1", "-o", folder / project, "--", *program],
            env={**os.environ, **choice},
            check=True,
            stdout=sys.stderr,
        )
    return sorted((folder / project).glob("*.toml"))


def ratios_of(launch: Path, device: str) -> tuple[list[float], bool]:
    """The plain run and build in ms, each followed by its ratios; and whether it has a race."""
    builds = [f"build:{mode}" for mode in BUILDS]
    done = subprocess.run(
        [BUILD / "bench-kernel-times", launch, device, "0", "5", *RUNS, *builds],
        env={**os.environ, **NO_CACHES},
        capture_output=True,
        text=True,
    )
    print(done.stderr, end="", file=sys.stderr)
    done.check_returncode()
    times = [float(word) for word in done.stdout.split()]
    count = len(RUNS)
    figures = []
    for plain, *checked in times[:count], times[count:]:
        figures += [plain, *(each / plain for each in checked)]
    return figures, "data-race in line" in done.stderr


def summary(name: str, rows: list[list[float]]) -> Iterator[Row]:
    for word in "geometric mean", "worst":
        cells: Row = [
            max(e) if word == "worst" else statistics.geometric_mean(e) for e in zip(*rows)
        ]
        cells[0] = cells[len(RUNS)] = ""
        yield [f"**{name}, {len(rows)}: {word}**", *cells]


def library_rows(device: str) -> Iterator[Row]:
    checks = ["Default checks", *(f"`{mode}`" for mode in RUNS[2:])]
    yield ["Kernel", "Run, ms", *checks, "Build, ms", *checks[: len(BUILDS) - 1]]
    groups: dict[str, list[list[float]]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(os.environ.get("CLYDE_BENCH_CAPTURES", temporary))
        for project in LIBRARIES + PROGRAMS:
            for launch in captured(project, device, folder):
                figures, has_race = ratios_of(launch, device)
                if figures[0] < SHORTEST_MS:
                    continue
                name = f"{project} {launch.stem.split('-', 1)[1]}"
                yield [name + " (has a race)" * has_race, f"{figures[0]:.3f}", *figures[1:]]
                group = "Libraries" if project in LIBRARIES else "Programs"
                for each in ["With a race"] if has_race else [group, "With no race"]:
                    groups.setdefault(each, []).append(figures)
    for name, rows in sorted(groups.items()):
        yield from summary(name, rows)
