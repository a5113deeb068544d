"""Works out an expression over the arrays in a folder, and leaves its value there."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

import numpy

CHANNEL = 3


def end_with_clyde() -> None:
    os.read(CHANNEL, 1)
    os._exit(1)


def names_in(folder: Path) -> dict[str, Any]:
    names = {name: getattr(numpy, name) for name in numpy.__all__}
    names.update(np=numpy, numpy=numpy)
    for file in folder.glob("*.*.npy"):
        kind, name = file.stem.split(".")
        values = numpy.load(file)
        if kind == "value":
            values = values.item() if values.size == 1 and not values.dtype.names else values[0]
        names[name] = values
    return names


def main(folder: Path, expression: str) -> None:
    threading.Thread(target=end_with_clyde, daemon=True).start()
    model = numpy.load(folder / "model.npy", mmap_mode="r")
    result = numpy.asarray(eval(expression, names_in(folder)))
    if result.dtype.kind == "c":
        result = numpy.stack([result.real, result.imag], axis=-1)
    if result.dtype.kind not in "biufV":
        sys.exit(f"it gives {excerpt(result)}, and not numbers")
    if result.size == model.size:
        result = result.reshape(model.shape)
    try:
        result = numpy.broadcast_to(result, model.shape)
    except ValueError:
        sys.exit(f"it has the shape {result.shape}, and the buffer has {model.shape}")
    numpy.save(folder / "result.npy", result.astype("u1") if result.dtype == bool else result)
    # An empty frame says that all went well.
    os.write(CHANNEL, bytes(4))


def excerpt(value: Any) -> str:
    return repr(value.tolist())[:60]


main(Path(sys.argv[1]), sys.argv[2].strip())
