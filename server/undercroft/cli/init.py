from pathlib import Path
from typing import Annotated, Literal

import typer

from undercroft.cli.console import emit
from undercroft.formats.format import json_bytes
from undercroft.store.disk.creation import create_library
from undercroft.store.disk.folder import library_paths


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make it.")],
    empty: Annotated[bool, typer.Option("--empty", help="Only a few tiles and a recipe; no prefabs.")] = False,
    form: Annotated[Literal["txt", "json"], typer.Option("--format")] = "txt",
) -> None:
    """Make a new library: a copy of the starter, or an empty one."""
    create_library(folder, empty=empty)
    files = sorted(library_paths(folder))
    if form == "json":
        emit(json_bytes({"library": str(folder), "files": files}) + b"\n")
    else:
        print(f"Made a library of {len(files)} files in {folder}. Open it with: undercroft serve {folder}")
