"""Saves what an import made, undoes it, and remembers the choices of its mapping."""

from typing import Any, NamedTuple

from undercroft.core.problems import ContentError, RequestError, quoted
from undercroft.formats.importing.mapping import read_map, write_map, write_section
from undercroft.formats.importing.plan import ImportPlan
from undercroft.library.snapshot import Snapshot
from undercroft.library.toml.writer import write_value
from undercroft.store.disk.atomic import write_atomically, write_errors
from undercroft.store.editing import changeable
from undercroft.store.sql.history import Batch, Change, History, Revision
from undercroft.store.text.rewriting import brought_up_to_date, with_data, with_free_key
from undercroft.store.workspace import IMPORT_MAP, Workspace

_Memory = dict[str, dict[str, Any]]
"""The choices of each import by its id, oldest first. Under "" are those that no undo takes back."""


def remembered(workspace: Workspace) -> dict[str, Any]:
    """Gives the mapping that earlier imports chose. If its file is damaged it is empty, since it is a convenience."""
    return {name: entry for choices in _read_memory(workspace).values() for name, entry in choices.items()}


def remember(workspace: Workspace, choices: dict[str, Any], import_id: str | None = None) -> None:
    """Adds choices to the remembered mapping, until that import is undone. A choice of None removes its entry."""
    with workspace.lock():
        memory = _read_memory(workspace)
        if import_id is None:
            memory = {each: {key: own[key] for key in own if key not in choices} for each, own in memory.items()}
        memory.setdefault(import_id or "", {}).update(
            {key: entry for key, entry in choices.items() if entry is not None}
        )
        _write_memory(workspace, memory)


def _read_memory(workspace: Workspace) -> _Memory:
    try:
        lasting = read_map((workspace.root / IMPORT_MAP).read_bytes(), IMPORT_MAP)
    except (OSError, RequestError):
        return {"": {}}
    imports = lasting.pop("imports", None)
    listed = imports.items() if isinstance(imports, dict) else ()
    return {"": lasting} | {each: choices for each, choices in listed if isinstance(choices, dict)}


def _write_memory(workspace: Workspace, memory: _Memory) -> None:
    sections = (write_section(f"imports.{write_value('', each)}", own) for each, own in memory.items() if each and own)
    with write_errors("The mapping could not be kept"):
        write_atomically(
            workspace.root / IMPORT_MAP, (write_map(memory[""]) + "".join(sections)).encode(errors="replace")
        )


def carry_out(workspace: Workspace, plan: ImportPlan) -> str | None:
    """Saves the plan's files. Returns the id by which to undo the import, or None if nothing was saved.

    A file that has appeared or changed since the plan was made is left alone, and marked `exists`.
    """
    changes = []
    with workspace.editing() as library:
        grown = library
        for outcome in plan.files:
            if outcome.source is None or outcome.status not in ("new", "replaces"):
                continue
            source, seen = outcome.source, plan.library.sources.get(outcome.source.ref)
            try:
                present = changeable(library, source.ref, seen.revision if seen else None)
            except (RequestError, ContentError):
                outcome.status = "exists"
                continue
            if present and source.parsed.data:
                source = with_data(present, source.parsed.data)
            source = with_free_key(grown, source)
            grown = Snapshot([*grown.sources.values(), source])
            changes.append(Change(source.ref, source, "saved"))
        if not changes:
            return None
        batch = Batch.of(changes, is_import=True)
        workspace.commit(library, batch)
    return batch.id


def list_imports(workspace: Workspace) -> list[dict[str, Any]]:
    """Lists the imports, newest first. `standing` are the files that are still as the import left them."""
    latest = workspace.history.latest()
    return [
        {
            "id": import_id,
            "at": written[0].at,
            "refs": [each.ref for each in written],
            "standing": [each.ref for each in written if _stands(each, latest[each.file])],
        }
        for import_id, written in workspace.history.imports().items()
    ]


def undo_import(workspace: Workspace, import_id: str) -> dict[str, list[str]]:
    """Deletes what an import added, puts back what it replaced, and forgets its mapping.

    A file that was changed or renamed since is `kept`.
    """
    with workspace.editing() as library:
        undoing = planned_undo(workspace.history, import_id)
        if undoing.changes:
            workspace.commit(library, Batch.of(undoing.changes))
    with workspace.lock():
        if (memory := _read_memory(workspace)).pop(import_id, None):
            _write_memory(workspace, memory)
    return undoing.to_dict()


class Undoing(NamedTuple):
    changes: list[Change]
    kept: list[str]

    def to_dict(self) -> dict[str, list[str]]:
        return {
            "deleted": [change.ref for change in self.changes if change.source is None],
            "restored": [change.ref for change in self.changes if change.source],
            "kept": self.kept,
        }


def planned_undo(history: History, import_id: str) -> Undoing:
    written = history.imports().get(import_id)
    if written is None:
        raise RequestError("unknown-import", f"There is no import {quoted(import_id)}.")
    latest, parents = history.latest(), history.parents(written)
    changes, kept = [], []
    for each in written:
        now = latest[each.file]
        replaced = history.revision(parents[each.id])[1] if each.id in parents else None
        if replaced:
            replaced = brought_up_to_date(replaced, each.ref, history.renames_since(each.id))
        if _stands(each, now):
            changes.append(Change(each.ref, replaced, "restored" if replaced else "deleted"))
        elif now.content != (replaced.revision if replaced else None) and now.content:
            kept.append(now.ref)
    return Undoing(changes, kept)


def _stands(imported: Revision, now: Revision) -> bool:
    return (now.ref, now.content) == (imported.ref, imported.content)
