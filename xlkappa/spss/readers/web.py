"""The HTML export."""

import re
from typing import Any

from lxml import etree, html

from xlkappa.core.values import tidy
from xlkappa.spss.readers.grid import grid_table
from xlkappa.spss.readers.limits import MOST_TAGS, Budget
from xlkappa.spss.table import Output, Table

_WIDEST_SPAN = 1000
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
# SPSS puts whole documents inside its paragraphs, and their closing tags would end the outer one.
_CLOSING = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def read_html(text: str) -> Output:
    Budget(MOST_TAGS, "HTML tags").spend(text.count("<"))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(_CLOSING.sub("", _BREAK.sub("\n", text)).encode(), parser)
    if root is None:
        return Output([])
    for summary in root.find_class("details"):  # for screen readers
        summary.tag = "script"
    etree.strip_elements(root, "sup", "sub", "style", "script", with_tail=False)
    budget = Budget()
    innermost = (element for element in root.iter("table") if element.find(".//table") is None)
    tables = [_table(element, budget) for element in innermost]
    etree.strip_elements(root, "table", with_tail=False)
    return Output(tables, root.text_content())


def _table(element: Any, budget: Budget) -> Table:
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
