"""What must be known about an .ods file before calamine unpacks it."""

import re

_FORMULA_WITHOUT_RESULT = re.compile(rb"<table:table-cell (?![^>]*value-type)[^>]*table:formula=[^>]*/>")
_REPEATED_ROWS = re.compile(rb'number-rows-repeated="([0-9]+)"')
_REPEATED_COLUMNS = re.compile(rb'number-columns-repeated="([0-9]+)"')


def has_uncalculated_formula(content: bytes) -> bool:
    return bool(_FORMULA_WITHOUT_RESULT.search(content))


def extent(content: bytes) -> int:
    """The cells from A1 to the last value, over all sheets. One short tag can repeat a value millions of times."""
    cells = 0
    for table in content.split(b"<table:table ")[1:]:
        rows = height = width = 0
        for row in table.split(b"<table:table-row")[1:]:
            repeats = _REPEATED_ROWS.search(row, 0, row.find(b">"))
            rows += int(repeats[1]) if repeats else 1
            if (last_value := row.rfind(b"value-type")) >= 0:
                end = row.find(b">", last_value)
                repeated = sum(int(times) - 1 for times in _REPEATED_COLUMNS.findall(row, 0, end))
                height, width = rows, max(width, row.count(b"<table:table-cell", 0, end) + repeated)
        cells += height * width
    return cells
