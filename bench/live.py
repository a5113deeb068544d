"""How quickly the window follows a slider, and how it fares while a simulation plays."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from whole_programs import BUILD, HERE

FILTER = """source = "{source}"
[[step]]
kernel = "{kernel}"
global = [1920, 1080]
args = {{ photo = "random(0, 255)[gy, gx]", result = "zeros[gy, gx]", gain = 1 }}
[controls]
gain = {{ range = [0, 2] }}
[view]
as = "picture"
"""
PLAY = """source = "{source}"
frames = 2
swap = ["now", "next"]
[[step]]
global = [{width}, {height}]
args = {{ now = "random(0, 1)[gy, gx]", next = "zeros[gy, gx]", rate = 0.2 }}
[view]
speed = {speed}
"""


def on_screen(program: str, *words: str | Path) -> list[float]:
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", BUILD / program, *words],
            env={**os.environ, "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home},
            stderr=subprocess.DEVNULL,
        )
    return [float(word) for word in output.split()]


def in_window(launch: str, *words: str) -> list[float]:
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        print(launch, file=file, flush=True)
        return on_screen("bench-window-times", file.name, *words)


def slider_rows() -> Iterator[list[str | float]]:
    yield ["Filter", "Bare, ms", "Release", "Worst of 3", "Default checks", "Worst of 3"]
    source = HERE / "filters.cl"
    for kernel in "brighten", "sharpen":
        launch = FILTER.format(source=source, kernel=kernel)
        rounds = []
        for _ in range(3):
            plain, *size = in_window(launch, "slider", "ndebug")
            checked = in_window(launch, "slider", "debug")[0]
            (bare,) = on_screen("bench-bare-slider", source, kernel, *(f"{n:.0f}" for n in size))
            rounds.append((bare, plain / bare, checked / bare))
        bares, *ratios = zip(*rounds)
        summaries = [total(each) for each in ratios for total in (statistics.median, max)]
        yield [kernel, statistics.median(bares), *summaries]


def play_rows() -> Iterator[list[str | float]]:
    yield ["Grid", "Frames", "Pictures a second", "Longest wait, ms", "Memory, end over a tenth"]
    source = HERE.parent / "kernels" / "heat.cl"
    for width, height, speed, frames in (128, 96, 100, 100_000), (1920, 1080, 1, 1000):
        launch = PLAY.format(source=source, width=width, height=height, speed=speed)
        longest, rate, early, late = in_window(launch, "play", str(frames))
        yield [f"{width} x {height}", f"{frames:,}", rate, longest, late / early]
