from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from undercroft.cli.console import emit
from undercroft.cli.options import LOCAL_LIBRARY, ServedFolder, database_url
from undercroft.core.problems import counted
from undercroft.formats.export import json_bytes

Form = Annotated[Literal["txt", "json"], typer.Option("--format")]


def backup(
    folder: ServedFolder = LOCAL_LIBRARY,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A new file; by default a dated one.")] = None,
    form: Form = "txt",
) -> None:
    """Pack a library with its history and shares into one file. The server may keep running."""
    from undercroft.store.backup import back_up

    target = output or Path(f"undercroft-{datetime.now():%Y%m%d-%H%M%S}.zip")
    _report(back_up(folder, database_url(), target), "Saved", target, form)


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `undercroft backup` made.")],
    folder: ServedFolder = LOCAL_LIBRARY,
    form: Form = "txt",
) -> None:
    """Unpack a backup into a folder and an empty database. It overwrites nothing."""
    from undercroft.store.backup import restore as restore_backup

    _report(restore_backup(file, folder, database_url()), "Restored", folder, form)


def _report(counts: dict[str, int], verb: str, place: Path, form: str) -> None:
    if form == "json":
        emit(json_bytes({"path": str(place), **counts}) + b"\n")
    else:
        print(f"{verb} {', '.join(counted(number, name[:-1]) for name, number in counts.items())} in {place}.")
