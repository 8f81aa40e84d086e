"""Previews of changes to a library. Nothing here writes, and each answer lists what the change `breaks`."""

from collections.abc import Iterable
from itertools import count
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from undercroft.analysis.editing.breakage import breakage, cuts
from undercroft.analysis.editing.renames import (
    EntrySort,
    left_behind,
    why_a_file_changes_levels,
    why_an_entry_changes_levels,
)
from undercroft.core.problems import Problem
from undercroft.library.ids import MANIFEST
from undercroft.library.snapshot import Snapshot
from undercroft.store import editing, importing
from undercroft.store.sql.history import Batch, Change
from undercroft.web.bodies.level_request import Body
from undercroft.web.dependencies import TheWorkspace, json_response
from undercroft.web.routes.files import FILE, NewName, Ref
from undercroft.web.routes.history import Restoration

router = APIRouter(tags=["Previews"])
_FIRST_STAND_IN = 0x4E00
"""The ideographs from here on stand in for a glyph that is yet to be chosen."""
_Data = dict[str, Any] | str


class PossibleId(Body):
    id: str | None = Field(default=None, description="Left out, the answer is for an id that nothing has or names.")


class PossibleName(NewName):
    to: str = Field(default="", max_length=200, description="Left out, the answer is for a name that is free.")


class PossibleSave(Body):
    ref: str = Field(examples=["encounters/armory"])
    draft: _Data = Field(description="The file's data, or its TOML text.")


class PossibleResize(PossibleSave):
    resized: _Data = Field(description="The `draft` after the resize.")
    shift: Annotated[list[int], Field(min_length=2, max_length=2, description="How far the cells that stay move.")]


def _answer(breaks: Iterable[Problem], **more: Any) -> Response:
    return json_response({**more, "breaks": [problem.to_dict() for problem in breaks]})


def _rename_answer(batch: Batch, reason: str | None, breaks: Iterable[Problem]) -> Response:
    levels = reason or "No level changes."
    return _answer(breaks, updated=editing.followed_in(batch), changes_levels=reason is not None, levels=levels)


@router.post(f"{FILE}/delete/preview")
def preview_delete(workspace: TheWorkspace, ref: Ref) -> Response:
    """Lists what deleting the file would break."""
    library = workspace.snapshot()
    return _answer(breakage(library, library.with_drafts({library.source(ref).ref: None})))


@router.post(f"{FILE}/rename/preview")
def preview_rename(workspace: TheWorkspace, ref: Ref, body: PossibleId) -> Response:
    """Lists the files that a rename would have `updated`, and whether it `changes_levels`, as `levels` explains."""
    library = workspace.snapshot()
    batch = editing.planned_rename(library, ref, f"new-{library.hash}" if body.id is None else body.id)
    after, new_ref = editing.as_if_made(library, batch.changes), batch.changes[0].ref
    reason = why_a_file_changes_levels(library, after, ref, new_ref)
    return _rename_answer(
        batch, reason, [*breakage(library, after, {ref: new_ref}), *left_behind(library, ref.partition("/")[2])]
    )


@router.post("/library/rename/preview")
def preview_entry_rename(workspace: TheWorkspace, body: PossibleName) -> Response:
    """Previews renaming a tile, a thing, a glyph or a branch: the files `updated`, and whether it `changes_levels`."""
    library = workspace.snapshot()
    batch = editing.planned_entry_rename(library, body.sort, body.name, body.to or _free_name(library, body.sort))
    after = editing.as_if_made(library, batch.changes)
    return _rename_answer(
        batch, why_an_entry_changes_levels(body.sort), [*breakage(library, after), *left_behind(library, body.name)]
    )


def _free_name(library: Snapshot, sort: EntrySort) -> str:
    if sort in ("tiles", "things", "branches"):
        return f"new-{library.hash}"
    manifest = library.require_manifest()
    taken = {*manifest.legend, *(tile.glyph for tile in manifest.tiles.values())}
    return next(glyph for glyph in map(chr, count(_FIRST_STAND_IN)) if glyph not in taken)


@router.post(f"{FILE}/restore/preview")
def preview_restore(workspace: TheWorkspace, ref: Ref, body: Restoration) -> Response:
    """Returns the `text` that a restore would write, and the `key` that the file's draws would then use."""
    library = workspace.snapshot()
    source = editing.restored(workspace.history, library, ref, body.revision, follow_renames=body.follow_renames)
    after = editing.as_if_made(library, [Change(ref, source, "restored")])
    return _answer(breakage(library, after), text=source.text, key=after.key_of(ref))


@router.post("/library/restore/preview")
def preview_manifest_restore(workspace: TheWorkspace, body: Restoration) -> Response:
    """Returns the `text` that restoring `library.toml` would write, and what that would break."""
    return preview_restore(workspace, MANIFEST, body)


@router.post("/imports/{id}/undo/preview")
def preview_undo(workspace: TheWorkspace, id: str) -> Response:
    """Lists the files that undoing an import would have `deleted`, `restored` and `kept`."""
    library = workspace.snapshot()
    undoing = importing.planned_undo(workspace.history, id)
    return _answer(breakage(library, editing.as_if_made(library, undoing.changes)), **undoing.to_dict())


@router.post("/drafts/save/preview")
def preview_save(workspace: TheWorkspace, body: PossibleSave) -> Response:
    """Lists what saving the draft would break."""
    library = workspace.snapshot()
    return _answer(breakage(library, workspace.drafted(library, {body.ref: body.draft})))


@router.post("/drafts/resize/preview")
def preview_resize(workspace: TheWorkspace, body: PossibleResize) -> Response:
    """Lists the cells, things, rooms and links that a resize `cuts`, as well as what it breaks."""
    library = workspace.snapshot()
    before, after = (workspace.drafted(library, {body.ref: draft}) for draft in (body.draft, body.resized))
    return _answer(breakage(before, after), cuts=cuts(before, after, body.ref, (body.shift[0], body.shift[1])))
