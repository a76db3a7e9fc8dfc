"""Whether the first cells of two ranges are the raters' names or a pair of ratings."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from xlkappa.core.labels import carried_numbers
from xlkappa.core.scale import Declaration
from xlkappa.core.values import ERROR_WORDS, MISSING_WORDS, key_of, read_value, show, tidy

_LEADING_ZERO = re.compile(r"0[0-9]")


def is_header(first: Any, second: Any, below: Iterable[Any], declared: Declaration) -> bool:
    """Two different texts that are no category, occur nowhere below, and are not written like the ratings."""
    if not (isinstance(first, str) and isinstance(second, str)):
        return False
    names = {tidy(first).lower(), tidy(second).lower()}
    missing = {show(code).lower() for code in (*MISSING_WORDS, *declared.missing)}
    if len(names) < 2 or "" in names or names <= missing or names & ERROR_WORDS:
        return False
    texts = texts_among(below)
    return not any(_is_declared(name, declared) or written_like(name, texts) for name in names)


def texts_among(cells: Iterable[Any]) -> set[str]:
    return {tidy(str(cell)).lower() for cell in cells if isinstance(cell, str | bool)} - {""}


def written_like(text: str, ratings: Collection[str]) -> bool:
    """Whether the text is one of these ratings, or another of their kind: Stage 4 among Stage 2."""
    if text in ratings:
        return True
    numbers = [rating for rating in ratings if isinstance(read_value(rating), float)]
    if isinstance(read_value(text), float):
        return any(_LEADING_ZERO.match(number) or not _LEADING_ZERO.match(text) for number in numbers)
    return any(carried_numbers([text, word]) for word in set(ratings).difference(numbers))


def _is_declared(text: str, declared: Declaration) -> bool:
    value = read_value(text)
    if value is None or (isinstance(value, float) and _LEADING_ZERO.match(text)):
        return False  # 001 is a rater's number, even where 1 is a category
    if declared.bounds and isinstance(value, float):
        return declared.bounds[0] <= value <= declared.bounds[1]
    return key_of(value) in map(key_of, declared.categories)
