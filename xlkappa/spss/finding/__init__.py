"""Finding figures in tables, whichever reader they came from."""

from collections.abc import Iterable

from xlkappa.spss.figures import Analysis, Family, Findings
from xlkappa.spss.finding import commands, distances, measures, words
from xlkappa.spss.finding.crosstabs import find_crosstabs, is_named_crosstab
from xlkappa.spss.finding.taking import Source
from xlkappa.spss.table import Label, Output

Pair = tuple[Label, Label]


def find_figures(output: Output, raters: Pair | None = None) -> Findings:
    """`raters` are the variables of an outside reference, whose figures need no crosstab."""
    tables = (t for t in output.tables if (t.cells or t.kind or is_named_crosstab(t)) and t.title != "Notes")
    sources = [Source(table, position) for position, table in enumerate(tables)]
    finder = _Finder(raters)
    others = finder.take_crosstabs(sources)
    for source in others:
        finder.take_weighted(source)
        finder.take_correlations(source)
    finder.take_distances([source for source in others if not source.taken], output.syntax)
    analyses = sorted((each for each in finder.analyses if each.figures), key=lambda each: each.position)
    return Findings(analyses, [rest for source in sources for rest in source.remainder()])


def same_pair(a: Pair | None, b: Pair | None) -> bool:
    """In either order."""
    return bool(a and b and any(all(map(words.same_variable, a, order)) for order in (b, b[::-1])))


class _Finder:
    def __init__(self, raters: Pair | None) -> None:
        self.raters = raters
        self.analyses: list[Analysis] = []
        self.by_name: dict[str, list[Analysis]] = {}

    def add(self, analyses: list[Analysis]) -> list[Analysis]:
        self.analyses += analyses
        for analysis in analyses:
            for name in {name for label in analysis.variables or () for name in words.names_of(label)}:
                self.by_name.setdefault(name, []).append(analysis)
        return analyses

    def take_crosstabs(self, sources: list[Source]) -> list[Source]:
        """Take what CROSSTABS prints, in its order, and return the other tables."""
        others: list[Source] = []
        summaries: list[tuple[Source, list[Analysis]]] = []
        layers: list[Analysis] = []  # of the crosstab that measures would belong to
        seen: set[str] = set()
        for source in sources:
            table, new = source.table, []
            if measures.is_case_summary(table):
                summaries.append((source, []))
                layers = []
            elif measures.is_measures(table):
                headings = words.squash("".join(path[-1].text for path in table.columns if path))
                if not layers or headings in seen:  # a second such table is another crosstab's
                    alone = summaries and not summaries[-1][1]
                    variables = measures.summary_variables(summaries[-1][0].table) if alone else None
                    new = [Analysis(variables, position=source.position)]
                measures.take_measures(source, new or layers)
                seen = {headings} | (set() if new else seen)
            elif new := find_crosstabs(source):
                seen = set()
            else:
                others.append(source)
                if is_named_crosstab(table):
                    source.reason = "These could not be read as crosstabs with their totals."
                if "directional" not in table.title.lower():
                    layers = []
            layers = self.add(new) or layers
            if summaries:
                summaries[-1][1].extend(new)
        for source, analyses in summaries:
            measures.take_case_summary(source, analyses)
        return others

    def take_weighted(self, source: Source) -> None:
        for row in commands.weighted_rows(source.table):
            analysis = self.named(row.variables, source) if row.variables else self.agreement(source)
            analysis = analysis or self.add([Analysis(row.variables, position=source.position)])[0]
            analysis.figures += commands.weighted_figures(source, row)

    def take_correlations(self, source: Source) -> None:
        for entry in commands.correlations(source.table):
            source.reason = "No crosstab or reference has these pairs of variables."
            analysis = self.named(entry.variables, source)
            if not analysis and same_pair(entry.variables, self.raters):
                analysis = self.add([Analysis(entry.variables, position=source.position)])[0]
            if analysis:
                analysis.figures += commands.correlation_figures(source, entry)

    def take_distances(self, sources: list[Source], syntax: str) -> None:
        computed = distances.computed_distances(syntax)
        beside_kappa = bool(self.raters) or any(map(_has_kappa, self.analyses))
        for variable in distances.described_variables(sources):
            source = variable.entries[0].source
            pair = next((computed[name] for name in words.names_of(variable.label) if name in computed), None)
            if pair or distances.is_squared_distance(variable, beside_kappa):
                analysis = (pair and self.named(pair, source)) or self.agreement(source)
                analysis = analysis or self.add([Analysis(pair, position=source.position)])[0]
                analysis.figures += variable.figures()

    def named(self, variables: Pair, source: Source) -> Analysis | None:
        candidates = (each for name in words.names_of(variables[0]) for each in self.by_name.get(name, ()))
        return _nearest((each for each in candidates if same_pair(each.variables, variables)), source)

    def agreement(self, source: Source) -> Analysis | None:
        """The analysis that a table with no variables' names is about, unless there are several pairs."""
        whole = [each for each in self.analyses if each.is_whole and each.figures]
        candidates = [each for each in whole if _has_kappa(each)] or whole
        if len({each.title for each in candidates}) > 1:
            return None
        return _nearest(candidates, source)


def _has_kappa(analysis: Analysis) -> bool:
    return analysis.has(Family.KAPPA, Family.WEIGHTED)


def _nearest(analyses: Iterable[Analysis], source: Source) -> Analysis | None:
    """The last before the table, or else the first after it."""
    return min(
        (analysis for analysis in analyses if analysis.is_whole),
        key=lambda each: (each.position > source.position, abs(each.position - source.position)),
        default=None,
    )
