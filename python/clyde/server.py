"""The process that does the work. app/cli/commands/serve_command.cpp is its side."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import weakref
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from .errors import Error
from .memory import Memory

Arrays = dict[str, NDArray[Any]]


def find_program() -> str:
    built = Path(__file__).resolve().parents[2] / "build" / "clyde"
    found = os.environ.get("CLYDE_PROGRAM") or shutil.which(str(built)) or shutil.which("clyde")
    if not found:
        raise Error("The program `clyde` is not on the PATH. Install it, or set CLYDE_PROGRAM")
    return os.fspath(found)


def end(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        process.kill()
        process.communicate()


class Server:
    def __init__(self) -> None:
        program = find_program()
        try:
            # In a session of its own, Ctrl+C between two calls does not reach it.
            self._process = subprocess.Popen(
                [program, "serve"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise Error(f"`{program}` does not start: {error.strerror}") from error
        self._place = os.getpid(), os.getcwd()
        self.close = weakref.finalize(self, end, self._process, os.getpid())
        self._memory = Memory(self._exchange(b"", 1)[0]["memory"])

    def is_usable(self) -> bool:
        """Not after a fork, and not from another folder, where relative paths mean other files."""
        return self._place == (os.getpid(), os.getcwd()) and self._process.poll() is None

    def ask(self, request: dict[str, Any], arrays: Arrays) -> tuple[Any, list[str], Arrays]:
        """Gives the JSON report, its findings as text, and the buffers that are new or changed."""
        line = json.dumps({**request, **self._memory.put(arrays)}).encode() + b"\n"
        report, rest = self._exchange(line, 2)
        return report, rest.get("texts", []), self._memory.take(rest["arrays"])

    def _exchange(self, request: bytes, lines: int) -> list[Any]:
        """An interruption ends the process, whose answer would else come to the next call."""
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            return [json.loads(self._process.stdout.readline()) for _ in range(lines)]
        except (OSError, ValueError) as error:
            self.close()
            raise Error(
                "`clyde` has ended with no answer. Is it older than this package?"
            ) from error
        except BaseException:
            self.close()
            raise
