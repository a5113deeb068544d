"""Times a warm `clyde.run` beside the same upload, launch and download in PyOpenCL."""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
import clyde  # noqa: E402

Floats = NDArray[np.float32]
SOURCE = """kernel void scale(global const float* x, global float* out, float gain) {
    out[get_global_id(0)] = gain * x[get_global_id(0)];
}"""


def with_pyopencl(device: str) -> Callable[[Floats], Floats]:
    kind = cl.device_type.GPU if device == "gpu" else cl.device_type.CPU
    chosen = next(d for p in cl.get_platforms() for d in p.get_devices() if d.type & kind)
    queue = cl.CommandQueue(cl.Context([chosen]))
    kernel = cl.Program(queue.context, SOURCE).build().scale

    def call(x: Floats) -> Floats:
        flags = cl.mem_flags
        given = cl.Buffer(queue.context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=x)
        made = cl.Buffer(queue.context, flags.WRITE_ONLY, x.nbytes)
        kernel(queue, x.shape, None, given, made, np.float32(2))
        out = np.empty_like(x)
        cl.enqueue_copy(queue, out, made)
        return out

    return call


def with_clyde(device: str) -> Callable[[Floats], Floats]:
    def call(x: Floats) -> Floats:
        args = {"x": x, "out": "zeros[gx]", "gain": 2}
        return clyde.run(SOURCE, global_size=x.size, args=args, device=device).buffers["out"]

    return call


def medians(sides: list[Callable[[Floats], Floats]], size: int) -> list[float]:
    """Each call has new values, and its time includes reading all of its result."""
    x = np.random.default_rng(0).random(size, dtype=np.float32)
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(41):
        for call, taken in zip(sides, times):
            x += 1
            start = time.perf_counter()
            largest = call(x).max()
            taken.append(1000 * (time.perf_counter() - start))
            assert largest == 2 * x.max()
    return [statistics.median(taken) for taken in times]


def keep_freed_memory() -> None:
    """PyOpenCL's best case: no buffer or array of up to 32 MiB then needs new pages."""
    trim_threshold, mmap_threshold = -1, -3
    ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)
    ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)


def compare(sides: list[Callable[[Floats], Floats]], size: int) -> None:
    turns = [medians(sides, size) for _ in range(5)]
    ratios = [ours / theirs for theirs, ours in turns]
    theirs, ours = map(statistics.median, zip(*turns))
    print(
        f"{size:,} floats: {ours:.2f} ms, and {theirs:.2f} ms in PyOpenCL; "
        f"{statistics.median(ratios):.2f} times, worst {max(ratios):.2f}"
    )


def main() -> None:
    sides = [with_pyopencl(sys.argv[1]), with_clyde(sys.argv[1])]
    for size in 1000, 1_000_000, 16_000_000:
        compare(sides, size)
    keep_freed_memory()
    print("When the C library keeps freed memory:")
    compare(sides, 1_000_000)


if __name__ == "__main__":
    main()
