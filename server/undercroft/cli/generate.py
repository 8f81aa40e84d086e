from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from undercroft.cli.console import complain, note, with_progress
from undercroft.cli.options import LibraryOption, SetOption, open_library, seed_range
from undercroft.cli.output import Output, chosen_format
from undercroft.core.problems import ContentError, RequestError, counted
from undercroft.formats.export import Format, export_level, json_bytes
from undercroft.generators.request import parse_settings

_SAME_FOR_EVERY_SEED = ("broken-library", "broken-recipe", "skipped-files")


def generate(
    recipe: Annotated[str, typer.Argument(help="A file of recipes/, such as garrison.")],
    library: LibraryOption = None,
    seed: Annotated[str | None, typer.Option(help="Any text; random if left out.")] = None,
    seeds: Annotated[str | None, typer.Option(metavar="A..B", help="Many seeds, such as 1..500.")] = None,
    depth: int = 1,
    settings: SetOption = None,
    trace: Annotated[bool, typer.Option("--trace", help="Add every step and decision to the JSON.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail instead of skipping broken files.")] = False,
    form: Annotated[
        Format | None, typer.Option("--format", help="By default from -o; else txt on a terminal, else json.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file; with --seeds also a folder, or a name with {seed}."),
    ] = None,
) -> int:
    """Generate a level, or one for each of many seeds."""
    if seed is not None and seeds is not None:
        raise RequestError("bad-seed", "Give --seed or --seeds, not both.")
    numbers = None if seeds is None else seed_range(seeds)
    options = parse_settings(settings or ())
    form = chosen_format(form or ("json" if trace and not output else None), output)
    source = open_library(library)
    warned = False

    def make(each: str | None) -> dict[str, Any]:
        nonlocal warned
        level = source.generate(recipe, each, depth, options, trace=trace, strict=strict)
        if level.skipped and not warned:
            warned = True
            note(f"warning: left out for errors (see `undercroft check`): {', '.join(level.skipped)}")
        return level.to_dict()

    with Output(output, form, many=numbers is not None) as out:
        if numbers is not None:
            return _generate_many(make, numbers, form, out)
        level = make(seed)
        out.write(level["seed"], export_level(level, form, colored=out.colored))
        if seed is None and form != "json":
            note(f"seed {level['seed']}")
    return 0


def _generate_many(make: Callable[[str], dict[str, Any]], numbers: range, form: Format, out: Output) -> int:
    failures = 0
    for seed in map(str, numbers if out.on_terminal else with_progress(numbers, len(numbers), "Generating")):
        try:
            data = export_level(make(seed), form, colored=out.colored)
        except ContentError as error:
            if error.code in _SAME_FOR_EVERY_SEED:
                raise
            failures += 1
            if form == "json":
                out.write(seed, json_bytes({"seed": seed, "error": str(error), "code": error.code}) + b"\n")
            else:
                complain(str(error))
            continue
        out.write(seed, f"seed {seed}\n".encode() + data if form == "txt" and not out.file_per_seed else data)
    if failures:
        complain(f"{failures} of {counted(len(numbers), 'seed')} failed.")
    return 1 if failures else 0
