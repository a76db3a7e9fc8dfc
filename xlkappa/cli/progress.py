"""A sign of life on a terminal, for jobs that take more than a moment."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 0.7  # seconds


@contextmanager
def progress(doing: str) -> Iterator[None]:
    finished = threading.Event()

    def show() -> None:
        if finished.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
        with Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as display:
            display.add_task(doing, total=None)
            finished.wait()

    watcher = threading.Thread(target=show, daemon=True)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield
    finally:
        finished.set()
        if watcher.is_alive():
            watcher.join()
