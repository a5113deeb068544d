"""Runs OpenCL kernels on NumPy arrays, with Clyde's checks and no host code.

    report = clyde.run("add.cl", global_size=1024, args={"a": a, "b": b, "sum": "zeros[1024]"})
    report.ok, report.findings, report.buffers["sum"]

The work is done by the program `clyde`, which must be on the PATH or named by CLYDE_PROGRAM.
"""

from .errors import BuildError, Error, InputError, LaunchError
from .report import Finding, Report, Sample
from .session import Session

_shared = Session()
run = _shared.run
trace = _shared.trace
profile = _shared.profile
tune = _shared.tune

__all__ = [
    "BuildError",
    "Error",
    "Finding",
    "InputError",
    "LaunchError",
    "Report",
    "Sample",
    "Session",
    "profile",
    "run",
    "trace",
    "tune",
]
