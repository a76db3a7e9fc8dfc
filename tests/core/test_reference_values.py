import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import xlkappa
from tests.support import SECOND_EXAMPLE, WORKED_EXAMPLE, cases, pairs_of


@pytest.mark.parametrize(
    ("weights", "do", "de", "kappa", "se", "se_null", "z"),
    [
        ("unweighted", "287/649", "332307/421201", "146044/332307", 0.0250261145, 0.0199418324, 22.038355),
        ("linear", "155/1298", "149816/421201", "199037/299632", 0.0174386694, 0.0253165562, 26.238620),
        ("quadratic", "179/5192", "672827/3369608", "556656/672827", 0.0123709326, 0.0382597841, 21.624246),
    ],
)
def test_worked_example(weights, do, de, kappa, se, se_null, z):
    for ledger in (
        xlkappa.from_counts(WORKED_EXAMPLE, weights=weights),
        xlkappa.weighted_kappa(*pairs_of(WORKED_EXAMPLE), weights=weights),
    ):
        exact = [float(Fraction(figure)) for figure in (do, de, kappa)]
        assert [ledger.do, ledger.de, ledger.kappa] == pytest.approx(exact, abs=1e-14)
        assert [ledger.se, ledger.se_null] == pytest.approx([se, se_null], abs=5e-11)
        assert (ledger.n, ledger.z) == (649, pytest.approx(z, abs=5e-7))


@pytest.mark.parametrize(
    ("weights", "kappa"), [("unweighted", 199 / 304), ("linear", 382 / 487), ("quadratic", 356 / 401)]
)
def test_second_example(weights, kappa):
    assert xlkappa.from_counts(SECOND_EXAMPLE, weights=weights).kappa == pytest.approx(kappa, abs=1e-14)


@pytest.mark.parametrize("case", cases("published"), ids=lambda case: case["source"])
def test_published_tables(case):
    ledger = xlkappa.from_counts(case["counts"], weights=case["weights"])
    interval = ledger.interval(method="asymptotic")
    ours = {"kappa": ledger.kappa, "se": ledger.se, "ci_low": interval.low, "ci_high": interval.high}
    assert ledger.kappa == pytest.approx(float(Fraction(case["kappa_exact"])), abs=1e-14)
    for name in ours.keys() & case["printed"].keys():
        printed = case["printed"][name]
        assert f"{ours[name]:.{len(printed) - 2}f}" == printed


def as_array(values):
    return np.array(values, dtype=object if None in values or "" in values else None)


@pytest.mark.parametrize(
    "form", [list, as_array, pd.Series, lambda values: pd.Series(values, dtype="category")]
)
@pytest.mark.parametrize("case", cases("awkward"), ids=lambda case: case["what"])
def test_awkward_input(case, form):
    if "refused_naming" in case:
        with pytest.raises(xlkappa.InputError) as refusal:
            xlkappa.weighted_kappa(form(case["a"]), form(case["b"]), **case["options"])
        assert all(name in str(refusal.value) for name in case["refused_naming"])
        return
    ledger = xlkappa.weighted_kappa(form(case["a"]), form(case["b"]), **case["options"])
    assert ledger.n == case["n"]
    if case["kappa"] == "undefined":
        assert math.isnan(ledger.kappa)
        assert "same category" in repr(ledger)
    else:
        assert ledger.kappa == pytest.approx(float(Fraction(case["kappa"])), abs=1e-14)
