#!/usr/bin/env python3
# SPDX-License-Identifier: MIT-0
"""Runs the kernels in the folder `kernel` on the inputs in `data`. Needs PyOpenCL and NumPy."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

HOME = Path(__file__).resolve().parent
DEBUG = True


def steps(run: Run) -> int:
    return run.finish([])


def load(file: str, shape: tuple[int, ...], element: Any) -> Any:
    values = np.fromfile(HOME / "data" / file, element)
    return values.reshape(shape + values.shape[1:])


def struct(size: int, *fields: tuple[str, Any, int]) -> Any:
    """Each field is its name, its type and its offset."""
    names, types, offsets = ([field[part] for field in fields] for part in range(3))
    layout: Any = {"names": names, "formats": types, "offsets": offsets, "itemsize": size}
    return np.dtype(layout)


def choose_device(wanted: str | None) -> Any:
    devices = {
        f"{p}:{d}": device
        for p, platform in enumerate(cl.get_platforms())
        for d, device in enumerate(platform.get_devices())
    }
    if wanted is None and devices:
        return max(devices.values(), key=lambda d: (d.type & cl.device_type.GPU, d.global_mem_size))
    if wanted is None or wanted not in devices:
        known = "".join(f"\n  {name}  {device.name}" for name, device in devices.items())
        raise ValueError(f"there is no device {wanted or ''}. The devices are:{known}")
    return devices[wanted]


class Run:
    def __init__(self, flags: argparse.Namespace) -> None:
        self.flags = flags
        self.context = cl.Context([choose_device(flags.device)])
        self.queue = cl.CommandQueue(self.context)
        self.memory: dict[str, Any] = {}
        self.values: dict[str, Any] = {}
        self.regions: dict[str, Any] = {}
        self.kernels: dict[str, Any] = {}
        self.frame_values: dict[str, bytes] = {}

    def build(self, file: str, defines: dict[str, str], options: str) -> None:
        lines = [] if self.flags.debug else ["#define NDEBUG 1"]
        lines += [f"#define {name} {value}" for name, value in defines.items()]
        lines += ['#include "clyde.h"', f'#include "{file}"']
        # Some drivers take no -I path with a space in it, so the build runs in that folder.
        before = Path.cwd()
        os.chdir(HOME / "kernel")
        self.program = cl.Program(self.context, "\n".join(lines)).build(f"-I . {options}")
        os.chdir(before)

    def add_buffer(self, name: str, values: Any) -> None:
        self.values[name] = values
        self.memory[name] = cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)

    def add_image(
        self,
        name: str,
        values: Any,
        dimensions: int,
        order: int,
        kind: int,
        access: int,
        image_type: int,
    ) -> None:
        self.values[name] = values
        size = values.shape[:dimensions][::-1]
        self.regions[name] = {"origin": (0,) * dimensions, "region": size}
        create = getattr(cl, "create_image", cl.Image)
        types = cl.mem_object_type
        more: dict[str, Any] = {}
        if image_type in (types.IMAGE1D_ARRAY, types.IMAGE2D_ARRAY):
            more["is_array"] = True
        if image_type == types.IMAGE1D_BUFFER:
            more["buffer"] = cl.Buffer(self.context, access, values.nbytes)
        image = create(self.context, access, cl.ImageFormat(order, kind), size, **more)
        cl.enqueue_copy(self.queue, image, values, **self.regions[name])
        self.memory[name] = image

    def swap(self, first: str, second: str) -> None:
        self.memory[first], self.memory[second] = self.memory[second], self.memory[first]

    def value_in(self, file: str, frame: int, size: int) -> bytes:
        """From a file that has a value of `size` bytes for each frame."""
        if file not in self.frame_values:
            self.frame_values[file] = (HOME / "data" / file).read_bytes()
        value = self.frame_values[file][slice(frame * size, (frame + 1) * size)]
        if len(value) < size:
            raise ValueError(f"{file} has no value for frame {frame}")
        return value

    def launch(
        self,
        name: str,
        size: tuple[int, ...],
        local: tuple[int, ...] | None,
        *arguments: Any,
        offset: tuple[int, ...] | None = None,
        repeat: int = 1,
        takes_assert_buffers: bool = False,
    ) -> None:
        # Without NDEBUG, such a kernel has two more parameters, in which it reports a failed line.
        failure = np.zeros(2, np.uint64)
        count = 2 if takes_assert_buffers and self.flags.debug else 0
        flags = cl.mem_flags.COPY_HOST_PTR
        reports = [cl.Buffer(self.context, flags, hostbuf=failure) for _ in range(count)]
        if name not in self.kernels:
            self.kernels[name] = cl.Kernel(self.program, name)
        kernel = self.kernels[name]
        for index, argument in enumerate([*arguments, *reports]):
            kernel.set_arg(index, argument)
        for _ in range(repeat):
            cl.enqueue_nd_range_kernel(self.queue, kernel, size, local, offset)
        self.queue.finish()
        if reports:
            cl.enqueue_copy(self.queue, failure, reports[0])
        if failure[0]:
            print(f"{name}: assertion failed at line {failure[0]}")

    def read(self, name: str) -> Any:
        if name not in self.memory:
            raise ValueError(f"there is no buffer {name}")
        region = self.regions.get(name, {})
        cl.enqueue_copy(self.queue, self.values[name], self.memory[name], **region)
        return self.values[name]

    def finish(self, outputs: list[str]) -> int:
        """Does as the flags ask, or else shows the ends of each output."""
        for save in self.flags.save:
            name, _, file = save.partition("=")
            if file.endswith(".npy"):
                np.save(file, self.read(name))
            else:
                self.read(name).tofile(file)
        np.set_printoptions(threshold=sys.maxsize if self.flags.print else 8)
        for name in self.flags.print if self.flags.print or self.flags.save else outputs:
            print(f"{name}:", self.read(name))
        return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--device", metavar="P:D", help="by default the GPU with the most memory, else any")
    add("--debug", action="store_true", default=DEBUG, help="assertions print when they fail")
    add("--ndebug", action="store_false", default=DEBUG, dest="debug", help="define NDEBUG")
    add("--print", action="append", default=[], metavar="NAME", help="print all of a buffer")
    add("--save", action="append", default=[], metavar="NAME=FILE", help="as .npy, or raw bytes")
    try:
        return steps(Run(parser.parse_args()))
    except (cl.Error, OSError, ValueError) as error:
        print("error:", error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
