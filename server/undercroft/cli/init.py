from pathlib import Path
from typing import Annotated

import typer

from undercroft.cli.console import emit_json
from undercroft.cli.options import TextOrJson
from undercroft.store.disk.creation import create_library
from undercroft.store.disk.folder import library_paths
from undercroft.store.disk.ready_made import READY_MADE


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make it.")],
    like: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="NAME", help=f"What to copy: {' or '.join(READY_MADE)}. By default the starter."
        ),
    ] = None,
    empty: Annotated[bool, typer.Option("--empty", help="Only a few tiles and a recipe; no prefabs.")] = False,
    form: TextOrJson = "txt",
) -> None:
    """Make a new library: a copy of the starter or of the monastery, or an empty one."""
    if empty and like is not None:
        raise typer.BadParameter("a library is either empty or a copy. Leave one out.", param_hint="--empty and --from")
    create_library(folder, "starter" if like is None else like, empty=empty)
    files = sorted(library_paths(folder))
    if form == "json":
        emit_json({"library": str(folder), "files": files})
    else:
        print(f"Made a library of {len(files)} files in {folder}. Open it with: undercroft serve {folder}")
