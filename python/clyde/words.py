"""Turns Python values into the words of a command line."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Union

import numpy as np

from .errors import InputError

Size = Union[int, str, Sequence[Union[int, str]]]


def size_text(name: str, size: Size) -> str:
    parts = size if isinstance(size, (tuple, list)) else [size]
    if not 1 <= len(parts) <= 3 or not all(isinstance(e, (int, np.integer, str)) for e in parts):
        raise InputError(f"`{name}` takes one to three whole numbers or expressions, not {size!r}")
    return ",".join(map(str, parts))


def value_text(name: str, value: Any) -> str:
    """Of a scalar, a vector or a struct."""
    if isinstance(value, (bool, np.bool_, int, np.integer)):
        return str(int(value))
    if isinstance(value, (float, np.floating)):
        return repr(float(value))
    if isinstance(value, tuple):
        return f"({', '.join(value_text(name, lane) for lane in value)})"
    if isinstance(value, list):
        return f"[{', '.join(value_text(name, each) for each in value)}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key} = {value_text(name, v)}' for key, v in value.items())}}}"
    raise InputError(
        f"Argument `{name}` is a {type(value).__name__}: give a NumPy array, a number, a tuple, a "
        "dict, a path, or text such as 'zeros[1024]'"
    )


def argument_text(name: str, value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return f"@{os.fspath(value)}"
    if not isinstance(value, np.ndarray):
        return value_text(name, value)
    if value.ndim == 0:
        return value_text(name, value[()])
    if value.dtype.hasobject or value.dtype.kind not in "biufcV":
        raise InputError(f"Argument `{name}` has the dtype {value.dtype}: give it a numeric one")
    if value.nbytes == 0:
        raise InputError(f"Argument `{name}` has no elements: give at least one, or None")
    return f"@<{name}>"
