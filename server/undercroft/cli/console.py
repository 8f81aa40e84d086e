"""Results go to stdout as UTF-8; progress and errors go to stderr."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def wants_color() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or sys.stdout.isatty()


def note(message: str) -> None:
    print(message, file=sys.stderr)


def complain(message: str) -> None:
    note(f"error: {' '.join(message.splitlines())}")


def emit(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def with_progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """With a bar on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(items, total=total, description=label)
