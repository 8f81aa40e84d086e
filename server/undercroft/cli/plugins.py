import sys
from collections.abc import Iterator
from typing import Any

from undercroft.cli.console import emit_json, emit_lines
from undercroft.cli.options import TextOnTerminal
from undercroft.core.extensions.plugin_report import plugin_summaries


def plugins(form: TextOnTerminal = None) -> int:
    """List the installed plug-ins and what they add. It fails if one has a fault."""
    found = plugin_summaries()
    if form == "json" or (form is None and not sys.stdout.isatty()):
        emit_json(found)
    else:
        emit_lines([line for each in found for line in _described(each)] or ["No plug-ins are installed."])
    return 1 if any(each["faults"] for each in found) else 0


def _described(plugin: dict[str, Any]) -> Iterator[str]:
    yield f"{plugin['name']} ({plugin['package']} {plugin['version']})"
    yield from (f"  {each['sort']} {each['name']}" for each in plugin["adds"])
    yield from (f"  {fault}" for fault in plugin["faults"])
