"""A variable that holds each case's squared distance: its frequencies, mean and standard deviation."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from xlkappa.spss.figures import Family, Figure, Quantity, Reading
from xlkappa.spss.finding import words
from xlkappa.spss.finding.taking import Place, Source
from xlkappa.spss.table import Label, Printed, read_printed

_READINGS = (Reading.STEPS, Reading.SHARES)
_COMPUTED = re.compile(
    r"COMPUTE\s+(\w+)\s*=\s*\(*\s*(?:ABS\s*)?\(\s*([^\W\d]\w*)\s*-\s*([^\W\d]\w*)\s*\)"
    r"(?:\s*/\s*\d+\s*\))?\s*\*\*\s*2\b",
    re.IGNORECASE,
)
_SQUARE, _APART = r"(sq|quadr)", r"(dist|diff|disagree|penalt|abstand)"
_PLAIN_NAME = re.compile(rf"{_SQUARE}.{{0,20}}{_APART}|{_APART}.{{0,20}}{_SQUARE}")
_POSSIBLE_NAME = re.compile(r"(d|dist|diff|distance)_?(2|sq)$|penalt|disagree")
_FREQUENCY_COLUMNS = ("frequency", "percent", "valid percent", "cumulative percent")


class Entry(NamedTuple):
    source: Source
    place: Place
    name: str
    quantity: Quantity
    share: bool = False


class Variable(NamedTuple):
    """All that the output prints about one variable."""

    label: Label
    entries: list[Entry]

    def figures(self) -> Iterator[Figure]:
        for source, place, name, quantity, share in self.entries:
            yield from source.take(place, f"{self.label.text}: {name}", quantity, _READINGS, share)

    def values(self) -> list[Printed]:
        found = [entry.quantity.distance for entry in self.entries if entry.quantity.distance]
        ends = [entry for entry in self.entries if entry.quantity.statistic in ("minimum", "maximum")]
        return found + [entry.source.table.cells[entry.place] for entry in ends]


def computed_distances(syntax: str) -> dict[str, tuple[Label, Label]]:
    return {found[1].lower(): (Label(found[2]), Label(found[3])) for found in _COMPUTED.finditer(syntax)}


def is_squared_distance(variable: Variable, beside_kappa: bool) -> bool:
    """By its name or its values. Any 0/1 item holds squares, and D2 is a common name for a question."""
    names = words.names_of(variable.label)
    if any(map(_PLAIN_NAME.search, names)):
        return True
    values = sorted({printed.value: printed for printed in variable.values()}.values())
    if not beside_kappa or (values and values[0].value != 0):
        return False
    if any(map(_POSSIBLE_NAME.search, names)):
        return True
    return len(values) > 2 and any(
        all(printed.matches(step**2 / span**2) for step, printed in enumerate(values[:4]))
        for span in range(1, 11)
    )


def described_variables(sources: list[Source]) -> list[Variable]:
    found: dict[str, Variable] = {}
    for source in sources:
        for label, entries in _frequencies(source) or _summaries(source):
            # The same statistic twice means split-file groups, which cannot be told apart here.
            if entries and len({entry.quantity for entry in entries}) == len(entries):
                found.setdefault(words.squash(label.text), Variable(label, [])).entries.extend(entries)
    return list(found.values())


def _frequencies(source: Source) -> list[Variable]:
    table = source.table
    if (
        len(table.columns) != 4
        or not table.columns[0]
        or not words.FREQUENCY.match(table.columns[0][-1].word)
    ):
        return []
    if not all(table.rows):
        return []
    last = table.cells.get((len(table.rows) - 1, 0))
    totals = [at for at, row in enumerate(table.rows) if words.TOTAL.match(row[-1].word)]
    missing = [at for at, row in enumerate(table.rows) if any(words.MISSING.match(x.word) for x in row[:-1])]
    values = {at: _value(row[-1]) for at, row in enumerate(table.rows[: min(totals + missing, default=None)])}
    if len(totals) > 2 or not all(values.values()) or last is None:
        return []
    decimals = max((value.decimals or 0 for value in values.values() if value), default=0)
    cases = last.value if totals else math.nan
    share = source.holds_shares([(at, column) for at in range(len(table.rows)) for column in (1, 2, 3)])
    entries = []
    for at, row in enumerate(table.rows):
        if value := values.get(at):
            value = value._replace(decimals=None if value.decimals is None else decimals)
            statistics, name = _FREQUENCY_COLUMNS, f"value {row[-1].text}"
        elif at in missing and len(missing) > 1 and at not in totals:
            continue
        else:
            name = "missing" if at in missing else "total" if missing and at > missing[0] else "valid"
            statistics = (name, f"{name} percent", "whole" * (name == "valid"), "")
        for column, statistic in enumerate(statistics):
            if statistic and (at, column) in table.cells:
                quantity = Quantity(Family.DISTANCE, statistic, distance=value, cases=cases, power=2)
                place_name = f"{name}, {_FREQUENCY_COLUMNS[column]}" if value or column else f"{name} cases"
                entries.append(Entry(source, (at, column), place_name, quantity, share and column > 0))
    first = table.rows[0][0]
    return [Variable(first if first.variable and first.code is None else Label(table.title), entries)]


def _value(label: Label) -> Printed | None:
    return Printed(label.code) if isinstance(label.code, float) else read_printed(label.text)


def _summaries(source: Source) -> list[Variable]:
    """FREQUENCIES has its statistics in the rows, and DESCRIPTIVES in the columns."""
    table = source.table
    in_rows = [_summary_statistic(row) for row in table.rows]
    in_columns = [_summary_statistic(column) for column in table.columns]
    if "mean" not in in_rows + in_columns:
        return []
    found: dict[Label, Variable] = {}
    for row, column in table.cells:
        statistic = in_rows[row] if "mean" in in_rows else in_columns[column]
        beside = table.columns[column] if "mean" in in_rows else table.rows[row]
        named = [label for label in (*beside, *table.rows[row]) if label.variable and label.code is None]
        named += [label for label in beside[-1:] if label.text] + [Label(note) for note in table.notes[:1]]
        if statistic and named:
            quantity = Quantity(Family.DISTANCE, statistic, power=2)
            name = {"sd": "standard deviation", "valid": "N"}.get(statistic, statistic)
            entry = Entry(source, (row, column), name, quantity)
            found.setdefault(named[0], Variable(named[0], [])).entries.append(entry)
    return list(found.values())


def _summary_statistic(path: tuple[Label, ...]) -> str:
    names = [label.word for label in path if not label.variable and label.word != "statistic"]
    word = names[-1] if names else ""
    if word == "n" or words.VALID.match(word.removeprefix("n ")):
        return "valid"
    if words.MISSING.fullmatch(word):
        return "missing"
    return next((name for name, pattern in words.SUMMARY_OF.items() if pattern.match(word)), "")
