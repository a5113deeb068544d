"""The memory through which arrays go to `clyde` and come back."""

from __future__ import annotations

import ast
import functools
import mmap
import os
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

# A CPU driver works in place only on memory that is aligned.
ALIGNMENT = 4096
# Pages that are there already make a call three times as fast, so this much stays between calls.
KEPT = 256 << 20


@functools.lru_cache
def header_of(dtype: np.dtype[Any], shape: tuple[int, ...]) -> str:
    descr = dtype_to_descr(dtype)  # type: ignore[no-untyped-call]
    return repr({"descr": descr, "fortran_order": False, "shape": shape})


@functools.lru_cache
def layout_of(header: str) -> tuple[np.dtype[Any], tuple[int, ...]]:
    fields = ast.literal_eval(header)
    return descr_to_dtype(fields["descr"]), fields["shape"]  # type: ignore[no-untyped-call]


class Memory:
    def __init__(self, path: str) -> None:
        self._path = path
        self._mapping: mmap.mmap | None = None

    def _view(self, offset: int, dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
        end = offset + functools.reduce(int.__mul__, shape, dtype.itemsize)
        if self._mapping is None or len(self._mapping) < end:
            with open(self._path, "r+b") as file:
                file.truncate(max(end, os.fstat(file.fileno()).st_size))
                self._mapping = mmap.mmap(file.fileno(), 0)
        return np.ndarray(shape, dtype, self._mapping, offset)

    def put(self, arrays: dict[str, NDArray[Any]]) -> dict[str, Any]:
        """Gives the part of a request that describes them."""
        places, free = {}, 0
        for name, array in arrays.items():
            dtype = array.dtype.newbyteorder("=")
            self._view(free, dtype, array.shape)[...] = array
            places[name] = {"header": header_of(dtype, array.shape), "offset": free}
            free += array.nbytes + -array.nbytes % ALIGNMENT
        return {"arrays": places, "free": free}

    def take(self, places: dict[str, Any]) -> dict[str, NDArray[Any]]:
        arrays = {}
        for name, place in places.items():
            dtype, shape = layout_of(place["header"])
            if place["is_padded"]:
                arrays[name] = self._view(place["offset"], dtype, (*shape[:-1], 4))[..., :3].copy()
            else:
                arrays[name] = self._view(place["offset"], dtype, shape).copy()
        if self._mapping and len(self._mapping) > KEPT:
            self._mapping.madvise(mmap.MADV_REMOVE, KEPT)
        return arrays
