"""xlkappa report as a whole process, beside a pandas and scikit-learn script."""

import compileall
import csv
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from data import MILLION, SCALES, write_csv

import xlkappa

SCRIPT = """
import sys, pandas
from functools import partial
from sklearn.metrics import cohen_kappa_score
path = sys.argv[1]
read = pandas.read_csv if path.endswith("csv") else partial(pandas.read_excel, engine="calamine")
table = read(path, usecols=["ann", "bob"])
print(cohen_kappa_score(table.ann, table.bob, weights="quadratic"))
"""


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def _files(folder):
    path = folder / "ratings.csv"
    for rows, suffix in ((649, ".csv"), (MILLION, ".csv"), (100_000, ".xlsx")):
        for size in SCALES:
            write_csv(path, rows, size)
            if suffix == ".xlsx":
                pd.read_csv(path).to_excel(path.with_suffix(suffix), index=False)
            yield f"{rows:,} rows of {suffix}, {size} categories", path.with_suffix(suffix)
    table = pd.read_csv(write_csv(path, MILLION, 21))
    table.assign(id="P" + table.id.astype(str)).to_csv(path, index=False, quoting=csv.QUOTE_NONNUMERIC)
    yield "1,000,000 rows of .csv with quoted ids, 21 categories", path
    others = np.random.default_rng(0).normal(size=(MILLION, 8)).round(2)
    table.join(pd.DataFrame(others).add_prefix("x")).to_csv(path, index=False)
    yield "1,000,000 rows of .csv with 11 columns, 21 categories", path


def comparisons():
    compileall.compile_dir(Path(xlkappa.__file__).parent, quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as folder:
        for name, path in _files(Path(folder)):
            ours = partial(python, "-m", "xlkappa", "report", path, "--raters", "ann", "bob")
            yield f"xlkappa report, {name}", ours, partial(python, "-c", SCRIPT, path), 2
