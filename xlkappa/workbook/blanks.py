"""Workbooks to fill in without Python: one for ratings, one for a count table."""

from pathlib import Path
from typing import Any

from xlkappa.output import replacing
from xlkappa.workbook.contents import build_records
from xlkappa.workbook.model import Model
from xlkappa.workbook.shape import Shape
from xlkappa.workbook.sheets.data_input import empty_data
from xlkappa.workbook.sheets.working import padded

CAPACITY, ROWS = 12, 5_000
RATERS = ("Rater 1", "Rater 2")
_PLAN = {"in_ordered": "yes", "in_weights": "quadratic", "in_level": 0.95, "in_interval": "adjusted"}


def write_blank_audit(path: Path) -> None:
    _write(path, Shape(CAPACITY, ROWS, has_ids=True), dict(zip(("first_rater", "second_rater"), RATERS)))


def write_calculator(path: Path) -> None:
    _write(path, Shape(CAPACITY, rows=0), dict(zip(("in_first", "in_second"), RATERS)))


def _write(path: Path, shape: Shape, names: dict[str, Any]) -> None:
    data = (
        empty_data({"id": "Case (optional)", "first": RATERS[0], "second": RATERS[1]}) if shape.rows else None
    )
    with replacing(path) as temporary, temporary.open("wb") as file:
        Model(shape, _PLAN | names | build_records(shape)).write(file, data, padded(shape, {}, shape.rows))
