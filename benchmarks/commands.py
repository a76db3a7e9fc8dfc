"""xlkappa report as a whole process, beside a pandas and scikit-learn script."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from data import SCALES, write_csv

import xlkappa

SCRIPT = """
import sys, pandas
from sklearn.metrics import cohen_kappa_score
path = sys.argv[1]
table = pandas.read_csv(path) if path.endswith("csv") else pandas.read_excel(path, engine="calamine")
print(cohen_kappa_score(table.ann, table.bob, weights="quadratic"))
"""


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def comparisons():
    compileall.compile_dir(Path(xlkappa.__file__).parent, quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as folder:
        for rows, suffix in ((649, ".csv"), (1_000_000, ".csv"), (100_000, ".xlsx")):
            for size in SCALES:
                path = write_csv(Path(folder) / "ratings.csv", rows, size)
                if suffix == ".xlsx":
                    pd.read_csv(path).to_excel(path := path.with_suffix(suffix), index=False)
                name = f"xlkappa report, {rows:,} rows of {suffix}, {size} categories"
                yield (
                    name,
                    partial(python, "-m", "xlkappa", "report", path),
                    partial(python, "-c", SCRIPT, path),
                    2,
                )
