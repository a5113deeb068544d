"""The commands, as methods of one warm session."""

from __future__ import annotations

import os
import threading
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Union

import numpy as np

from .errors import InputError, error_for
from .report import Finding, Report
from .server import Server
from .words import Size, argument_text, size_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

Source = Union[str, "os.PathLike[str]"]
TEXT_NAME = "<source>"


class Launch(TypedDict, total=False):
    """What every command takes. What is left out comes from the launch file, or is guessed."""

    kernel: str
    global_size: Size
    local_size: Size | None
    offset: Size
    args: Mapping[str, Any]
    defines: Mapping[str, Any]
    include: Sequence[Source]
    options: str
    device: str
    checks: str | Sequence[str]
    debug: bool
    timeout: float
    frames: int
    swap: Sequence[tuple[str, str]]


SIZES = {"global_size": "--global", "local_size": "--local", "offset": "--offset"}
PLAIN = "kernel", "options", "device", "timeout", "frames"


def words_for(key: str, value: Any) -> list[str]:
    if key in SIZES:
        return [SIZES[key], size_text(key, value)]
    if key in PLAIN:
        return [f"--{key}", str(value)]
    if key == "checks":
        return ["--check", value if isinstance(value, str) else ",".join(value)]
    if key == "debug":
        return [] if value else ["--ndebug"]
    if key == "defines":
        return [f"-D{name}={1 if text is True else text}" for name, text in value.items()]
    if key == "include":
        folders = [value] if isinstance(value, (str, os.PathLike)) else value
        return [f"-I{os.fspath(folder)}" for folder in folders]
    return [f"--swap={first},{second}" for first, second in value]


def launch_words(launch: Launch) -> list[str]:
    words = []
    for key, value in launch.items():
        if key not in Launch.__annotations__:
            raise TypeError(f"There is no option `{key}`. Kernel arguments go in args={{...}}")
        if key == "args" and not isinstance(value, (Mapping, type(None))):
            raise InputError("`args` takes a dict from each parameter's name to its value")
        try:
            words += [] if key == "args" or value is None else words_for(key, value)
        except InputError:
            raise
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(f"`{key}` cannot be {value!r}") from error
    return words


class Session:
    """Keeps the driver, the built programs and Clang warm from call to call.

    Each command takes a kernel file, a launch file, or OpenCL C as text. A launch that cannot run
    raises `clyde.Error`. A fault that the checks find, a crash too, is in the report.
    """

    def __init__(self) -> None:
        self._server: Server | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the device. A later call starts again."""
        with self._lock:
            if self._server:
                self._server.close()
            self._server = None

    def run(
        self, source: Source, *, probes: Sequence[str] = (), **launch: Unpack[Launch]
    ) -> Report:
        """Runs with checks. Each probe is "LINE:EXPR", and its values are in `json["probes"]`."""
        return self._call("run", source, [f"--probe={probe}" for probe in probes], launch)

    def trace(self, source: Source, *, item: Size, **launch: Unpack[Launch]) -> Report:
        """Runs, and gives one work-item's path and values in `trace`."""
        return self._call("trace", source, ["--item", size_text("item", item)], launch)

    def profile(
        self, source: Source, *, budget: float | None = None, **launch: Unpack[Launch]
    ) -> Report:
        """Times the launch without checks, for up to `budget` seconds."""
        return self._call(
            "profile", source, [] if budget is None else [f"--budget={budget}"], launch
        )

    def tune(
        self,
        source: Source,
        *,
        vary: Mapping[str, Sequence[Any]] | None = None,
        budget: float | None = None,
        **launch: Unpack[Launch],
    ) -> Report:
        """Searches the local sizes, and these values of defines, for up to `budget` seconds."""
        # A search that was cut short may have had other arrays, so it is not resumed.
        words = ["--fresh"] if budget is None else ["--fresh", f"--budget={budget}"]
        for name, values in (vary or {}).items():
            words.append(f"--vary={name}={','.join(map(str, values))}")
        return self._call("tune", source, words, launch)

    def _call(self, command: str, source: Source, words: list[str], launch: Launch) -> Report:
        if not isinstance(source, (str, os.PathLike)):
            raise InputError(f"`source` takes a path or OpenCL C, not a {type(source).__name__}")
        is_text = isinstance(source, str) and "{" in source
        words = [command, *words, *launch_words(launch)]
        given = launch.get("args") or {}
        arrays = {key: v for key, v in given.items() if isinstance(v, np.ndarray) and v.ndim > 0}
        words += [f"--arg={name}={argument_text(name, value)}" for name, value in given.items()]
        path = TEXT_NAME if is_text else os.fspath(source)
        words.append(f"./{path}" if path.startswith("-") else path)
        request = {"words": words, "source": source if is_text else None}
        with self._lock:
            if not (self._server and self._server.is_usable()):
                self._server = Server()
            json, texts, made = self._server.ask(request, arrays)
        findings = list(map(Finding.of, json["findings"], texts))
        report = Report(findings, {**arrays, **made} if made else {}, json)
        if json["status"] == "error":
            raise error_for(report)
        return report
