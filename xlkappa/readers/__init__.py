"""Files in, ratings out."""

import csv
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from xlkappa.core.errors import InputError, listing, option, quoted
from xlkappa.core.ratings import Ratings
from xlkappa.readers.count_table import read_count_table, with_weight_matrix
from xlkappa.readers.grid import Grid
from xlkappa.readers.header import same_name
from xlkappa.readers.layouts import Layout
from xlkappa.readers.limits import damaged, file_name, read_bytes
from xlkappa.readers.text import quoting_error, read_text
from xlkappa.study import Study

Found = TypeVar("Found")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class DataFile:
    name: str  # without its folder
    data: bytes

    @classmethod
    def at(cls, path: Path) -> "DataFile":
        return cls(file_name(path), read_bytes(path))

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def ratings(self, study: Study) -> Ratings:
        grids = self._grids(study.sheet, study.encoding)
        try:
            if study.table:
                _refuse_row_options(study)
                grid, ratings = _only_sheet(self.name, grids, partial(read_count_table, study=study))
            else:
                grid, layout = _only_sheet(self.name, grids, partial(Layout, study=study))
                ratings = layout.read()
        except csv.Error:
            raise quoting_error(grids[0]) from None
        if len(grids) > 1:
            return replace(
                ratings, notes=(f"The ratings are read from sheet {quoted(grid.name)}.", *ratings.notes)
            )
        return ratings

    def _grids(self, sheet: str | None, encoding: str | None) -> list[Grid]:
        """The file's format is told by its first bytes, whatever its name."""
        name, data = self.name, self.data
        if data.startswith((b"$FL2", b"$FL3", b"<stata_dta>")) or name.lower().endswith((".sav", ".dta")):
            from xlkappa.readers.statistical import read_statistical

            return [read_statistical(data, name)]
        if not data.startswith((_ZIP, _OLD_EXCEL)):
            if name.lower().endswith((".xlsx", ".xlsm", ".ods", ".pdf")):
                raise damaged(name)
            return [read_text(data, name, encoding)]
        from xlkappa.readers.spreadsheets import Spreadsheet

        book = Spreadsheet(data, name)
        if sheet is None:
            grids = [grid for grid in map(book.grid, book.visible_names) if grid.head or grid.uncalculated]
            return [replace(grids[0], name=name)] if len(grids) == 1 else grids
        if not (found := same_name(book.sheet_names, sheet)):
            raise InputError(
                f"{name} has no sheet {quoted(sheet)}. Its sheets are {listing(book.sheet_names)}."
            )
        return [book.grid(book.sheet_names[found[0]])]


def read_ratings(path: Path, study: Study) -> Ratings:
    return DataFile.at(path).ratings(study)


def read_weight_matrix(path: Path, study: Study) -> Study:
    file = DataFile.at(path)
    grids = file._grids(None, study.encoding)
    try:
        return _only_sheet(
            file.name, grids, partial(with_weight_matrix, study=replace(study, files=(*study.files, path)))
        )[1]
    except csv.Error:
        raise quoting_error(grids[0]) from None


def _refuse_row_options(study: Study) -> None:
    for name in ("id", "cluster", "count", "long"):
        if getattr(study, name):
            raise InputError(
                f"A count table has no rows of cases, so it cannot take {option(name)}. Drop it."
            )


def _only_sheet(name: str, grids: list[Grid], find: Callable[[Grid], Found]) -> tuple[Grid, Found]:
    """The one sheet in which `find` succeeds."""
    if not grids:
        raise InputError(f"{name} is empty. Save the data to it first.")
    if len(grids) == 1:
        return grids[0], find(grids[0])
    found, refusals = [], []
    for grid in grids:
        try:
            found.append((grid, find(grid)))
        except InputError as refusal:
            refusals.append((len(grid.head), f"Sheet {quoted(grid.name)}: {refusal}"))
    # A small sheet that fits may be a code book, while the real one failed for want of an option.
    if len(found) == 1 and (
        len(found[0][0].head) >= max(refusals)[0] or getattr(found[0][1], "is_named", False)
    ):
        return found[0]
    raise InputError(
        f"{name} has the sheets {listing(grid.name for grid in grids)}. Name one with {option('sheet')}."
        + ("" if len(found) > 1 else f"\n{max(refusals)[1]}")
    )
