from collections.abc import Sequence
from functools import partial
from typing import Any

from undercroft.cli import options as opt
from undercroft.cli.batch import seeds_asked, write_many, write_one
from undercroft.cli.output import Output, chosen_format
from undercroft.formats.export import export, require_run_format
from undercroft.generators.request import parse_settings


def run(
    recipe: opt.Recipe,
    library: opt.LibraryFolder = None,
    seed: opt.Seed = None,
    seeds: opt.Seeds = None,
    settings: opt.Settings = None,
    trace: opt.Trace = False,
    strict: opt.Strict = False,
    form: opt.LevelFormat = None,
    glyphs: opt.Glyphs = False,
    output: opt.OutputPath = None,
) -> int:
    """Generate every depth of a seed, or of many seeds."""
    numbers, options = seeds_asked(seed, seeds), parse_settings(settings or ())
    form = chosen_format(form, output, traced=trace)
    require_run_format(form)
    source = opt.open_library(library)

    def make(each: str | None) -> tuple[dict[str, Any], Sequence[str]]:
        made = source.run(recipe, each, options, trace=trace, strict=strict)
        return made.to_dict(), made.levels[0].skipped

    with Output(output, form, many=numbers is not None) as out:
        render = partial(export, form=form, library=source._snapshot, colored=out.colored, glyphs=glyphs)
        if numbers is None:
            return write_one(make, seed, form, render, out)
        return write_many(make, numbers, form, render, out)
