"""PSPP as a maker of output files."""

import subprocess

from tests.support import WORKED_EXAMPLE, program

FORMS = ("spv", "html", "csv", "txt", "pdf")


def run_pspp(folder, commands, counts=WORKED_EXAMPLE, columns=None):
    columns = columns or range(1, len(counts) + 1)
    rows = [f"{i} {j} {n}" for i, row in enumerate(counts, 1) for j, n in zip(columns, row) if n]
    data = "\n".join(["DATA LIST LIST NOTABLE /g1 g3 n (F4.0).", "BEGIN DATA", *rows, "END DATA."])
    (folder / "run.sps").write_text(f"{data}\nWEIGHT BY n.\n{commands}\n")
    outputs = [part for form in FORMS for part in ("-o", f"out.{form}")]
    subprocess.run([program("pspp"), "run.sps", *outputs], cwd=folder, check=True, timeout=60)
    return {form: folder / f"out.{form}" for form in FORMS}
