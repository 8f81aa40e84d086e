"""Saves what an import made, and remembers the choices of its mapping."""

from typing import Any

from undercroft.core.problems import RequestError, UndercroftError
from undercroft.formats.importing.mapping import read_map, write_map
from undercroft.formats.importing.plan import ImportPlan
from undercroft.store import editing
from undercroft.store.atomic import write_atomically
from undercroft.store.workspace import IMPORT_MAP, Workspace


def remembered(workspace: Workspace) -> dict[str, Any]:
    """Nothing if the file is damaged: it holds only a convenience."""
    try:
        return read_map((workspace.root / IMPORT_MAP).read_bytes(), IMPORT_MAP)
    except (OSError, RequestError):
        return {}


def remember(workspace: Workspace, choices: dict[str, Any]) -> None:
    with workspace.lock():
        try:
            write_atomically(workspace.root / IMPORT_MAP, write_map(remembered(workspace) | choices).encode())
        except OSError as error:
            raise UndercroftError("cannot-write", f"The mapping could not be kept: {error.strerror}.") from error


def carry_out(workspace: Workspace, plan: ImportPlan) -> None:
    """A file that has appeared or changed since the plan was made is left alone, and marked `exists`."""
    wanted = {each.source: each for each in plan.outcomes if each.source and each.status in ("new", "replaces")}
    for source in editing.save_all(workspace, list(wanted), plan.library):
        wanted[source].status = "exists"
