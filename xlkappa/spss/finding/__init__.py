"""Finding figures in tables, whichever reader they came from."""

from bisect import bisect_right, insort
from collections.abc import Sequence
from functools import cached_property
from itertools import product

from xlkappa.spss.figures import UNREAD_KAPPA, Analysis, Family, Findings, Unchecked
from xlkappa.spss.finding import commands, distances, measures, words
from xlkappa.spss.finding.crosstabs import find_crosstabs, is_named_crosstab
from xlkappa.spss.finding.taking import Source
from xlkappa.spss.table import Label, Output

Pair = tuple[Label, Label]
_NEIGHBOURS = 5


def find_figures(output: Output, raters: Pair | None = None) -> Findings:
    """`raters` are the variables of an outside reference, whose figures need no crosstab."""
    tables = (table for table in output.tables if table.cells or table.kind or table.unread)
    tables = (table for table in tables if not table.title.startswith(("Notes", "Output Created")))
    sources = [Source(table, position) for position, table in enumerate(tables)]
    finder = _Finder(raters)
    others = finder.take_crosstabs(sources)
    for source in others:
        finder.take_weighted(source)
        finder.take_correlations(source)
    finder.take_distances([source for source in others if not source.taken], output.syntax)
    analyses = sorted((each for each in finder.analyses if each.figures), key=_position)
    unchecked = [rest for source in sources for rest in source.remainder()]
    loose = "\n".join([output.syntax, *(note for table in output.tables for note in table.notes)])
    unchecked += [Unchecked(line, "", UNREAD_KAPPA, 0) for line in words.KAPPA_IN_TEXT.findall(loose)]
    return Findings(analyses, unchecked)


def same_pair(a: Pair | None, b: Pair | None) -> bool:
    """In either order."""
    return bool(a and b and any(all(map(words.same_variable, a, order)) for order in (b, b[::-1])))


def the_only_pair(analyses: Sequence[Analysis]) -> Pair | None:
    """The variables that all these analyses are about, or else all those with a kappa."""
    named = [each for each in analyses if each.variables]
    pairs = [each.variables for each in [each for each in named if each.has_kappa] or named]
    return pairs[0] if pairs and all(same_pair(pairs[0], pair) for pair in pairs) else None


class _Finder:
    def __init__(self, raters: Pair | None) -> None:
        self.raters = raters
        self.analyses: list[Analysis] = []
        self.by_pair: dict[frozenset[str], list[Analysis]] = {}  # in the output's order

    def add(self, analyses: list[Analysis]) -> list[Analysis]:
        self.analyses += analyses
        for analysis in analyses:
            for key in _keys(analysis.variables) if analysis.is_whole else ():
                insort(self.by_pair.setdefault(key, []), analysis, key=_position)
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
                contents = measures.contents(table)
                if not layers or contents & seen:  # a second such table is another crosstab's
                    alone = summaries and not summaries[-1][1]
                    variables = measures.summary_variables(summaries[-1][0].table) if alone else None
                    new = [Analysis(variables, position=source.position)]
                measures.take_measures(source, new or layers)
                seen = contents | (set() if new else seen)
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
            analysis = self.analysis_of(row.variables or self.subject, source)
            analysis.figures += commands.weighted_figures(source, row)

    def take_correlations(self, source: Source) -> None:
        for entry in commands.correlations(source.table):
            source.reason = "No crosstab or reference has these pairs of variables."
            if not (self.around(entry.variables, source) or same_pair(entry.variables, self.raters)):
                continue
            figures = list(commands.correlation_figures(source, entry))
            # A matrix that has another N than the crosstab was computed on other cases.
            sizes = [figure.printed.value for figure in figures if figure.quantity.is_of_cases]
            fitting = (each for each in self.around(entry.variables, source) if _has_size(each, sizes))
            (next(fitting, None) or self.alone(entry.variables, source)).figures += figures

    def take_distances(self, sources: list[Source], syntax: str) -> None:
        computed = distances.computed_distances(syntax)
        beside_kappa = bool(self.raters) or any(analysis.has_kappa for analysis in self.analyses)
        subject = the_only_pair(self.analyses)
        for variable in distances.described_variables(sources):
            source = variable.entries[0].source
            pair = next((computed[name] for name in words.names_of(variable.label) if name in computed), None)
            if pair or distances.is_squared_distance(variable, beside_kappa):
                # Syntax has the variables' names, where tables in text have only their labels.
                is_known = pair and (self.around(pair, source) or not subject or subject[0].variable)
                self.analysis_of(pair if is_known else subject, source).figures += variable.figures()

    @cached_property
    def subject(self) -> Pair | None:
        """What a table that names no variables is about."""
        return the_only_pair(self.analyses)

    def analysis_of(self, variables: Pair | None, source: Source) -> Analysis:
        """The nearest, unless a different crosstab beside it, such as another group's, is as likely."""
        nearest, *others = self.around(variables, source) or [self.alone(variables, source)]
        for other in others[:1]:
            is_same_side = (other.position > source.position) == (nearest.position > source.position)
            is_free = not other.has(Family.WEIGHTED, Family.DISTANCE)
            if (
                is_same_side
                and is_free
                and None not in (nearest.counts, other.counts)
                and nearest.counts != other.counts
            ):
                return self.alone(variables, source)
        return nearest

    def alone(self, variables: Pair | None, source: Source) -> Analysis:
        return self.add([Analysis(variables, position=source.position)])[0]

    def around(self, variables: Pair | None, source: Source) -> list[Analysis]:
        """A few analyses of this pair: the last ones before the table, nearest first, then the next ones."""
        for key in _keys(variables):
            if found := self.by_pair.get(key):
                at = bisect_right(found, source.position, key=_position)
                return found[max(at - _NEIGHBOURS, 0) : at][::-1] + found[at : at + _NEIGHBOURS]
        return []


def _has_size(analysis: Analysis, sizes: list[float]) -> bool:
    counts = analysis.counts
    return counts is None or all(size == sum(map(sum, counts)) for size in sizes)


def _keys(variables: Pair | None) -> list[frozenset[str]]:
    """By name and by label, in either order."""
    if not variables:
        return [frozenset()]
    spellings = product(*(sorted(words.names_of(label)) for label in variables))
    return list(dict.fromkeys(map(frozenset, spellings)))


def _position(analysis: Analysis) -> int:
    return analysis.position
