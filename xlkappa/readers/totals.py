"""Totals and means under the ratings. One such row, read as a case, changes kappa without a sign."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlkappa.core.errors import InputError, quoted
from xlkappa.core.headings import Below, number_in
from xlkappa.core.ratings import Column
from xlkappa.core.values import Floats, identifier, show
from xlkappa.readers.grid import Row, cell_at, filled
from xlkappa.readers.header import Header

_TOTAL = r"(grand |sub|row |column )?totals?|sums?|all|overall|summe|gesamt\w*|insgesamt|totaa?le?|somme|suma"
_STATISTIC = (
    r"mean|averages?|avg|median|mode|sd|st(andar)?d\.? ?dev\w*|variance|min(imum)?|max(imum)?|count|n"
    r"|mittelwert|durchschnitt|moyenne|media|promedio|gemiddelde"
)
_TOTAL_LABEL = re.compile(rf"({_TOTAL})[:.]?", re.IGNORECASE)
_SUMMARY_LABEL = re.compile(rf"({_TOTAL}|{_STATISTIC})( \w+)?[:.]?", re.IGNORECASE)
_FEWEST_ROWS_ABOVE = 4


def is_total_label(cell: Any) -> bool:
    return bool(_TOTAL_LABEL.fullmatch(identifier(cell)))


def summary_rows(
    header: Header,
    columns: Sequence[Column],
    places: Sequence[int],
    tail: list[tuple[int, Row]],
    keep: NDArray[np.bool_],
) -> list[int]:
    """The rows that are shown to be summaries. One that only seems to be is refused."""
    start = header.body[0][0]
    found = {row - start for row, column in header.grid.summaries if column in places and row >= start}
    found &= set(range(len(keep))) if found else set()
    numbers = [np.array([number_in(value) for value in column.values], float) for column in columns]
    rated = keep.copy()
    rated[list(found)] = False
    for at, row in tail:
        label = _summary_label(header, row, places, start + at)
        if at in found or not (label or _may_be_summary(header, row, places, numbers, columns, at, keep)):
            continue
        cells = [cell_at(row, place) for place in places]
        above = [values[column.positions()[:at][rated[:at]]] for values, column in zip(numbers, columns)]
        kinds = set.intersection(*(_statistics_equal_to(cell, values) for cell, values in zip(cells, above)))
        where = f"{header.grid.name}, row {start + at + 1}"
        if label and not kinds:
            raise InputError(
                f"{where}: {quoted(label)} looks like a summary of the rows above. Delete the row or, "
                "if it is a case, rename it."
            )
        if label:
            found.add(at)
            rated[at] = False
        elif suspect := sorted(kinds & {"sum", "mean"}):
            raise InputError(
                f"{where} holds the {suspect[0]} of the ratings above it "
                f"({' and '.join(show(number_in(cell) or 0.0) for cell in cells)}). Delete the row or, "
                "if it is a case, move it up among the others."
            )
    return sorted(found)


def _summary_label(header: Header, row: Row, places: Sequence[int], position: int) -> str | None:
    """A word such as Total, in a column where it is no ordinary value."""
    for column in filled(row):
        label = identifier(row[column])
        if column not in places and _SUMMARY_LABEL.fullmatch(label):
            above = [identifier(cell_at(other, column)) for at, other in header.body if at < position]
            words = [text for text in above if text and number_in(text) is None]
            # Among repeated words, such as a third rater's grades, "average" is one more of them.
            is_a_grade = (
                len(set(words)) < len(words) and not is_total_label(label) and column != header.columns[0]
            )
            if label not in above and not is_a_grade and (len(label) > 1 or not words):
                return label
    return None


def _may_be_summary(
    header: Header,
    row: Row,
    places: Sequence[int],
    numbers: Sequence[Floats],
    columns: Sequence[Column],
    at: int,
    keep: NDArray[np.bool_],
) -> bool:
    """An unlabelled row that stands out: set apart, without its id, or with values that no case above has."""
    if np.count_nonzero(keep[:at]) < _FEWEST_ROWS_ABOVE or any(
        number_in(cell_at(row, place)) is None for place in places
    ):
        return False
    first_column = header.columns[0]
    lacks_id = not identifier(cell_at(row, first_column)) and identifier(header.values(first_column)[0])
    if lacks_id or (not keep[at - 1] and keep[: at // 2].all()):
        return True
    for values, column in zip(numbers, columns):
        value = values[int(column.index[at]) - column.offset]
        same = np.flatnonzero(values == value) + column.offset
        if any((column.index[:at] == position).any() for position in same.tolist()):
            continue
        above = values[column.positions()[:at]]
        above = above[~np.isnan(above)]
        off_the_grid = (above * 2 % 1 == 0).all() and (value * 2 % 1 or (value % 1 and not (above % 1).any()))
        if len(above) and (off_the_grid or value > 1.5 * above.max() + 1):
            return True
    return False


def _statistics_equal_to(cell: Any, above: Floats) -> set[str]:
    """The statistics of the values above that the cell shows, to its own decimals. An empty cell shows any."""
    known = above[~np.isnan(above)]
    statistics: dict[str, Any] = {"count": len(above), "rated": len(known), "sum": known.sum()}
    if len(known) > 1:
        statistics |= {
            "mean": known.mean(),
            "median": np.median(known),
            "min": known.min(),
            "max": known.max(),
        }
        statistics |= {"sd": known.std(ddof=1), "population sd": known.std(), "variance": known.var(ddof=1)}
    number = number_in(cell)
    if number is None:
        return set() if identifier(cell) else set(statistics)
    decimals = len(show(number).partition(".")[2])
    tolerance = 0.5 * 10.0 ** -max(decimals, 1) + 1e-9
    return {name for name, value in statistics.items() if abs(value - number) <= tolerance}


def footnote_rows(header: Header, places: Sequence[int], tail: list[tuple[int, Row]]) -> list[int]:
    """A lone text under the table, in a column of numbers or codes, is no unrated case."""
    found = []
    for at, row in reversed(tail):
        column, *others = filled(row)
        above = Below(header.values(column)[: max(1, at - len(tail))], ())
        if (
            others
            or column in places
            or not (above.could_be_headed_by(row[column]) and above.is_unlike(row[column]))
        ):
            break
        found.append(at)
    return found
