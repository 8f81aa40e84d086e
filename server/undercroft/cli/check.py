from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from undercroft.api import Library
from undercroft.cli.console import emit_json, wants_color
from undercroft.cli.options import TextOrJson, open_library
from undercroft.core.problems import Problem, counted, errors_in

_CONTEXT_ROWS = 2
_MOST_ROWS = 12
_COLORS = {"error": "red", "warning": "yellow"}


def check(
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="The library.")] = None,
    form: TextOrJson = "txt",
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
) -> int:
    """Find what is wrong in a library. Errors leave a file out; warnings do not."""
    library = open_library(folder)
    problems = library.check()
    errors = len(errors_in(problems))
    warnings = len(problems) - errors
    if form == "json":
        report = {"errors": errors, "warnings": warnings, "problems": [each.to_dict() for each in problems]}
        emit_json(report)
    else:
        lines = [line for problem in problems for line in _described(library, problem)]
        summary = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}." if problems else "No problems."
        typer.echo("\n".join([*lines, summary]), color=wants_color())
    return 1 if errors or (strict and warnings) else 0


def _described(library: Library, problem: Problem) -> Iterator[str]:
    severity = typer.style(problem.severity, fg=_COLORS[problem.severity], bold=True)
    yield f"{problem.file}:{problem.line}: {severity}: {problem.message} [{problem.code}]"
    if problem.cells:
        more = f" and {len(problem.cells) - 6} more" if problem.cells[6:] else ""
        yield f"  cells: {', '.join(str(list(cell)) for cell in problem.cells[:6])}{more}"
        if problem.roll:
            yield "  that roll:"
        yield from _excerpt(problem, problem.roll or _drawn_rows(library, problem))
    yield f"  fix: {problem.fix}"
    yield ""


def _drawn_rows(library: Library, problem: Problem) -> tuple[str, ...]:
    data = library._snapshot.sources[problem.file.removesuffix(".toml")].parsed.data or {}
    return tuple(data.get("grid", "").split("\n"))


def _excerpt(problem: Problem, rows: tuple[str, ...]) -> Iterator[str]:
    """Yields the rows around the faulty cells, which are marked in colour or else with carets."""
    faulty = set(problem.cells)
    first = max(min(y for _, y in faulty) - _CONTEXT_ROWS, 0)
    last = min(max(y for _, y in faulty) + _CONTEXT_ROWS, first + _MOST_ROWS - 1, len(rows) - 1)
    width = max(x for x, _ in faulty) + 1
    for y in range(first, last + 1):
        row = "".join(glyph if glyph.isprintable() else "?" for glyph in rows[y]).ljust(width)
        shown = (typer.style(glyph, bg="red") if (x, y) in faulty else glyph for x, glyph in enumerate(row))
        yield f"  {y:3} | {''.join(shown)}".rstrip()
        marks = "".join("^" if (x, y) in faulty else " " for x in range(width)).rstrip()
        if marks and not wants_color():
            yield f"      | {marks}"
