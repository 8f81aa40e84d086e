from typing import Annotated

import typer

from undercroft.cli import options as opt
from undercroft.cli.output import Output, chosen_format
from undercroft.formats.export import export_prefab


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
    with Output(output, form) as out:
        out.write(ref.partition("/")[2], *export_prefab(snapshot, ref, form, glyphs=glyphs))
