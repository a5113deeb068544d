"""pyopencl_copy.py IN.npy OUT.npy: a file through copy.cl, as a PyOpenCL user would write it."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, Path(__file__).with_name("copy.cl").read_text()).build()
    values = np.load(sys.argv[1])
    source = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    target = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, values.nbytes)
    program.copy(queue, (values.size,), None, source, target)
    result = np.empty_like(values)
    cl.enqueue_copy(queue, result, target)
    np.save(sys.argv[2], result)


if __name__ == "__main__":
    main()
