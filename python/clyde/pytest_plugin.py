"""`pytest --clyde`: runs the tests under `clyde check`, and fails each one that has an error."""

from __future__ import annotations

import ctypes
import os
import subprocess
import sys
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from .errors import Error
from .server import find_program

# Set in the checked run, to the file in which it leaves pytest's own status.
STATUS_FILE = "CLYDE_PYTEST_STATUS"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clyde")
    group.addoption("--clyde", action="store_true", help="check every OpenCL launch and call")
    group.addoption("--clyde-check", metavar="LIST", help="the checks, as for `clyde check`")


def is_wanted(config: pytest.Config) -> bool:
    return bool(config.getoption("clyde") or config.getoption("clyde_check"))


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    """The layer must be there before OpenCL is loaded, so pytest starts again under it."""
    if not is_wanted(config) or STATUS_FILE in os.environ:
        return None
    try:
        command = [find_program(), "check"]
    except Error as error:
        raise pytest.UsageError(error) from error
    if checks := config.getoption("clyde_check"):
        command += ["--check", checks]
    command += ["--", sys.executable, "-m", "pytest", *config.invocation_params.args]
    config.pluginmanager.getplugin("capturemanager").stop_global_capturing()
    with tempfile.TemporaryDirectory() as folder:
        status = Path(folder, "status")
        checked = subprocess.call(command, env={**os.environ, STATUS_FILE: str(status)})
        return (int(status.read_text()) if status.exists() else 1) or checked


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    if STATUS_FILE in os.environ and is_wanted(session.config):
        Path(os.environ[STATUS_FILE]).write_text(str(int(exitstatus)))


def recent_errors() -> str:
    try:
        layer = ctypes.CDLL(os.environ["OPENCL_LAYERS"].split(":")[0], os.RTLD_NOLOAD)
    except OSError:
        # Nothing has used OpenCL yet.
        return ""
    layer.clydeEndPart.restype = ctypes.c_char_p
    return str(layer.clydeEndPart().decode(errors="replace"))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    errors = recent_errors() if is_wanted(item.config) else ""
    report = (yield).get_result()
    if errors and report.failed:
        report.sections.append(("Clyde's findings", errors))
    elif errors:
        report.outcome, report.longrepr = "failed", errors
        vars(report).pop("wasxfail", None)
