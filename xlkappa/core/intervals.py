"""Confidence intervals for kappa."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING

from xlkappa.core.errors import InputError, option

if TYPE_CHECKING:
    from xlkappa.core.ledger import Ledger


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    level: float
    method: str

    def __str__(self) -> str:
        return f"{self.level * 100:g}% CI [{self.low:.3f}, {self.high:.3f}] ({self.method})"


def check_level(level: object) -> float:
    if isinstance(level, bool) or not isinstance(level, int | float) or not 0 < level < 1:
        raise InputError(f"The level {level!r} is not between 0 and 1. For 95%, give {option('level')} 0.95.")
    return float(level)


def confidence_interval(ledger: Ledger, level: float, method: str) -> Interval:
    margin = NormalDist().inv_cdf((1 + check_level(level)) / 2) * ledger.se
    return Interval(ledger.kappa - margin, ledger.kappa + margin, level, "asymptotic")
