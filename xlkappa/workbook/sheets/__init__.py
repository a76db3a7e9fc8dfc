"""One module a sheet, or a part of one. Each reads from top to bottom like the sheet itself."""
