"""What is raised when a launch cannot run. A fault in a kernel that has run is a finding."""

from __future__ import annotations

from .report import Report


class Error(Exception):
    """`report` is None if Clyde itself was never asked."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report


class InputError(Error, ValueError):
    """An argument, a size or a file is wrong."""


class BuildError(Error):
    """The source does not build."""


class LaunchError(Error):
    """The device has refused the launch."""


def error_for(report: Report) -> Error:
    kinds = {"input": InputError, "build": BuildError, "launch": LaunchError}
    errors = [each for each in report.findings if each.severity == "error" and each.kind in kinds]
    kind = kinds[errors[0].kind] if errors else Error
    return kind("\n".join(map(str, errors or report.findings)), report)
