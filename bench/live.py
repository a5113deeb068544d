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


def in_window(launch: str, *words: str) -> list[float]:
    screen = ["xvfb-run", "-a", "-s", "-screen 0 3000x1080x24"]
    with tempfile.TemporaryDirectory() as home:
        file = Path(home) / "launch.toml"
        file.write_text(launch)
        output = subprocess.check_output(
            [*screen, BUILD / "bench-window-times", file, *words],
            env={**os.environ, "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home},
        )
    return [float(word) for word in output.split()]


def slider_rows() -> Iterator[list[str | float]]:
    yield ["Filter", "Bare, ms", "Release", "Worst of 3", "Default checks", "Worst of 3"]
    source = HERE / "filters.cl"
    for kernel in "brighten", "sharpen":
        launch = FILTER.format(source=source, kernel=kernel)
        ratios: list[float] = []
        for mode in "ndebug", "debug":
            rounds = [in_window(launch, "slider", mode) for _ in range(3)]
            each = [own / bare for own, bare in rounds]
            ratios += statistics.median(each), max(each)
        yield [kernel, statistics.median(bare for _, bare in rounds), *ratios]


def play_rows() -> Iterator[list[str | float]]:
    yield ["Grid", "Frames", "Pictures a second", "Longest wait, ms", "Memory, end over a tenth"]
    source = HERE.parent / "kernels" / "heat.cl"
    for width, height, speed, frames in (128, 96, 100, 100_000), (1920, 1080, 1, 1000):
        launch = PLAY.format(source=source, width=width, height=height, speed=speed)
        longest, rate, early, late = in_window(launch, "play", str(frames))
        yield [f"{width} x {height}", f"{frames:,}", rate, longest, late / early]
