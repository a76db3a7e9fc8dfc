"""What tests share: reference cases, sample files, outside programs and LibreOffice."""

import json
import os
import shutil
import subprocess
import tempfile
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
WORKED_EXAMPLE = [
    [50, 37, 5, 0, 0],
    [14, 73, 65, 7, 1],
    [1, 21, 88, 56, 7],
    [0, 1, 18, 76, 48],
    [0, 0, 0, 6, 75],
]
SECOND_EXAMPLE = [[8, 2, 0, 0], [1, 7, 2, 0], [0, 1, 6, 2], [0, 0, 1, 5]]

# Without this setting LibreOffice trusts stored values, and no comparison with it could fail.
_ALWAYS_RECALCULATE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item>
</oor:items>"""


def cases(name):
    return json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text())["cases"]


def sample(name):
    """Other people's files are kept outside the project."""
    path = ROOT.parent / "shared" / "samples" / name
    if not path.exists():
        pytest.skip(f"the sample {name} is not here")
    return path


def program(name):
    """An outside program's path. Where it is missing the test skips, but in CI it fails."""
    if path := shutil.which(name):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


def pairs_of(table):
    """Two lists of ratings, from 1, that fall into the table."""
    cells = [
        (i + 1, j + 1) for i, row in enumerate(table) for j, count in enumerate(row) for _ in range(count)
    ]
    return [a for a, _ in cells], [b for _, b in cells]


def exact_disagreement(table, weights):
    """Do and De in fractions."""
    n = sum(map(sum, table))
    rows, columns = [sum(row) for row in table], [sum(column) for column in zip(*table)]
    cells = [(i, j, Fraction(weight)) for i, row in enumerate(weights) for j, weight in enumerate(row)]
    do = sum(weight * table[i][j] for i, j, weight in cells) / n
    return do, sum(weight * rows[i] * columns[j] for i, j, weight in cells) / n**2


def recalculate(paths, folder, to="xlsx"):
    """Have LibreOffice recompute every formula, and return the files that it saved in the folder."""
    with tempfile.TemporaryDirectory() as profile:
        (Path(profile) / "user").mkdir()
        (Path(profile) / "user" / "registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
        command = [program("soffice"), f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        command += ["--convert-to", to, "--outdir", folder, *paths]
        subprocess.run(command, check=True, capture_output=True, timeout=900)
    return [Path(folder) / f"{Path(path).stem}.{to}" for path in paths]
