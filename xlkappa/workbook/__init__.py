"""The audit workbook: building it, reading it back and verifying it."""

from xlkappa.workbook.build import write_audit
from xlkappa.workbook.contents import Source
from xlkappa.workbook.reading import read_audit

__all__ = ["Source", "read_audit", "write_audit"]
