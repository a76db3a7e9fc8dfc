"""The tables that CROSSTABS prints around a crosstab: its cases, and its measures and tests."""

import math
import re
from collections.abc import Iterator

from xlkappa.spss.figures import Analysis, Family, Figure, Quantity, Reading
from xlkappa.spss.finding import words
from xlkappa.spss.finding.taking import Source
from xlkappa.spss.table import CROSSED, Headings, Label, Table

STATISTIC_NAMES = {
    "value": "",
    "se": ", standard error",
    "t": ", T",
    "z": ", z",
    "p": ", p",
    "df": ", df",
    "low": ", lower bound",
    "high": ", upper bound",
}
_CASES = ("valid", "valid percent", "missing", "missing percent", "total", "total percent")
_COLUMNS = {
    "": re.compile(r"monte carlo|bootstrap|bias|point prob|1-(sided|tailed)"),
    "exact p": re.compile(r"exa[ck]t"),
    "low": re.compile(r"lower|unter|inferior|inférieure"),
    "high": re.compile(r"upper|ober|superior|supérieure"),
    "se": re.compile(r"\berr|fehler|^a?se\d?$"),
    "p": re.compile(r"\bsig|^p\b|\bp.value"),
    "t": re.compile(r"\b[tz][a-d]?$|^t\b"),
    "df": re.compile(r"^(df|gl|ddl)$"),
    "value": re.compile(r"(value|wert|valor|valeur|valore|kappa)[a-d]?$"),
}


def column_statistics(table: Table, usual_order: tuple[str, ...]) -> list[str]:
    """What each column holds: by its heading, or in another language by its place."""
    found: list[str | None] = []
    for path in table.columns:
        spanning = " ".join(label.word for label in path)
        texts = [path[-1].word, spanning] if path and not _COLUMNS[""].search(spanning) else [spanning]
        found.append(next((name for t in texts for name, known in _COLUMNS.items() if known.search(t)), None))
    if None in found[: len(usual_order)] and all(a in (None, b) for a, b in zip(found, usual_order)):
        found[: len(usual_order)] = usual_order[: len(found)]
    return [name or "" for name in found]


def _family(row: Headings) -> Family | None:
    name = row[-1].word if row and row[-1].code is None and not row[-1].variable else ""
    if re.search(r"\d\d", name):  # a figure that was taken for part of its heading
        return None
    if words.VALID_CASES.search(name):
        return Family.CASES
    if words.KAPPA.search(name) and "weighted" not in name:
        return Family.KAPPA
    if words.SPEARMAN.search(name):
        return Family.SPEARMAN
    if words.PEARSON.match(name):
        return Family.PEARSON
    return Family.BOWKER if "bowker" in name else Family.MCNEMAR if "mcnemar" in name else None


def is_measures(table: Table) -> bool:
    if table.kind:
        return bool(re.match(r"Symmetric Measures|Chi.Square Tests", table.kind))
    families = set(map(_family, table.rows))
    if families & {Family.CASES, Family.KAPPA, Family.BOWKER}:
        return True
    return bool(families & {Family.PEARSON, Family.SPEARMAN}) and "se" in column_statistics(table, ())


def contents(table: Table) -> set[str]:
    """What one crosstab cannot have twice: a table with these columns, or any of these measures."""
    columns = words.squash("".join(path[-1].text for path in table.columns if path))
    return {columns, *filter(None, map(_family, table.rows))} - {Family.CASES}


def take_measures(source: Source, layers: list[Analysis]) -> None:
    """Give each row's figures to the layer that its headings name."""
    table = source.table
    by_key = {words.path_key(analysis.layer): analysis for analysis in layers}
    lengths = sorted(set(map(len, by_key)), reverse=True)
    rows: dict[tuple[Analysis, Family], list[int]] = {}
    for at, row in enumerate(table.rows):
        key = words.path_key(row)
        owner = next((by_key[key[:length]] for length in lengths if key[:length] in by_key), None)
        if owner and (family := _family(row)):
            rows.setdefault((owner, family), []).append(at)
    tests = column_statistics(table, ("value", "df", "p"))
    measures = column_statistics(table, ("value", "se", "t", "p"))
    for (analysis, family), (at, *others) in rows.items():
        if others:
            source.reason = "These have groups that no crosstab beside them has."
        else:
            statistics = tests if family in (Family.BOWKER, Family.MCNEMAR) else measures
            analysis.figures += _row_figures(source, at, family, statistics)


def _row_figures(source: Source, row: int, family: Family, statistics: list[str]) -> Iterator[Figure]:
    if family is Family.CASES:
        yield from source.take((row, 0), "N of valid cases", Quantity(family, "valid"))
        return
    known = {Family.BOWKER: ("value", "df", "p"), Family.MCNEMAR: ("exact p",)}
    readings = (Reading.FILLED_PAIRS, Reading.ALL_PAIRS) if family is Family.BOWKER else ()
    for column, statistic in enumerate(statistics):
        if statistic in known.get(family, ("value", "se", "t", "p")):
            statistic = statistic.removeprefix("exact ")
            name = family[0].upper() + family[1:] + STATISTIC_NAMES[statistic]
            quantity = Quantity(family, statistic, power=0 if family is Family.KAPPA else None)
            yield from source.take((row, column), name, quantity, readings)


def is_case_summary(table: Table) -> bool:
    """Three pairs of columns, valid, missing and total, for each crosstab."""
    crossed = all(CROSSED.search(" ".join(label.text for label in row)) for row in table.rows)
    return len(table.columns) == len(_CASES) and bool(table.cells) and crossed


def summary_variables(table: Table) -> tuple[Label, Label] | None:
    """The two variables, where the summary is of one crosstab without layers."""
    if len(table.rows) != 1 or len(names := CROSSED.split(table.rows[0][-1].text)) != 2:
        return None
    variables = table.rows[0][-1].variable.split() or ["", ""]
    return Label(names[0], None, variables[0]), Label(names[1], None, variables[-1])


def take_case_summary(source: Source, analyses: list[Analysis]) -> None:
    """Give each row to the analysis, among those that follow the summary, that it names."""
    source.reason = "No crosstab that was read belongs to these."
    by_key: dict[str, list[Analysis]] = {}
    for analysis in analyses:
        if analysis.variables:
            pair = words.squash("*".join(label.text for label in analysis.variables))
            by_key.setdefault(words.path_key(analysis.layer) + pair, []).append(analysis)
            # A layer variable's total: the summary names that variable after the pair.
            if analysis.layer and words.TOTAL.match(analysis.layer[-1].word):
                by_key.setdefault(words.path_key(analysis.layer[:-1]) + pair + "*", []).append(analysis)
    for at, row in enumerate(source.table.rows):
        key = words.path_key(row[:-1]) + words.squash(row[-1].text)
        for name in (key, key.rpartition("*")[0] + "*"):
            if by_key.get(name):
                by_key[name].pop(0).figures[:0] = _case_figures(source, at)
                break
        else:
            if len(source.table.rows) == len(analyses) == 1 and key.count("*") == 1 and analyses[0].is_whole:
                analyses[0].figures[:0] = _case_figures(source, at)


def _case_figures(source: Source, row: int) -> Iterator[Figure]:
    total = source.table.cells.get((row, _CASES.index("total")))
    share = source.holds_shares([(row, column) for column in (1, 3, 5)])
    for column, statistic in enumerate(_CASES):
        kind, _, percent = statistic.partition(" ")
        name = f"{kind.capitalize()} cases" + ", percent" * bool(percent)
        quantity = Quantity(Family.CASES, statistic, cases=total.value if total else math.nan)
        yield from source.take((row, column), name, quantity, share=share and bool(percent))
