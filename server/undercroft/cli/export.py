from pathlib import Path
from typing import Annotated

import typer

from undercroft.cli import options as opt
from undercroft.cli.level_files import names_folder
from undercroft.cli.output import Output, chosen_format
from undercroft.formats.export import ending_of, export_prefab


def export(
    prefab: Annotated[str, typer.Argument(help="Such as quadrants/ring-cistern.")],
    library: opt.LibraryFolder = None,
    form: opt.LevelFormat = None,
    glyphs: opt.Glyphs = False,
    output: opt.OutputPath = None,
) -> None:
    """Write a prefab as another tool's file."""
    form = chosen_format(form, output, traced=False)
    ref = prefab.removesuffix(".toml")
    snapshot = opt.open_library(library)._snapshot
    exported = export_prefab(snapshot, ref, form, glyphs=glyphs)
    if output is not None and names_folder(output):
        # With the prefab's own folder, since a room and an encounter may have one id.
        output = str(Path(output, ref + ending_of(form)))
    with Output(output, form) as out:
        out.write(ref.partition("/")[2], *exported)
