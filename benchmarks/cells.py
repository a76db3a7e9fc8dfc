"""WKAPPA on raw cell values, beside xlwings' default converter followed by scikit-learn."""

import importlib
import sys
from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np
import xlwings
from sklearn.metrics import cohen_kappa_score

from xlkappa.addin.functions import WKAPPA

ROWS = 100_000
TARGET = 15.0
WORDS = ("none", "mild", "moderate", "severe", "extreme")
Range = tuple[tuple[Any], ...]


def comparisons() -> Iterator[tuple[str, Callable[[], float], Callable[[], float], float]]:
    read = _default_converter()
    for size in (2, 5, 21, 101):
        a, b = (_range(codes.astype(float).tolist()) for codes in _codes(size))
        yield _pair(f"{size} categories", partial(WKAPPA, a, b), partial(_scikit_learn, read, a, b))

    # COM makes a new string for every cell.
    a, b = (_range([WORDS[code].encode().decode() for code in codes]) for codes in _codes(len(WORDS)))
    ours = partial(WKAPPA, a, b, None, ",".join(WORDS))
    yield _pair("words", ours, partial(_scikit_learn, read, a, b, WORDS))

    random = np.random.default_rng(1)
    a, b = (
        _range([name, *np.where(random.random(ROWS) < 0.05, np.array(None), codes.astype(float)).tolist()])
        for name, codes in zip(("Ann", "Ben"), _codes(5))
    )
    yield _pair("blanks and a header", partial(WKAPPA, a, b), partial(_complete_pairs, read, a, b))


def _pair(name: str, ours: Callable[[], float], theirs: Callable[[], float]) -> tuple[str, Any, Any, float]:
    if abs(ours() - theirs()) > 1e-12:
        raise AssertionError(f"{name}: {ours()} is not scikit-learn's {theirs()}")
    return f"WKAPPA, {ROWS:,} raw cells a rater, {name}", ours, theirs, TARGET


def _codes(size: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(size)
    first = random.integers(size, size=ROWS)
    return first, np.clip(first + random.integers(-1, 2, ROWS), 0, size - 1)


def _range(cells: list[Any]) -> Range:
    return tuple((cell,) for cell in cells)


def _scikit_learn(read: Callable[[Range], list[Any]], a: Range, b: Range, labels: Any = None) -> float:
    return cohen_kappa_score(read(a), read(b), labels=labels and list(labels), weights="quadratic")


def _complete_pairs(read: Callable[[Range], list[Any]], a: Range, b: Range) -> float:
    first, second = np.array(read(a)[1:], float), np.array(read(b)[1:], float)
    complete = ~np.isnan(first + second)
    return cohen_kappa_score(first[complete], second[complete], weights="quadratic")


def _default_converter() -> Callable[[Range], list[Any]]:
    """xlwings' own reading pipeline for Excel on Windows, which needs no more of Windows than its imports."""
    windows_only = "pythoncom pywintypes win32api win32con win32gui win32process win32timezone win32com"
    stand_ins = {name: mock.MagicMock(__file__=name) for name in [*windows_only.split(), "win32com.client"]}
    stand_ins["pywintypes"].TimeType = type("TimeType", (), {})
    stand_ins["xlwings._win32patch"] = mock.MagicMock()
    with (
        mock.patch.dict(sys.modules, {} if sys.platform == "win32" else stand_ins),
        mock.patch.multiple(
            "ctypes", create=True, **dict.fromkeys(["oledll", "windll", "PyDLL"], mock.DEFAULT)
        ),
    ):
        engine = SimpleNamespace(impl=importlib.import_module("xlwings._xlwindows").engine, name="excel")
    xlwings.engines.add(engine)
    return lambda cells: xlwings.conversion.read(None, cells, {})
