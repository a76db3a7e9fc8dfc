"""What was found in the output: analyses of two variables, and the figures printed for each."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlkappa.spss.table import Label, Printed

UNREAD_KAPPA = "These name a kappa, in a layout or of a kind that xlkappa does not know."


class Family(StrEnum):
    CASES = "cases"
    CELL = "crosstab"
    KAPPA = "unweighted kappa"
    WEIGHTED = "weighted kappa"
    PEARSON = "Pearson's r"
    SPEARMAN = "Spearman's rho"
    BOWKER = "Bowker's test"
    MCNEMAR = "McNemar's test"
    DISTANCE = "squared distance"
    AGREEMENT = "exact agreement"


class Reading(StrEnum):
    """Which of several legitimate definitions a figure follows."""

    COUNT = "count"
    EXPECTED = "expected count"
    ROW_PERCENT = "percent of the row"
    COLUMN_PERCENT = "percent of the column"
    TOTAL_PERCENT = "percent of the total"
    RESIDUAL = "residual"
    STANDARDIZED = "standardized residual"
    ADJUSTED = "adjusted residual"
    FILLED_PAIRS = "df leaves out the pairs of cells that are both empty"
    ALL_PAIRS = "df counts every pair of cells, empty or not"
    STEPS = "distances in steps of the scale"
    SHARES = "distances as shares of the whole scale"
    ADJUSTED_INTERVAL = "adjusted"
    ASYMPTOTIC = "asymptotic"


class Quantity(NamedTuple):
    """What a figure is, in enough detail to compute it."""

    family: Family
    statistic: str
    row: int | None = None  # of the crosstab; None is the total
    column: int | None = None
    power: float | None = None  # of the weights; None is the reference's own
    level: float = 0.95
    distance: Printed | None = None  # the value whose frequency this is
    cases: float = math.nan  # valid and missing together, as the same table prints them
    reading: str = ""

    @property
    def is_of_cases(self) -> bool:
        return not self.distance and self.statistic.startswith(("valid", "missing", "total"))

    @property
    def is_inner_count(self) -> bool:
        return self.reading == Reading.COUNT and None not in (self.row, self.column)


class Figure(NamedTuple):
    table: str
    name: str
    quantity: Quantity
    printed: Printed
    readings: tuple[str, ...] = ()  # the definitions that the output leaves open; the best fit is taken


class Unchecked(NamedTuple):
    table: str
    what: str
    reason: str
    figures: int  # 0: the table was not decoded


class Crosstab(NamedTuple):
    rows: tuple[Label, ...]
    columns: tuple[Label, ...]
    counts: NDArray[np.int64] | None  # None if the table prints no whole counts


@dataclass(eq=False)
class Analysis:
    """One pair of variables, in one layer or split-file group."""

    variables: tuple[Label, Label] | None = None
    layer: tuple[Label, ...] = ()
    crosstab: Crosstab | None = None
    all_layers: bool = False  # the layer that adds up the others
    figures: list[Figure] = field(default_factory=list)
    position: int = 0  # of its first table in the output

    @property
    def title(self) -> str:
        pair = " * ".join(name.text for name in self.variables) if self.variables else "Unnamed variables"
        layer = ", ".join(label.text for label in self.layer)
        return f"{pair} ({layer})" if layer else pair

    @property
    def counts(self) -> list[list[int]] | None:
        return (
            None if self.crosstab is None or self.crosstab.counts is None else self.crosstab.counts.tolist()
        )

    @property
    def is_whole(self) -> bool:
        return not self.layer or self.all_layers

    @property
    def has_kappa(self) -> bool:
        return self.has(Family.KAPPA, Family.WEIGHTED)

    def has(self, *families: Family) -> bool:
        return any(figure.quantity.family in families for figure in self.figures)


class Findings(NamedTuple):
    analyses: list[Analysis]
    unchecked: list[Unchecked]
