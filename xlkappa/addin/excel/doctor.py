"""Each link from Excel to the core, checked in the order in which a call passes them."""

import zipfile
from collections.abc import Iterator

from pyopenvba import ExcelFile
from pyopenvba.exceptions import PyOpenVBAError

from xlkappa.addin.excel.client import BITS, ServerError, server
from xlkappa.addin.excel.install import installed_path, missing_dll
from xlkappa.addin.excel.link import Link
from xlkappa.addin.excel.vba import modules, recorded_link
from xlkappa.addin.findings import PROBE_RATINGS, Finding, check_answer, check_python, run_python

_INSTALL = "xlkappa install"
_XLWINGS_VERSION = "import pythoncom, importlib.metadata as m; print(m.version('xlwings'))"


def examine() -> Iterator[Finding]:
    """The caller stops at the first finding that does not hold."""
    path = installed_path()
    if not path.is_file():
        yield Finding(False, f"The add-in {path} is not there. Run {_INSTALL}.")
        return
    try:
        with ExcelFile(path) as addin:
            held = addin.vba_modules()
        link = recorded_link(held["Settings"])
    except (PyOpenVBAError, zipfile.BadZipFile, KeyError, ValueError):
        yield Finding(False, f"The add-in {path} is damaged. Close Excel, and run {_INSTALL}.")
        return
    if all(held.get(name, "").endswith(source) for name, source in modules(link).items()):
        yield Finding(True, f"The add-in is at {path}.")
    else:
        yield Finding(
            False, f"The add-in is from another version of xlkappa. Close Excel, and run {_INSTALL}."
        )
    yield check_python(link.python, _INSTALL)
    yield _check_xlwings(link)
    if (dll := link.find_dll(BITS)) is None:
        yield Finding(False, missing_dll(link))
        return
    yield Finding(True, f"xlwings' DLL is at {dll}.")
    try:
        with server(dll, link.command, link.folder) as call:
            answer = call("WKAPPA", *PROBE_RATINGS)
        yield Finding(True, "The server started.")
        yield check_answer(answer, f"Reinstall xlkappa, then run {_INSTALL}.")
    except (ServerError, OSError) as problem:
        yield Finding(
            False,
            f"The server did not answer: {str(problem).strip()}\nAn antivirus program or a policy may block it. "
            "The Microsoft Store's Python often fails here too: install xlkappa into another Python.",
        )


def _check_xlwings(link: Link) -> Finding:
    version = run_python(link.python, _XLWINGS_VERSION).stdout.strip()
    if not version:
        return Finding(
            False, f'xlwings or pywin32 is missing. Run "{link.python}" -m pip install xlwings pywin32.'
        )
    if version != link.xlwings_version:
        return Finding(
            False,
            f"The add-in was made for xlwings {link.xlwings_version}, but {version} is installed now. "
            f"Close Excel, and run {_INSTALL}.",
        )
    return Finding(True, f"xlwings is version {version}, which the add-in was made for.")
