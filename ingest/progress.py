"""A progress bar on standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from pgnlake.ingest.sources.inputs import Input

Advance: TypeAlias = Callable[[int, int], None]
"""Takes the bytes of input and the games read so far."""


@contextmanager
def progress_bar(inputs: Sequence[Input], *, wanted: bool) -> Iterator[Advance]:
    """Provide a function that advances the bar. The bar is drawn only on a terminal."""
    if not wanted or not sys.stderr.isatty():
        yield lambda input_bytes, games: None
        return

    from rich import progress
    from rich.console import Console

    sizes = [each.size for each in inputs if each.size is not None]
    columns = (
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[games]:,} games"),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
    )
    # Rich sends redirected output to its own console, which is right only if both are the terminal.
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
    with bar:
        task = bar.add_task("", total=sum(sizes) if len(sizes) == len(inputs) else None, games=0)
        yield lambda input_bytes, games: bar.update(task, completed=input_bytes, games=games)
