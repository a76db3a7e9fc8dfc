"""How each kind of cell looks."""

from enum import Enum, auto
from typing import Any, NamedTuple

from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

NAVY, MID_BLUE, PALE_BLUE, GREY, RED, GREEN = "1F3864", "7FA6D9", "DCE6F4", "595959", "C00000", "1E6B34"


class Role(Enum):
    TITLE = auto()
    SUBTITLE = auto()
    HEADLINE = auto()
    HEADING = auto()
    TEXT = auto()
    NOTE = auto()  # runs on into the cells to its right
    LABEL = auto()
    HEAD = auto()
    LEFT_HEAD = auto()
    AXIS = auto()
    VALUE = auto()
    RESULT = auto()
    TOTAL = auto()
    DIAGONAL = auto()
    INPUT = auto()
    INPUT_TEXT = auto()
    INPUT_DIAGONAL = auto()
    DATA = auto()
    PLAIN = auto()
    RECORD = auto()  # a value from Python, which no formula updates
    RECORD_TEXT = auto()


class Style(NamedTuple):
    role: Role
    number_format: str = "General"


class Look(NamedTuple):
    size: int = 10
    bold: bool = False
    italic: bool = False
    colour: str = "000000"
    fill: str | None = None
    align: str = "right"
    wraps: bool = False
    border: Border | None = None


_HAIR, _DARK = Side("thin", color="D9D9D9"), Side("thin", color=NAVY)
_RULED, _BOXED = Border(bottom=_HAIR), Border(*[Side("thin", color="BFBFBF")] * 4)
_INPUT = Look(colour="0000C0", fill="FFF8DC", wraps=True, border=_BOXED)
_RECORD = Look(italic=True, colour=GREY, border=_RULED)
_HEAD = Look(bold=True, colour="FFFFFF", fill=NAVY, wraps=True)
LOOKS = {
    Role.TITLE: Look(size=16, bold=True, colour=NAVY, align="left"),
    Role.SUBTITLE: Look(colour=GREY, align="left"),
    Role.HEADLINE: Look(size=14, bold=True, colour=NAVY, fill=PALE_BLUE, align="left", wraps=True),
    Role.HEADING: Look(size=12, bold=True, colour=NAVY, align="left", border=Border(bottom=_DARK)),
    Role.TEXT: Look(align="left", wraps=True),
    Role.NOTE: Look(size=9, colour=GREY, align="left"),
    Role.LABEL: Look(align="left", wraps=True, border=_RULED),
    Role.HEAD: _HEAD,
    Role.LEFT_HEAD: _HEAD._replace(align="left"),
    Role.AXIS: Look(italic=True, colour=NAVY, align="left"),
    Role.VALUE: Look(border=_RULED),
    Role.RESULT: Look(bold=True, colour=NAVY, fill=PALE_BLUE, border=_RULED),
    Role.TOTAL: Look(bold=True, fill="F2F2F2", border=_RULED),
    Role.DIAGONAL: Look(bold=True, fill=PALE_BLUE, border=Border(*[Side("thin", color=MID_BLUE)] * 4)),
    Role.INPUT: _INPUT,
    Role.INPUT_TEXT: _INPUT._replace(align="left"),
    Role.INPUT_DIAGONAL: _INPUT._replace(fill="F5E6AE"),
    Role.DATA: Look(colour="0000C0"),
    Role.PLAIN: Look(),
    Role.RECORD: _RECORD,
    Role.RECORD_TEXT: _RECORD._replace(align="left", wraps=True),
}


def register(style: Style, sheet: Any) -> int:
    """Add a style to the sheet's workbook, and return the number by which cells refer to it."""
    look, cell = LOOKS[style.role], Cell(sheet)
    cell.font = Font("Calibri", look.size, bold=look.bold, italic=look.italic, color=look.colour)
    indent = int(
        look.align == "left" and (look.wraps or style.role is Role.NOTE) and style.role is not Role.TEXT
    )
    cell.alignment = Alignment(look.align, "center", wrap_text=look.wraps, indent=indent)
    cell.number_format = style.number_format
    if look.fill:
        cell.fill = PatternFill("solid", fgColor=look.fill)
    if look.border:
        cell.border = look.border
    return cell.style_id
