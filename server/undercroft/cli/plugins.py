import sys
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import typer

from undercroft.cli.console import emit
from undercroft.core.extensions.plugin_report import plugin_summaries
from undercroft.formats.format import json_bytes


def plugins(
    form: Annotated[
        Literal["txt", "json"] | None, typer.Option("--format", help="By default txt on a terminal, else json.")
    ] = None,
) -> int:
    """List the installed plug-ins and what they add. It fails if one has a fault."""
    found = plugin_summaries()
    if form == "json" or (form is None and not sys.stdout.isatty()):
        emit(json_bytes(found) + b"\n")
    else:
        lines = [line for each in found for line in _described(each)] or ["No plug-ins are installed."]
        emit("".join(f"{line}\n" for line in lines).encode(errors="replace"))
    return 1 if any(each["faults"] for each in found) else 0


def _described(plugin: dict[str, Any]) -> Iterator[str]:
    yield f"{plugin['name']} ({plugin['package']} {plugin['version']})"
    yield from (f"  {each['sort']} {each['name']}" for each in plugin["adds"])
    yield from (f"  {fault}" for fault in plugin["faults"])
