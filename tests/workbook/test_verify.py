import json
import zipfile

import pytest

from tests.support import ROOT, SECOND_EXAMPLE, pairs_of, recalculate
from tests.workbook.books import Book, build, edited

ROWS = [
    ["case", "ann", "bob"],
    *([f"c{at}", *pair] for at, pair in enumerate(zip(*pairs_of(SECOND_EXAMPLE)))),
]
FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    return build(tmp_path_factory.mktemp("verify"), "audit", ROWS, "--id", "case")


def plant(audit, name, i, value):
    place = Book(audit).cell(name, i)

    def edit(book):
        book.cell(name, i).value = place.value if value is None else value

    return edited(audit, "planted", edit), f"{place.parent.title}!{place.coordinate}"


PLACES = [
    ("shown_kappa_w", 0),
    ("work_penalty", 9),
    ("observed_counts", 1),
    ("exact_agreement", 0),
    ("ledger_live", 3),
]


@pytest.mark.parametrize(("name", "i"), PLACES)
@pytest.mark.parametrize(
    "value", [None, "=0.5", "=1/3+ROW()"], ids=["the right value", "a bare number", "another formula"]
)
def test_an_overwritten_formula_is_found_on_every_sheet(name, i, value, audit, cli):
    path, address = plant(audit, name, i, value)
    result = cli("verify", path)
    assert (result.status, f"{address} holds" in result.out, "with 1 finding." in result.out) == (
        1,
        True,
        True,
    )


def test_it_is_found_after_libreoffice_has_saved_the_workbook(audit, cli, tmp_path):
    def edit(book):
        book["d_expected"] = 0.5
        book["se_null"] = "=se_kappa"

    (saved,) = recalculate([edited(audit, "both", edit)], tmp_path)
    result, book = cli("verify", saved), Book(audit)
    assert result.status == 1
    assert f"Calculations!{book.cell('d_expected').coordinate} holds 0.5 in place of a formula" in result.out
    assert (
        f"Guide!{book.cell('shown_kappa_w').coordinate} shows 0.942857142857, and should be 0.887780548628"
        in result.out
    )


def test_a_forged_stored_result_is_found(audit, cli, tmp_path):
    with zipfile.ZipFile(audit) as source, zipfile.ZipFile(tmp_path / "forged.xlsx", "w") as target:
        for member in source.namelist():
            xml = source.read(member)
            target.writestr(member, xml.replace(b"<v>0.88778", b"<v>0.98778") if "sheet1" in member else xml)
    result = cli("verify", "forged.xlsx")
    assert (result.status, "Guide!B6 shows 0.98778" in result.out) == (1, True)


def test_edited_values_from_python_are_found(audit, cli):
    result = cli("verify", plant(audit, "ledger_python", 0, 0.95)[0])
    assert (result.status, "the values from Python were edited" in result.out) == (1, True)


def test_edits_pass_alone_and_are_listed_against_the_source(audit, cli):
    def edit(book):
        book.data["C3"] = 4
        book.data.delete_rows(20)
        book.data.append(["extra", 2, 2])
        book["in_weights"] = "linear"

    path = edited(audit, "honest", edit)
    alone, against = cli("verify", path), cli("verify", path, "--data", audit.with_suffix(".csv"))
    assert (alone.status, against.status) == (0, 1)
    assert "Edited since it was built: the weights, the ratings. Kappa was 0.887781 then." in alone.out
    assert 'Data_Input!C3 holds "4", but "1" is in row 3 of the file' in against.out
    assert "lacks a case in row 20 of the file: c18" in against.out
    assert "Data_Input row 36 is not in the file: extra" in against.out
    assert "with 3 findings" in against.out


def test_what_is_no_audit_workbook_is_refused(audit, cli):
    assert cli("verify", audit.with_suffix(".csv"))[::2] == (
        2,
        "audit.csv is no audit workbook. Give an .xlsx file that xlkappa build wrote.\n",
    )
    newer = cli("verify", plant(audit, "format_version", 0, 2)[0])
    assert (newer.status, "Upgrade xlkappa" in newer.err) == (2, True)


def test_files_of_format_1_still_open(cli):
    result = cli("verify", FIXTURES / "format_1.xlsx", "--data", FIXTURES / "format_1.csv")
    assert (result.status, "The inputs are as built." in result.out) == (0, True)
    assert "kappa 0.784394 (linear weights), N = 35" in result.out  # 382/487
    report = json.loads(
        cli("report", FIXTURES / "format_1.csv", "--study", FIXTURES / "format_1.toml", "--json").out
    )
    assert (report["kappa"], report["n_left_out"], report["interval"]["level"]) == (
        pytest.approx(382 / 487),
        1,
        0.9,
    )
