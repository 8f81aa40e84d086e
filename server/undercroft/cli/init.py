from pathlib import Path
from typing import Annotated

import typer

from undercroft.cli.console import emit_json
from undercroft.cli.options import TextOrJson
from undercroft.store.disk.creation import create_library
from undercroft.store.disk.folder import library_paths


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make it.")],
    empty: Annotated[bool, typer.Option("--empty", help="Only a few tiles and a recipe; no prefabs.")] = False,
    form: TextOrJson = "txt",
) -> None:
    """Make a new library: a copy of the starter, or an empty one."""
    create_library(folder, empty=empty)
    files = sorted(library_paths(folder))
    if form == "json":
        emit_json({"library": str(folder), "files": files})
    else:
        print(f"Made a library of {len(files)} files in {folder}. Open it with: undercroft serve {folder}")
