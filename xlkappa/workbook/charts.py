"""Native bar charts, with their points stored so that a preview shows them too."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from openpyxl.chart import BarChart
from openpyxl.chart.data_source import (
    AxDataSource,
    NumData,
    NumDataSource,
    NumRef,
    NumVal,
    StrData,
    StrRef,
    StrVal,
)
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.series import Series, SeriesLabel
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import CharacterProperties

from xlkappa.core.values import show
from xlkappa.workbook.layout import TEXT_COLUMNS, Area
from xlkappa.workbook.styles import MID_BLUE, NAVY

CHART_ROWS = 16
_SIDES = ((0, 3), (3, TEXT_COLUMNS))
_MOST_LABELLED_BARS = 12


class Bars(NamedTuple):
    row: int
    side: int  # 0 is left
    title: str
    x_title: str | None
    y_title: str
    categories: str  # a name
    series: Sequence[tuple[str | None, str]]  # the names of its title and its values
    number_format: str = "#,##0"


def chart(bars: Bars, areas: Mapping[str, Area], values: Mapping[str, list[list[Any]]]) -> BarChart:
    def texts(name: str) -> StrRef:
        points = [StrVal(at, show(row[0])) for at, row in enumerate(values[name])]
        return StrRef(areas[name].absolute, StrData(len(points), points))

    drawn = BarChart(gapWidth=60, varyColors=False)
    drawn.roundedCorners = False
    for at, (title, name) in enumerate(bars.series):
        points = [
            NumVal(i, v=repr(row[0])) for i, row in enumerate(values[name]) if not isinstance(row[0], str)
        ]
        series = Series(
            idx=at,
            order=at,
            tx=SeriesLabel(texts(title)) if title else None,
            spPr=GraphicalProperties(solidFill=(NAVY, MID_BLUE)[at]),
            cat=AxDataSource(strRef=texts(bars.categories)),
            val=NumDataSource(
                NumRef(areas[name].absolute, NumData(bars.number_format, areas[name].height, points))
            ),
            invertIfNegative=False,
        )
        if areas[name].height * len(bars.series) <= _MOST_LABELLED_BARS:
            hidden = dict.fromkeys(("showSerName", "showCatName", "showLegendKey", "showPercent"), False)
            series.dLbls = DataLabelList(showVal=True, **hidden)
        drawn.series.append(series)
    for part, title, size in (
        (drawn, bars.title, 11),
        (drawn.x_axis, bars.x_title, 9),
        (drawn.y_axis, bars.y_title, 9),
    ):
        if title:
            part.title = title
            part.title.overlay = False
            part.title.tx.rich.p[0].r[0].rPr = CharacterProperties(sz=size * 100, b=part is drawn)
    drawn.x_axis.delete = drawn.y_axis.delete = False
    drawn.x_axis.tickLblPos = "low"
    drawn.y_axis.number_format = bars.number_format
    drawn.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="E5E5E5"))
    if len(bars.series) > 1:
        drawn.legend.position, drawn.legend.overlay = "b", False
    else:
        drawn.legend = None
    left, right = _SIDES[bars.side]
    margin = 40_000
    start, end = (
        AnchorMarker(left, margin, bars.row, margin),
        AnchorMarker(right, 0, bars.row + CHART_ROWS - 1, margin),
    )
    drawn.anchor = TwoCellAnchor(_from=start, to=end)
    return drawn
