"""The worked example in every form that PSPP writes."""

import pytest

from tests.spss.pspp import FORMS, run_pspp
from tests.support import WORKED_EXAMPLE

SE = "Unweighted kappa, standard error"


@pytest.fixture(scope="module", params=[2, 6])
def written(request, tmp_path_factory):
    commands = f"SET FORMAT=F12.{request.param}.\nCROSSTABS g1 BY g3 /STATISTICS=KAPPA CORR /CELLS=COUNT."
    return request.param, run_pspp(tmp_path_factory.mktemp("pspp"), commands)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_table_and_kappa_and_the_cause_of_the_se(check, written, form):
    decimals, files = written
    result = check(files[form])
    assert result.counts == [WORKED_EXAMPLE]
    assert result.matches["Unweighted kappa"]["ours"] == pytest.approx(146044 / 332307, abs=1e-14)
    if decimals == 2 and form != "spv":
        assert result.status == 0
        assert SE in result.matches
    else:
        assert result.status == 1
        causes = {name: result.causes(name) for name in result.differences}
        assert causes == {SE: ["pspp"], "Spearman's rho, standard error": ["pspp"]}


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    commands = """
        VALUE LABELS g1 g3 1 'very low' 2 'low' 3 'mid' 4 'high' 5 'very high'.
        VARIABLE LABELS g1 'Grade in the first period'.
        CROSSTABS g1 BY g3 /STATISTICS=KAPPA /CELLS=COUNT ROW COLUMN TOTAL RESIDUAL SRESIDUAL ASRESIDUAL.
        COMPUTE d2=(g1 - g3)**2.
        FREQUENCIES d2.
        DESCRIPTIVES d2."""
    return run_pspp(tmp_path_factory.mktemp("pspp"), commands.replace("        ", ""))


@pytest.mark.parametrize("form", FORMS)
def test_wrapped_labels_all_cell_statistics_and_squared_distances(check, labelled, grades, form):
    result = check(labelled[form], "--data", grades)
    cells = [name for name, each in result.matches.items() if each["kind"] == "crosstab"]
    assert set(result.differences) <= {SE}
    assert len(cells) == 4 * 36 + 3 * 25
    assert "Adjusted Residual: row very high, column very low" in cells
    assert result.matches["d2: mean"]["ours"] == pytest.approx(16 * 179 / 5192)
    assert {"d2: standard deviation", "d2: maximum"} <= set(result.matches)
    assert [e["ours"] for name, e in result.matches.items() if name.endswith("frequency")] == [
        362,
        265,
        21,
        1,
    ]


def test_pairing_by_place_and_expected_totals_are_named(check, tmp_path):
    commands = "CROSSTABS g1 BY g3 /STATISTICS=KAPPA /CELLS=COUNT EXPECTED."
    files = run_pspp(tmp_path, commands, [[9, 2, 1], [3, 8, 2], [1, 2, 7]], columns=(1, 2, 4))
    result = check(files["spv"])
    assert result.causes("Unweighted kappa") == ["by-place"]
    assert result.causes("Expected: row 1, column Total") == ["pspp"]
    assert "Expected: row 1, column 4" in result.matches
