"""The host code that Clyde replaces, for saxpy.toml. With --edit, prints the milliseconds that the
driver itself needs to build a program that it has not seen, and to launch it."""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pyopencl as cl

SIZE = 256 * 256


def launch(queue: cl.CommandQueue, source: str, uses_cache: bool) -> float:
    flags = cl.mem_flags
    values = np.random.default_rng(0).random((2, SIZE), dtype=np.float32)
    x, y = (cl.Buffer(queue.context, flags.COPY_HOST_PTR, hostbuf=row) for row in values)
    out = cl.Buffer(queue.context, flags.READ_WRITE, 4 * SIZE)
    start = time.perf_counter()
    if uses_cache:
        program = cl.Program(queue.context, source).build()
    else:
        program = cl._cl._Program(queue.context, source)
        program._build(b"", queue.context.devices)
    cl.Kernel(program, "saxpy")(queue, (SIZE,), (256,), x, y, out)
    cl.enqueue_copy(queue, values[0], out)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    source = "#define assert(x)\n" + Path(__file__).with_name("bench.cl").read_text()
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    launch(queue, source, uses_cache=True)
    if "--edit" in sys.argv:
        edits = (source.replace("2.0f", f"2.{time.time_ns()}f") for _ in range(9))
        print(statistics.median(launch(queue, edit, uses_cache=False) for edit in edits))


if __name__ == "__main__":
    main()
