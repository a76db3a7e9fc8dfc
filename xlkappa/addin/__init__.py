"""The cell functions, and what carries them into Excel and LibreOffice."""

ISOLATION = ("-E", "-P")  # how hosts start Python: neither PYTHONPATH nor the current folder supplies modules
