"""What many frames cost, beside the loop of a bare host program."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from whole_programs import BUILD, HERE, times_of

# Each side of the stencil, with as many frames as take a second or two.
JOBS = {
    "gpu": {64: 400_000, 1024: 100_000, 8192: 2000},
    "cpu": {16: 100_000, 128: 20_000, 512: 2000},
}


def launch_of(device: str, side: int, frames: int) -> list[str | Path]:
    """The launches of bare_solver.cpp's `smooth`."""
    arguments = ["in=zeros[n * n]", "out=zeros[n * n]", "order=zeros[1]", f"n={side}"]
    arguments.append("gain=0.25 - 1e-7 * frame")
    flags = ["-d", device, "-k", "smooth", "-g", "n,n", "-l", "8,8", "--swap", "in,out"]
    flags += ["--frames", str(frames), *(word for each in arguments for word in ("-a", each))]
    return [BUILD / "clyde", "run", HERE / "solver.cl", *flags]


def seconds_of_frames(device: str, side: int, frames: int, mode: str) -> float:
    """Of those after the first. A run of one frame tells how long all else takes."""
    times = []
    for count in 1, frames:
        start = time.perf_counter()
        subprocess.run([*launch_of(device, side, count), mode], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return times[1] - times[0]


def cost_rows(
    device: str, peak_bytes: Callable[[Sequence[str | Path]], int]
) -> Iterator[list[str | float]]:
    yield ["Grid", "Bare frame, µs", "`--ndebug`", "Worst of 5", "Default checks", "Worst of 5"]
    for side, frames in JOBS[device].items():
        bare, plain, checked = [], [], []
        for _ in range(6):
            words = [device, "smooth", str(side), str(frames)]
            bare.append(times_of([BUILD / "bench-bare-solver", *words])[1])
            plain.append(seconds_of_frames(device, side, frames, "--ndebug") / bare[-1])
            checked.append(seconds_of_frames(device, side, frames, "--debug") / bare[-1])
        # The first round fills the driver's cache.
        ratios: list[float] = []
        for each in plain[1:], checked[1:]:
            ratios += statistics.median(each), max(each)
        yield [f"{side} x {side}", 1e6 * statistics.median(bare) / frames, *ratios]
    few, many = (peak_bytes(launch_of(device, 64, frames)) for frames in (20_000, 200_000))
    yield ["Memory of 200,000 frames over that of 20,000", many / few]
