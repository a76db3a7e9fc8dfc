"""The extension for LibreOffice Calc: a forwarder to the Python that installed it."""
