"""The add-in for Excel on Windows: VBA wrappers that call xlwings' COM server."""
