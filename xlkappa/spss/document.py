"""A check as JSON."""

import json
import math
from typing import Any

from xlkappa.spss.check import Check, Comparison, Section, Verdict
from xlkappa.spss.text import headline


def as_json(check: Check) -> str:
    order = list(Verdict)
    figures = [(at, each) for at, section in enumerate(check.sections) for each in section.comparisons]
    figures.sort(key=lambda found: order.index(found[1].verdict))
    document = {
        "status": check.status,
        "summary": headline(check),
        "differences": check.count(Verdict.DIFFERS),
        "matches": check.count(Verdict.MATCHES),
        "analyses": [_analysis(section) for section in check.sections],
        "figures": [_figure(each, at) for at, each in figures],
        "not_checked": [other._asdict() for other in check.others],
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _analysis(section: Section) -> dict[str, Any]:
    crosstab = section.analysis.crosstab
    return {
        "title": section.title,
        "reference": section.against,
        "crosstab": crosstab
        and {
            "rows": [label.text for label in crosstab.rows],
            "columns": [label.text for label in crosstab.columns],
            "counts": section.analysis.counts,
        },
        "kappas": {
            name: {"kappa": _number(ledger.kappa), "se": _number(ledger.se)}
            for name, ledger in section.kappas.items()
        },
        "notes": list(section.notes()),
    }


def _figure(comparison: Comparison, analysis: int) -> dict[str, Any]:
    figure = comparison.figure
    return {
        "analysis": analysis,
        "table": figure.table,
        "name": figure.name,
        "kind": figure.quantity.family,
        "statistic": figure.quantity.statistic,
        "printed": str(figure.printed),
        "value": _number(figure.printed.value),
        "tolerance": _number(figure.printed.tolerance),
        "ours": _number(comparison.ours),
        "verdict": comparison.verdict,
        "remark": comparison.remark,
        "causes": [cause._asdict() for cause in comparison.causes],
    }
