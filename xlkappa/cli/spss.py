"""The command `check-spss`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from xlkappa.cli.options import Force, print_notes, with_study
from xlkappa.output import check_target
from xlkappa.study import Study

app = typer.Typer()
_OUTPUT_HELP = "An .spv file, or its export to Excel, HTML, text or PDF; or - for tables pasted in."


@app.command("check-spss")
@with_study
def check_spss(
    study: Study,
    output: Annotated[Path | None, typer.Argument(metavar="OUTPUT", help=_OUTPUT_HELP)] = None,
    ledger: Annotated[
        Path | None, typer.Option(metavar="audit.xlsx", help="Check against this audit workbook.")
    ] = None,
    data: Annotated[Path | None, typer.Option(metavar="FILE", help="Check against these ratings.")] = None,
    claim: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=NUMBER",
            help="A manuscript's number: kappa=.83, se=.012, ci=.80,.85, n=649 or agreement=55.8%. Repeatable.",
        ),
    ] = None,
    variables: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="A B", help="Which of the output's crosstabs the reference or claims are about."
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every figure, however many.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    workbook: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="check.xlsx", help="Write the audit workbook with the check."),
    ] = None,
    force: Force = False,
) -> None:
    """Recompute the figures in SPSS output or a manuscript, and explain every difference.

    Without --ledger or --data, the reference is the crosstab in the output itself.
    Exit status: 0 all that was compared matches, 1 a difference, 2 nothing could be checked.
    """
    from xlkappa.readers.limits import STANDARD_INPUT, file_name
    from xlkappa.spss.check import NOTHING
    from xlkappa.spss.document import as_json
    from xlkappa.spss.run import run_check
    from xlkappa.spss.text import NOTHING_CHECKED, as_text

    if workbook:
        check_target(workbook, force=force, inputs=(output, ledger, data, *study.files), suffix=".xlsx")
    if output is None and not claim and sys.stdin and not sys.stdin.isatty():
        output = STANDARD_INPUT
    if output == STANDARD_INPUT and sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        print(f"Paste the tables, then press Enter and {end}.", file=sys.stderr)
    check = run_check(output, study, ledger=ledger, data=data, claims=claim or (), variables=variables)
    notes = list(check.source_notes)
    if workbook and check.status != NOTHING:
        from xlkappa.spss.sheet import SHEET, write_check

        write_check(check, workbook, file_name(output) if output else "")
        notes.append(f"Wrote {workbook}. The comparisons are on its sheet {SHEET}.")
    print(as_json(check) if json else as_text(check, everything=everything), flush=True)
    print_notes(notes)
    if check.status == NOTHING:
        print(NOTHING_CHECKED, file=sys.stderr)
    raise typer.Exit(check.status)
