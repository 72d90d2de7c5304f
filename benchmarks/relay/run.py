"""What one run of the benchmark is given, and the figures that it gives back."""

import math
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


class AbsentError(Exception):
    """A program that a row or a peer needs is not on this machine."""


@dataclass
class Run:
    """`samples` collects what the plot shows, by panel and series. `pace` scales every span of time."""

    scratch: Path
    phones: int
    runs: int
    pace: float
    churn_seconds: float
    relays: list[str]
    samples: dict[str, dict[str, list[float]]] = field(default_factory=dict)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.pace))

    def keep(self, panel: str, series: str, values: list[float]) -> None:
        self.samples.setdefault(panel, {})[series] = values


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    def line(self) -> str:
        target = verdict = ""
        if self.at_most is not None:
            target, verdict = f"≤ {self.at_most:,g}", "met" if self.value <= self.at_most else "MISSED"
        elif self.at_least is not None:
            target, verdict = f"≥ {self.at_least:,g}", "met" if self.value >= self.at_least else "MISSED"
        digits = 0 if isinstance(self.value, int) or abs(self.value) >= 100 else 1 if abs(self.value) >= 10 else 2
        return columns(self.name, f"{self.value:,.{digits}f}", self.unit, target, verdict, self.note)


def columns(name: str, value: str, unit: str, target: str, verdict: str, note: str) -> str:
    return f"{name:<62} {value:>8} {unit:<4} {target:<9} {verdict:<6} {note}".rstrip()


def percentile(values: Iterable[float], rank: float) -> float:
    ordered = sorted(values)
    return ordered[max(0, math.ceil(len(ordered) * rank / 100) - 1)]


def p99(name: str, milliseconds: list[float], at_most: float | None = None) -> Figure:
    note = f"p50 {percentile(milliseconds, 50):.1f}, max {max(milliseconds):.0f}, of {len(milliseconds):,}"
    return Figure(f"{name}, p99", percentile(milliseconds, 99), "ms", at_most, note=note)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
