#!/usr/bin/python3
"""Measures what docs/performance.md states. Every figure is a ratio of two times from one run."""

import argparse
import filecmp
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import frames
import live
import other_kernels
import whole_programs
from other_kernels import DEFAULT_CHECKS

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
GIB = 1 << 30
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"

# The size S of each launch file, in a simulator, on a CPU and on a GPU.
USUAL = {"simulator": 256, "cpu": 2048, "gpu": 8192}
PROVABLE = {
    "saxpy": USUAL,
    "stencil": USUAL,
    "matmul": {"simulator": 64, "cpu": 256, "gpu": 4096},
    "reduce": USUAL,
    "nbody": {"simulator": 512, "cpu": 2048, "gpu": 131072},
}
INDIRECT = {"gather": USUAL, "histogram": USUAL, "spmv": USUAL}

Command = Sequence[str | Path]


def numbers_from(command: Command, **environment: str) -> list[float]:
    output = subprocess.check_output(command, text=True, env={**os.environ, **environment})
    return [float(line) for line in output.split()]


def kernel_times(name: str, device: str, size: int, modes: list[str]) -> list[float]:
    launch = HERE / f"{name}.toml"
    return numbers_from([BUILD / "bench-kernel-times", launch, device, str(size), "15", *modes])


def print_row(*cells: str | float) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:.2f}" for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)


def measure_checks(device: str) -> None:
    modes = ["ndebug", "assert", DEFAULT_CHECKS, "unproved:" + DEFAULT_CHECKS, "nan"]
    print_row("Kernel", "`--ndebug`, ms", "Assertions", "Default checks", "No proofs", "`nan`")
    for group in (PROVABLE, INDIRECT):
        rows = []
        for name, sizes in group.items():
            plain, *checked = kernel_times(name, device, sizes[device], modes)
            rows.append([each / plain for each in checked])
            print_row(name, plain, *rows[-1])
        print_row("**Geometric mean**", "", *map(statistics.geometric_mean, zip(*rows)))


def measure_races(device: str) -> None:
    print_row("Kernel", "`races`", "No proofs")
    for group in (PROVABLE, INDIRECT):
        rows = []
        for name, sizes in group.items():
            modes = ["ndebug", "races", "unproved:races"]
            plain, *checked = kernel_times(name, device, sizes[device], modes)
            rows.append([each / plain for each in checked])
            print_row(name, *rows[-1])
        print_row("**Geometric mean**", *map(statistics.geometric_mean, zip(*rows)))


def measure_libraries(device: str) -> None:
    for row in other_kernels.library_rows(device):
        print_row(*row)


def measure_failures(device: str) -> None:
    plain, failing = kernel_times("failing", device, 4096, ["ndebug", "assert"])
    print(f"16 million failing work-items add {failing - plain:.3f} ms to {plain:.3f} ms")


def measure_oclgrind(device: str) -> None:
    print_row(
        "Kernel", "Default checks", "Oclgrind", "`races`", "`--data-races`", "Its cost over ours"
    )
    for name, sizes in {**PROVABLE, **INDIRECT}.items():
        size = sizes["simulator"]
        plain, checked, races = kernel_times(
            name, device, size, ["ndebug", DEFAULT_CHECKS, "races"]
        )
        command = [str(BUILD / "bench-kernel-times"), str(HERE / f"{name}.toml"), "oclgrind"]
        command += [str(size), "1", "ndebug"]
        (simulated,) = numbers_from(command, OCL_ICD_VENDORS=OCLGRIND)
        (watched,) = numbers_from(command, OCL_ICD_VENDORS=OCLGRIND, OCLGRIND_DATA_RACES="1")
        slow = [f"{ratio:,.0f}" for ratio in (simulated / plain, watched / plain, watched / races)]
        print_row(name, checked / plain, slow[0], races / plain, *slow[1:])


def report_of(*words: str | Path) -> Any:
    with tempfile.TemporaryDirectory() as home:
        # Neither a driver's cache nor the user's history may play a part.
        own = {"XDG_DATA_HOME": home, "XDG_CACHE_HOME": home, "CUDA_CACHE_PATH": home}
        return json.loads(
            subprocess.check_output([BUILD / "clyde", *words, "--json"], env={**os.environ, **own})
        )


def measure_profile(device: str) -> None:
    print_row("Kernel", "A bare program, us", "Clyde's median over it")
    for name, sizes in PROVABLE.items():
        size = str(sizes[device])
        (bare,) = numbers_from([BUILD / "bench-bare-launch", HERE / "bench.cl", device, name, size])
        report = report_of(
            "profile", HERE / f"{name}.toml", "-d", device, "-a", f"S={size}", "--times-only"
        )
        print_row(name, 1000 * bare, f"{report['kernel_ms'] / bare:.3f}")


def measure_trace(device: str) -> None:
    ratios = []
    for name, sizes in PROVABLE.items():
        launch = [str(HERE / f"{name}.toml"), "-d", device, "-a", f"S={sizes[device]}"]
        plain = report_of("run", *launch, "--ndebug", "--repeat", "9")["kernel_ms"]
        item = "17,17" if name in ("stencil", "matmul") else "17"
        traced = [report_of("trace", *launch, "--item", item)["kernel_ms"] for _ in range(3)]
        ratios.append(statistics.median(traced) / plain)
        print_row(name, ratios[-1])
    print_row("**Geometric mean**", statistics.geometric_mean(ratios))


def measure_peaks(device: str) -> None:
    ratios = []
    for _ in range(3):
        report = report_of("profile", HERE / "saxpy.toml", "-d", device)
        platform, index = report["device"]["id"].split(":")
        row = []
        for flag, key in (("--global-bandwidth", "bytes"), ("--compute-sp", "flops")):
            command = ["clpeak", "-p", platform, "-d", index, "--use-event-timer", flag]
            rates = re.findall(r"float\d* *: ([\d.]+)", subprocess.check_output(command, text=True))
            ours = report["profile"]["peaks"][f"{key}_per_second"] / 1e9
            row.append(ours / max(map(float, rates)))
            print(f"{ours:.1f} G{key}/s, {row[-1]:.2f} of clpeak's", flush=True)
        ratios.append(row)
    print_row("Medians", *(statistics.median(column) for column in zip(*ratios)))


def measure_tuning(device: str) -> None:
    launch = HERE.parent / "kernels/tuned_multiply.toml"
    command = ["tune", str(launch), "-d", device, "-a", f"n={2048 if device == 'gpu' else 256}"]
    start = time.perf_counter()
    results = report_of(*command, "--exhaustive")["results"]
    whole = time.perf_counter() - start
    times = {str(each["defines"]): each["kernel_ms"] for each in results}
    best, first = results[0]["kernel_ms"], next(r["kernel_ms"] for r in results if r["is_start"])
    print(f"All {len(results)} in {whole:.0f} s: {results[0]['defines']}, {best:.3f} ms")
    print(f"That is {first / best:.2f} times as fast as the start", flush=True)
    for seed in "012":
        start = time.perf_counter()
        found = report_of(*command, "--seed", seed, "--budget", str(whole / 6))["results"]
        share, ratio = (time.perf_counter() - start) / whole, times[str(found[0]["defines"])] / best
        print(
            f"Seed {seed}: {len(found)} tried in {share:.2f} of the time; {ratio:.3f} of the best",
            flush=True,
        )


def seconds_of(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure_python(device: str) -> None:
    subprocess.run([sys.executable, HERE / "python_calls.py", device], check=True)


def measure_window(_device: str) -> None:
    script: Command = [sys.executable, HERE / "pyopencl_saxpy.py"]
    window: Command = ["xvfb-run", "-a", BUILD / "bench-window-times", HERE / "saxpy.toml", "9"]
    with tempfile.TemporaryDirectory() as home:
        unchanged, edited = numbers_from(window, XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
    whole = 1000 * statistics.median(seconds_of(script) for _ in range(7))
    (driver,) = numbers_from([*script, "--edit"])
    print(f"Unchanged: {unchanged:.1f} ms, {unchanged / whole:.3f} of a script's {whole:.0f} ms")
    print(f"After an edit: {edited:.0f} ms, {edited / driver:.2f} of the driver's {driver:.0f} ms")


def long_source(path: Path, lines: int) -> Path:
    """The benchmark's kernels over and over, under new names."""
    head, body = (HERE / "bench.cl").read_text().split("\n\n", 1)
    body = body.replace("assert(", "(void)(")
    copies = range(lines // body.count("\n") + 1)
    path.write_text(head + "\n" + "".join(body.replace(" void ", f" void k{n}") for n in copies))
    return path


def measure_editor(_device: str) -> None:
    if "CLYDE_HAS_XVFB" not in os.environ:
        with tempfile.TemporaryDirectory() as home:
            homes = [f"{name}={home}" for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME")]
            again = ["env", "CLYDE_HAS_XVFB=1", *homes, sys.executable, __file__, "editor"]
            subprocess.run(
                ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24 -noreset", *again], check=True
            )
        return
    folder = Path(os.environ["XDG_DATA_HOME"])
    programs = [BUILD / "bench-window-times", BUILD / "bench-bare-editor"]
    starts = [[seconds_of([p, HERE / "bench.cl", "start"]) for p in programs] for _ in range(15)]
    own, bare = (1000 * statistics.median(times) for times in zip(*starts))
    print(f"Start to the first key: {own:.0f} ms, {own / bare:.2f} of {bare:.0f} ms")
    source = long_source(folder / "long.cl", 20000)
    own, bare = (numbers_from([program, source, "keys"])[0] for program in programs)
    print(f"A key in 20,000 lines: {own:.2f} ms, {own / bare:.2f} of {bare:.2f} ms")
    steps = []
    for count in (1000, 1_000_000):
        loop = f"int s = 0;\nfor (int i = 0; i < {count // 2}; i++)\ns += i;\nout[0] = s;"
        (folder / "loop.cl").write_text(f"kernel void k(global int* out) {{\n{loop}\n}}")
        steps.append(numbers_from([programs[0], folder / "loop.cl", "steps"]))
    for way, few, many in zip(("forwards", "back"), *steps):
        print(f"A step {way} among a million: {many:.2f} ms, {many / few:.2f} of a thousand's")
    pages = []
    for count in (10_000, 100_000_000):
        step = f'[[step]]\nglobal = {count}\nargs = {{ in = "iota[gx]", out = "zeros[gx]" }}'
        shutil.copy(HERE / "copy.cl", folder)
        (folder / "table.toml").write_text(f'format = 1\nsource = "copy.cl"\n{step}')
        pages += numbers_from([programs[0], folder / "table.toml", "pages"])
    few, many = pages
    print(f"A page of 100 million elements: {many:.2f} ms, {many / few:.2f} of ten thousand's")
    source = long_source(folder / "medium.cl", 2000)
    (own,) = numbers_from([programs[0], source, "diagnostics"])
    clang: Command = ["clang-16", "-fsyntax-only", source]
    bare = 1000 * statistics.median(seconds_of(clang) for _ in range(9))
    print(f"Diagnostics for 2,000 lines: {own:.0f} ms, {own / bare:.2f} of {bare:.0f} ms")


def peak_bytes(command: Command) -> int:
    """The sum of the high-water marks of the program and its helpers, which is an upper bound."""
    peaks: dict[str, int] = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
                for pid in [str(process.pid), *children.split()]:
                    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
                        if line.startswith("VmHWM:"):
                            peaks[pid] = int(line.split()[1]) * 1024
            except OSError:
                continue
            time.sleep(0.005)
    if process.returncode != 0:
        sys.exit(f"{command} failed")
    return sum(peaks.values())


def measure_shadow(_device: str) -> None:
    """On a CPU device, whose memory is the helper's. Only `out` can be written."""

    def peak(size: int, checks: str) -> int:
        launch: Command = [BUILD / "clyde", "run", HERE / "saxpy.toml", "-d", "cpu", "--no-proofs"]
        command = [*launch, "-a", f"S={size}", "--check", checks]
        # The first run fills the driver's cache, so that no compiler's peak counts.
        return [peak_bytes(command) for _ in range(2)][-1]

    small, large = (peak(size, "races") - peak(size, "assert") for size in (4096, 8192))
    print(f"Shadow for each element: {(large - small) / (8192**2 - 4096**2):.2f} bytes")


def measure_files(device: str) -> None:
    import numpy as np

    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.npy"), Path(folder, "out.npy")
        np.save(source, np.random.default_rng(0).random(GIB // 4, dtype=np.float32))
        ours: Command = [BUILD / "clyde", "run", HERE / "copy.cl", "-d", device]
        ours = [*ours, "-a", f"in=@{source}", "--save", f"out={target}"]
        theirs: Command = [sys.executable, HERE / "pyopencl_copy.py", source, target]
        times: list[list[float]] = [[], []]
        for _ in range(5):
            for command, taken in zip((ours, theirs), times):
                target.unlink(missing_ok=True)
                taken.append(seconds_of(command))
                if not filecmp.cmp(source, target, shallow=False):
                    sys.exit("The copy differs from the original")
        own, script = (statistics.median(taken) for taken in times)
        print(f"1 GiB in and out: {own:.2f} s, {own / script:.2f} of a script's {script:.2f} s")
        print(f"Peak memory: {peak_bytes(ours) / (2 * GIB):.2f} of the launch's buffers")


def measure_capture(device: str) -> None:
    program: Command = [BUILD / "bench-bare-program", device]
    pairs = []
    for _ in range(21):
        with tempfile.TemporaryDirectory() as folder:
            capture: Command = [BUILD / "clyde", "capture", "-o", folder, "--", *program]
            pairs.append([numbers_from(command)[0] for command in (program, capture)])
    bare = statistics.median(pair[0] for pair in pairs)
    ratio = statistics.median(captured / plain for plain, captured in pairs)
    print(f"A launch that is not recorded: {ratio:.3f} of {bare:.2f} us")


def measure_programs(device: str) -> None:
    for row in whole_programs.cost_rows(device):
        print_row(*row)
    check: Command = [BUILD / "clyde", "check", "--", BUILD / "bench-bare-solver", device]
    # The first run only fills the cache.
    _, few, many = (
        peak_bytes([*check, "gather", "64", count, "changing"])
        for count in ("1000000", "100000", "1000000")
    )
    print(f"Memory with ten times the launches: {many / few:.3f} of {few / 2**20:.0f} MiB")


def measure_program_profiles(device: str) -> None:
    for row in whole_programs.profile_rows(device):
        print_row(*row)


def measure_frames(device: str) -> None:
    for row in frames.cost_rows(device, peak_bytes):
        print_row(*row)


def measure_timeline(device: str) -> None:
    paints = []
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/timeline"
        for count in "10000", "1000000":
            program: Command = [BUILD / "bench-bare-solver", device, "smooth", "16", count]
            seconds_of([BUILD / "clyde", "profile", "--for-window", file, "--", *program])
            screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"]
            paints.append(numbers_from([*screen, BUILD / "bench-window-times", file, "timeline"]))
    for which, few, many in zip(("median", "longest"), *paints):
        print(f"The {which} frame of a million commands: {many:.1f} ms, {many / few:.2f} of 10,000")


def measure_live(_device: str) -> None:
    for rows in live.slider_rows(), live.play_rows():
        for row in rows:
            print_row(*row)


def measure_sanitizer(_device: str) -> None:
    for row in whole_programs.sanitizer_rows():
        print_row(*row)


def measure_growth(device: str) -> None:
    import numpy as np

    def source(folder: Path, scale: int) -> Command:
        return ["build", long_source(folder / "long.cl", 2000 * scale), "--check", "all"]

    def loop(folder: Path, body: str, turns: int) -> Command:
        head = f"kernel void k(global float* a) {{\nfor (int i = 0; i < {turns}; i++)\n"
        (folder / "k.cl").write_text(head + body + "}")
        return [folder / "k.cl", "-g", "1"]

    def data(folder: Path, ending: str, count: int) -> Command:
        values = np.random.default_rng(0).random(count, dtype=np.float32)
        file = folder / f"in.{ending}"
        if ending == "npy":
            np.save(file, values)
        else:
            np.savetxt(file, values, "%.9g")
        flags = ["-a", f"in=@{file}", "--save", f"out={folder}/out.{ending}"]
        return ["run", HERE / "copy.cl", *flags]

    def printed(folder: Path, scale: int) -> Command:
        return ["run", *loop(folder, 'printf("%d\\n", i);', 100_000 * scale)]

    def trace(folder: Path, scale: int) -> Command:
        return ["trace", *loop(folder, "a[0] += i;", 50_000 * scale), "--item", "0"]

    cases: dict[str, Callable[[Path, int], Command]] = {
        "A source of 2,000 lines, built with all checks": source,
        "A CSV of a million rows, in and out": lambda f, n: data(f, "csv", 10**6 * n),
        "A `.npy` of 40 MB, in and out": lambda f, n: data(f, "npy", 10**7 * n),
        "100,000 printed lines": printed,
        "A trace of 100,000 steps": trace,
    }
    print_row("Usual size", "Time, s", "At ten times", "Memory, MiB", "At ten times")
    for name, case in cases.items():
        times, peaks = [], []
        for scale in 1, 10:
            with tempfile.TemporaryDirectory() as folder:
                words = case(Path(folder), scale)
                start = time.perf_counter()
                peaks.append(
                    peak_bytes(
                        ["env", f"XDG_CACHE_HOME={folder}", BUILD / "clyde", *words, "-d", device]
                    )
                )
                times.append(time.perf_counter() - start)
        print_row(name, times[0], times[1] / times[0], str(peaks[0] >> 20), peaks[1] / peaks[0])


PARTS: dict[str, Callable[[str], None]] = {
    "checks": measure_checks,
    "races": measure_races,
    "libraries": measure_libraries,
    "shadow": measure_shadow,
    "failures": measure_failures,
    "oclgrind": measure_oclgrind,
    "profile": measure_profile,
    "peaks": measure_peaks,
    "trace": measure_trace,
    "tuning": measure_tuning,
    "frames": measure_frames,
    "live": measure_live,
    "python": measure_python,
    "window": measure_window,
    "editor": measure_editor,
    "files": measure_files,
    "capture": measure_capture,
    "programs": measure_programs,
    "program-profiles": measure_program_profiles,
    "timeline": measure_timeline,
    "sanitizer": measure_sanitizer,
    "growth": measure_growth,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=list(PARTS))
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    options = parser.parse_args()
    if not shutil.which(BUILD / "bench-kernel-times"):
        sys.exit("Run scripts/test first: it builds the benchmark's programs")
    for part in options.parts:
        PARTS[part](options.device)


if __name__ == "__main__":
    main()
