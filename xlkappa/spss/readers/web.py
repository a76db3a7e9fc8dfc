"""The HTML export."""

import re
from typing import Any

from lxml import etree, html

from xlkappa.core.values import tidy
from xlkappa.spss.readers.grid import grid_table
from xlkappa.spss.readers.limits import CellBudget
from xlkappa.spss.table import Output, Table

_WIDEST_SPAN = 1000
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
# SPSS puts whole documents inside its paragraphs, and their closing tags would end the outer one.
_CLOSING = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def read_html(text: str) -> Output:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(_CLOSING.sub("", _BREAK.sub("\n", text)).encode(), parser)
    if root is None:
        return Output([])
    for hidden in root.xpath("//sup | //sub | //style | //script | //span[@class='details']"):
        hidden.drop_tree()
    budget = CellBudget()
    tables = []
    for element in root.xpath("//table[not(.//table)]"):
        tables.append(_table(element, budget))
        element.drop_tree()
    return Output(tables, root.text_content())


def _table(element: Any, budget: CellBudget) -> Table:
    lines = [tidy(caption.text_content()) for caption in element.iter("caption")]
    rows: list[list[str]] = []
    covered_until: dict[int, int] = {}  # for each column, the first row that no cell from above reaches
    for at, line in enumerate(element.iter("tr")):
        row: list[str] = []
        for cell in line.iterchildren("td", "th"):
            while covered_until.get(len(row), 0) > at:
                row.append("")
            across, down = _span(cell, "colspan"), _span(cell, "rowspan")
            covered_until.update(dict.fromkeys(range(len(row), len(row) + across), at + down))
            row += [tidy(cell.text_content()), *[""] * (across - 1)]
            budget.spend(across - 1)
        budget.spend(len(row))
        while row and not row[-1]:
            row.pop()
        if len(row) > 1:
            rows.append(row)
        else:
            lines += row
    title = lines[0] if lines else ""
    return grid_table(title, rows, lines[1:], budget) if rows else Table(title)


def _span(cell: Any, name: str) -> int:
    given = cell.get(name, "").strip()
    return min(max(int(given), 1), _WIDEST_SPAN) if given.isdecimal() and len(given) < 9 else 1
