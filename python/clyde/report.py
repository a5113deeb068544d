"""The JSON report as Python values. docs/command-line.md describes each field."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from . import notebook


@dataclass(frozen=True)
class Sample:
    """One of the work-items that have failed."""

    global_id: tuple[int, ...]
    local_id: tuple[int, ...]
    group_id: tuple[int, ...]
    values: dict[str, Any]


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: str
    message: str
    advice: str | None
    file: str | None
    line: int | None
    column: int | None
    buffer: str | None
    frame: int | None
    count: int
    samples: list[Sample] = field(repr=False)
    json: dict[str, Any] = field(repr=False)
    text: str = field(repr=False)

    @staticmethod
    def of(json: dict[str, Any], text: str) -> Finding:
        ids = "global_id", "local_id", "group_id"
        samples = [
            Sample(values=each["values"], **{name: tuple(each[name]) for name in ids})
            for each in json["samples"]
        ]
        plain = "kind severity message advice file line column buffer frame count".split()
        return Finding(samples=samples, json=json, text=text, **{key: json[key] for key in plain})

    def __str__(self) -> str:
        return self.text.rstrip("\n")

    def _repr_html_(self) -> str:
        return notebook.finding_html(self.severity, str(self))


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    findings: list[Finding]
    buffers: dict[str, NDArray[Any]]
    """After the run. An array that was given, and that no kernel can write, is the same object."""
    json: dict[str, Any]

    @property
    def ok(self) -> bool:
        """It ran, and no check found an error."""
        return bool(self.json["status"] == "ok")

    @property
    def checks(self) -> list[str]:
        """Those that really ran."""
        return list(self.json["checks"])

    @property
    def unchecked(self) -> list[dict[str, Any]]:
        return list(self.json["unchecked"])

    @property
    def printed(self) -> str:
        return str(self.json["printed"])

    @property
    def kernel_ms(self) -> float | None:
        time: float | None = self.json["kernel_ms"]
        return time

    @property
    def trace(self) -> list[dict[str, Any]]:
        """From `trace`: each statement's file, line and values."""
        return list(self.json.get("trace", []))

    @property
    def profile(self) -> dict[str, Any]:
        return dict(self.json.get("profile", {}))

    @property
    def results(self) -> list[dict[str, Any]]:
        """From `tune`: the fastest correct configuration first."""
        return list(self.json.get("results", []))

    def _summary(self) -> list[str]:
        checked = f"Checked: {', '.join(self.checks)}." if self.checks else "Nothing was checked."
        time = f" Kernel {self.kernel_ms:.3f} ms." if self.kernel_ms else ""
        gaps = [f"Not checked: {e['file']}:{e['line']}: {e['reason']}" for e in self.unchecked]
        return [f"{'No errors' if self.ok else 'Failed'}. {checked}{time}", *gaps]

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.findings), *self._summary()])

    def _repr_html_(self) -> str:
        parts = [notebook.paragraph_html(line) for line in self._summary()]
        parts += [finding._repr_html_() for finding in self.findings]
        parts += [notebook.buffer_html(name, array) for name, array in self.buffers.items()]
        return "".join(parts)
