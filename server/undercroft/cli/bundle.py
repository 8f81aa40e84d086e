from pathlib import Path
from typing import Annotated

import typer

from undercroft.cli import options as opt
from undercroft.cli.console import note

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Pack the engine and a library for a game to ship.")
Folder = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder, or an earlier bundle.")
]


@app.command()
def web(
    output: Folder,
    library: opt.LibraryFolder = None,
    runtime: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the downloads here. Once it has them, nothing is fetched.")
    ] = None,
) -> None:
    """Static files for a browser or Node. It needs Node and npm."""
    from undercroft.bundling.web import bundle_web

    size = bundle_web(opt.open_library(library), output, runtime, note)
    serve = f"python -m http.server 8080 --bind 127.0.0.1 --directory {output}"
    print(f"Wrote {size / 1e6:.0f} MB to {output}. Try it with: {serve}")


@app.command()
def desktop(output: Folder, library: opt.LibraryFolder = None) -> None:
    """A program for this system, which a game starts as a child process. It needs the extra `desktop`."""
    from undercroft.bundling.desktop import PROGRAM, bundle_desktop

    size = bundle_desktop(opt.open_library(library), output, note)
    print(f"Wrote {size / 1e6:.0f} MB to {output}. Try it with: {output / PROGRAM} --help")
