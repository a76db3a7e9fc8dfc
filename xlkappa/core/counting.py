"""The only code that looks at individual rows: ratings in, a ledger out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlkappa.core.errors import InputError, listing, option, quoted
from xlkappa.core.inference import categorical_order, in_codes, settle_scale, shared_value_labels
from xlkappa.core.ledger import Clusters, Ledger, LeftOut, Rows
from xlkappa.core.ratings import CHUNK, Column, Ratings
from xlkappa.core.scale import Declaration
from xlkappa.core.seen import Seen
from xlkappa.core.values import MISSING_WORDS, Integers, UnreadableValueError, identifier, read_value, show
from xlkappa.core.weights import make_weights, read_weights

MAX_PAIRS = 10**15  # floating point counts exactly up to here
_LARGEST_JOINT_TABLE = 1 << 18


def analyse(ratings: Ratings, declared: Declaration, weights: Any, *, keep_rows: bool = False) -> Ledger:
    """Settle the scale, count the pairs and weigh them. Case ids imply `keep_rows`."""
    given_weights = read_weights(weights)
    first, second = ratings.first, ratings.second
    if not len(first):
        raise InputError("There are no ratings. Give two columns with one row for each rated case.")
    counts = None if ratings.counts is None else _row_counts(ratings.counts, first, second)
    left, right, frequency = _pairs(first, second, counts)
    right = right + len(first.values)
    used = np.zeros(len(first.values) + len(second.values), bool)
    used[left] = used[right] = True

    if names := shared_value_labels(first, second):
        declared = in_codes(declared, names)
    order = categorical_order(ratings, declared)
    seen = Seen((first, second), used, declared.categories or order, declared.missing)
    if not seen.words and not seen.is_number.any():
        raise _no_pairs(ratings)
    needs_order = not isinstance(given_weights, float) or given_weights != 0
    scale = settle_scale(
        seen, declared, names, order=order, is_table=ratings.is_table, needs_order=needs_order
    )
    codes = seen.codes(scale)

    size = len(scale)
    table = np.bincount(codes[left] * (size + 1) + codes[right], frequency, (size + 1) ** 2)
    table = table.astype(np.int64).reshape(size + 1, size + 1)  # the last row and column hold the missing
    rows = None
    if keep_rows or ratings.clusters is not None or ratings.ids is not None:
        codes[codes == size] = -1
        rows = Rows(codes[first.positions()], codes[second.positions() + len(first.values)], counts, ratings)
    *only_first, both = table[size].tolist()
    ledger = Ledger(
        scale=scale,
        weights=make_weights(given_weights, scale),
        counts=table[:size, :size].copy(),
        raters=(first.name, second.name),
        left_out=LeftOut(sum(only_first), sum(table[:size, size].tolist()), both),
        rows=rows,
        clusters=None
        if rows is None or ratings.clusters is None
        else _clusters(ratings.clusters, rows, size),
        source_notes=ratings.notes,
    )
    if not ledger.n:
        raise _no_pairs(ratings)
    if not scale.ordered and size > 2 and not ledger.row_shares @ ledger.column_shares:
        raise InputError(
            f"{quoted(first.name)} and {quoted(second.name)} have no label in common, among {listing(scale.labels)}. "
            f"Write the same category the same way for both or, if it is so, list them in {option('categories')}."
        )
    return ledger


def _no_pairs(ratings: Ratings) -> InputError:
    return InputError(
        f"No case has a rating from both {quoted(ratings.first.name)} and {quoted(ratings.second.name)}. "
        f"Check that these are the right columns, and that {option('missing')} does not leave out everything."
    )


def _pairs(
    first: Column, second: Column, counts: Integers | None
) -> tuple[Integers, Integers, Integers | None]:
    """Pairs of value positions and how often each stands for a case: merged where that is cheaper."""
    width = len(second.values)
    cells = len(first.values) * width
    if counts is not None or cells > min(_LARGEST_JOINT_TABLE, len(first) // 2):
        return first.positions(), second.positions(), counts
    joint = np.zeros(cells, np.intp)
    step = max(CHUNK, 4 * cells)
    base = first.offset * width + second.offset
    for start in range(0, len(first), step):
        cell = np.multiply(first.index[start : start + step], width, dtype=np.intp)
        cell += second.index[start : start + step]
        if base:
            cell -= base
        joint += np.bincount(cell, minlength=cells)
    occupied = joint.nonzero()[0]
    left, right = np.divmod(occupied, width)
    return left, right, joint[occupied]


def read_count(raw: object) -> float:
    """A whole number of cases, or NaN."""
    try:
        value = read_value(raw)
    except UnreadableValueError:
        return np.nan
    if isinstance(value, float) and value >= 0 and abs(value - round(value)) < 1e-9:
        return round(value)
    return np.nan


def bad_count(where: str, raw: object) -> InputError:
    shown = show(raw) if isinstance(raw, float) else identifier(raw)
    if shown in ("", "nan"):
        return InputError(f"{where}: an empty cell is not a count. Put 0 there if there were no such cases.")
    return InputError(
        f"{where}: {quoted(shown)} is not a count. "
        "Counts are whole and not negative: give numbers of cases, not percentages or proportions."
    )


def check_total(counts: NDArray[np.float64]) -> NDArray[np.int64]:
    if counts.sum() > MAX_PAIRS:
        raise InputError(f"The counts add up to more than {MAX_PAIRS:,}. Check that they are counts.")
    return counts.astype(np.int64)


def _row_counts(column: Column, first: Column, second: Column) -> NDArray[np.int64]:
    counts = np.array([read_count(value) for value in column.values], float)[column.positions()]
    for row in np.flatnonzero(np.isnan(counts)).tolist():
        if any(identifier(each.cell(row)) for each in (column, first, second)):
            raise bad_count(column.where(row), column.cell(row))
        counts[row] = 0  # an empty row
    return check_total(counts)


def _clusters(column: Column, rows: Rows, size: int) -> Clusters:
    counts = np.ones(len(column), np.int64) if rows.counts is None else rows.counts
    kept = np.flatnonzero(rows.used & (counts > 0))
    numbers = {word.lower(): -1 for word in ("", *MISSING_WORDS)}
    by_value = [numbers.setdefault(identifier(value).lower(), len(numbers)) for value in column.values]
    members = np.array(by_value)[column.positions()[kept]]
    if (members < 0).any():
        raise InputError(
            f"{column.where(int(kept[np.argmax(members < 0)]))} names no cluster. Give every rated case one."
        )
    present = np.bincount(members) > 0
    return Clusters(
        name=column.name,
        size=int(present.sum()),
        members=(np.cumsum(present) - 1)[members],
        cells=rows.first[kept] * size + rows.second[kept],
        counts=counts[kept],
    )
