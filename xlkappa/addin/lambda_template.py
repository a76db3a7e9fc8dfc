"""The workbook that brings WKAPPA to Excel without Python."""

from pathlib import Path

from openpyxl.workbook.defined_name import DefinedName

from xlkappa.addin.functions import FUNCTIONS
from xlkappa.addin.lambdas import definitions
from xlkappa.addin.tour import KAPPA_EXAMPLES, save, tour


def write_lambda_template(path: Path) -> None:
    book = tour(
        "WKAPPA without Python",
        "This workbook defines WKAPPA, WKAPPA_DO and WKAPPA_DE as LAMBDA names, for Excel 365 or 2024 on Windows, "
        "a Mac or the web. Work in a copy of it, or copy its Data sheet into your own workbook, which takes the names "
        "along. Write =WKAPPA(rater1, rater2, [weights], [categories], [missing]), or =WKAPPA(counts, [weights], "
        "[categories]). Words, and a weight matrix for ratings, need their categories listed. An error means "
        "an unknown label, a stray number such as an undeclared 99, unequal or shifted ranges, or totals.",
        KAPPA_EXAMPLES,
        "These names need Excel 365 or 2024.",
    )
    for name, formula in definitions().items():
        comment = FUNCTIONS[name].summary if name in FUNCTIONS else "A step of WKAPPA."
        book.defined_names[name] = DefinedName(name, comment=comment, attr_text=formula)
    save(book, path)
