"""The write-up in APA style. The workbook fills in the same sentences by formula."""

import math
from collections.abc import Callable

from xlkappa.core.rounding import bounded, fixed, percent
from xlkappa.core.values import show
from xlkappa.report.analysis import Analysis

# Landis and Koch (1977): each word holds from its bound up, on kappa to two decimals.
GRADES = (
    (0.0, "slight"),
    (0.21, "fair"),
    (0.41, "moderate"),
    (0.61, "substantial"),
    (0.81, "almost perfect"),
)
BELOW_ZERO = "poor"
DECIMALS = 6  # of weights and scores

METHOD_NAMES = {
    "adjusted": "adjusted Wilson interval",
    "asymptotic": "asymptotic interval",
    "cluster": "adjusted Wilson interval allowing for clusters",
}
INTERVAL = "{level}% CI [{low}, {high}] ({method})"
NO_INTERVAL = "no interval, as there is only one cluster"
CONCISE = (
    "Agreement between {first} and {second} ({order}: {categories}; N = {n}) was {symbol} = {kappa} "
    "({weights}), {interval}; {agreement}."
)
CONCISE_UNDEFINED = (
    "Kappa for {first} and {second} ({order}: {categories}; N = {n}) was undefined, because no disagreement "
    "was expected by chance; {agreement}."
)
EXACT = "the ratings were identical in {exact} of cases"
NEAR = " and within one category in {near}"
DIRECTION = ", with {second} higher in {higher} and lower in {lower}"
DESIGN = "{first} and {second} each rated the same cases (N = {n}) in {order}: {categories}."
SCORES = " The categories were scored {scores}."
LEFT_OUT = " Cases with a missing rating (n = {left_out}) were left out."
CLUSTERED = " The cases were grouped in clusters (n = {clusters})."
METHOD = " Agreement was measured by Cohen's kappa ({weights})."
MATRIX = " The disagreement weights, with a row for each of {first}'s categories, were [{matrix}]."
RATIONALE = " The reason for these weights: {rationale}"
RESULT = (
    " Observed disagreement was {do}, against {de} expected by chance, so {symbol} = {kappa}, {interval}."
)
GRADE = " In the terms of Landis and Koch (1977), the estimate is {grade}, and the interval {grade_range}."
GRADE_SAME, GRADE_SPAN = "is {low_grade} throughout", "runs from {low_grade} to {high_grade}"
UNDEFINED = " Kappa was undefined, because no disagreement was expected by chance."
CLOSING = " Overall, {agreement}."
ORDERED, UNORDERED = "ordered categories", "unordered categories"


def grade(kappa: float) -> str:
    rounded = float(fixed(kappa, 2).replace(",", ""))
    return next((word for bound, word in reversed(GRADES) if rounded >= bound), BELOW_ZERO)


def grade_sentence(analysis: Analysis) -> str:
    """The verbal grade with its source, for the interval too. Empty without an interval."""
    interval = analysis.interval
    if not interval.defined:
        return ""
    low, high = grade(interval.low), grade(interval.high)
    grade_range = (GRADE_SAME if low == high else GRADE_SPAN).format(low_grade=low, high_grade=high)
    return GRADE.format(grade=grade(analysis.ledger.kappa), grade_range=grade_range)


def concise(analysis: Analysis) -> str:
    fill = _filler(analysis)
    text = fill(CONCISE if analysis.ledger.de else CONCISE_UNDEFINED)
    return text + _weight_details(analysis, fill)


def expanded(analysis: Analysis) -> str:
    ledger, fill = analysis.ledger, _filler(analysis)
    sentences = [
        fill(DESIGN),
        fill(LEFT_OUT) if ledger.n_left_out else "",
        fill(CLUSTERED) if ledger.clusters is not None else "",
        fill(METHOD),
        _weight_details(analysis, fill),
        fill(RATIONALE) if analysis.study.rationale else "",
        fill(RESULT) + grade_sentence(analysis) if ledger.de else UNDEFINED,
        fill(CLOSING),
    ]
    return "".join(sentences)


def _weight_details(analysis: Analysis, fill: Callable[[str], str]) -> str:
    """What a reader needs, beyond the weights' name, to repeat the calculation."""
    ledger = analysis.ledger
    if ledger.weights.power is None:
        return fill(MATRIX)
    return fill(SCORES) if ledger.weights.power and not ledger.scale.equal_steps else ""


def _number(value: float) -> str:
    return fixed(value, DECIMALS).replace(",", "").rstrip("0").rstrip(".")


def _filler(analysis: Analysis) -> Callable[[str], str]:
    ledger, diagnostics, interval = analysis.ledger, analysis.diagnostics, analysis.interval
    rationale = analysis.study.rationale.strip()
    pieces = {
        "first": ledger.raters[0],
        "second": ledger.raters[1],
        "order": ORDERED if ledger.scale.ordered else UNORDERED,
        "categories": ", ".join(ledger.categories),
        "scores": ", ".join(map(_number, ledger.scale.scores)),
        "n": fixed(ledger.n, 0),
        "left_out": fixed(ledger.n_left_out, 0),
        "clusters": "" if ledger.clusters is None else fixed(ledger.clusters.size, 0),
        "weights": str(ledger.weights),
        "symbol": "κ" if ledger.weights.power == 0 else "κw",
        "rationale": rationale if rationale.endswith((".", "!", "?")) else f"{rationale}.",
        "kappa": "" if math.isnan(ledger.kappa) else bounded(ledger.kappa, 2),
        "do": fixed(ledger.do, 3),
        "de": fixed(ledger.de, 3),
        "agreement": EXACT.format(exact=percent(diagnostics.exact_agreement)),
        "interval": NO_INTERVAL,
    }
    if ledger.weights.power is None:
        pieces["matrix"] = "; ".join(", ".join(map(_number, row)) for row in ledger.weights.matrix.tolist())
    if ledger.scale.ordered:
        higher, lower = fixed(diagnostics.second_higher, 0), fixed(diagnostics.second_lower, 0)
        if len(ledger.scale) > 2:
            pieces["agreement"] += NEAR.format(near=percent(diagnostics.within_one))
        if diagnostics.exact_agreement < 1:
            pieces["agreement"] += DIRECTION.format(second=ledger.raters[1], higher=higher, lower=lower)
    if interval.defined:
        low, high, method = bounded(interval.low, 2), bounded(interval.high, 2), METHOD_NAMES[interval.method]
        pieces["interval"] = INTERVAL.format(
            level=show(interval.level * 100), low=low, high=high, method=method
        )
    return lambda sentence: sentence.format_map(pieces)
