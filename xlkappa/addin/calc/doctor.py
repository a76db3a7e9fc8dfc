"""Each link from Calc to the core. The last check has Calc itself compute a formula."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import openpyxl

from xlkappa.addin.calc.extension import IDENTIFIER, fingerprint, read_about, stored_name
from xlkappa.addin.calc.install import INSTALL, run_office, unopkg
from xlkappa.addin.findings import PROBE_RATINGS, Finding, check_answer, check_python
from xlkappa.addin.functions import FUNCTIONS


def examine(shared: bool) -> Iterator[Finding]:
    """The caller stops at the first finding that does not hold."""
    install = f"{INSTALL} --shared" if shared else INSTALL
    if (about := read_about(unopkg("list", IDENTIFIER, shared=shared).stdout)) is None:
        yield Finding(
            False, f"LibreOffice does not list the extension. Close LibreOffice, and run {install}."
        )
        return
    build, python = about
    if build == fingerprint():
        yield Finding(True, "LibreOffice lists the extension.")
    else:
        yield Finding(False, f"The extension is from another version of xlkappa. Run {install}.")
    yield check_python(python, install)
    yield check_answer(
        _computed_by_calc(),
        "Close LibreOffice and try again. It needs its Python support, which Debian and Ubuntu pack as "
        "python3-uno, and the extension must be enabled under Tools > Extensions.",
    )


def _computed_by_calc() -> object:
    book = openpyxl.Workbook()
    for ratings in PROBE_RATINGS:
        book.active.append(ratings)
    book.active["A3"] = f"={stored_name(FUNCTIONS['WKAPPA'])}(A1:D1,A2:D2)"
    with tempfile.TemporaryDirectory() as folder:
        probe, computed = Path(folder, "probe.xlsx"), Path(folder, "computed", "probe.xlsx")
        book.save(probe)
        run_office(
            "soffice", "--headless", "--convert-to", "xlsx", "--outdir", str(computed.parent), str(probe)
        )
        return (
            openpyxl.load_workbook(computed, data_only=True).active["A3"].value
            if computed.exists()
            else "nothing"
        )
