"""Every version of every file, and bringing one back."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from undercroft.library.ids import MANIFEST
from undercroft.store import editing
from undercroft.web.dependencies import TheWorkspace, json_response, listing
from undercroft.web.level_request import Body
from undercroft.web.routes.files import FILE, Ref, Version

router = APIRouter(tags=["History"])
_LARGEST_ID = 2**31 - 1

After = Annotated[int | None, Query(ge=0, le=_LARGEST_ID, description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=500)]


class Restoration(Body):
    revision: int = Field(ge=0, le=_LARGEST_ID)


@router.get(f"{FILE}/history")
def list_revisions(workspace: TheWorkspace, ref: Ref, after: After = None, limit: Limit = 100) -> Response:
    """A file's revisions, newest first, back through its renames. `parent` is the one before each."""
    workspace.snapshot()
    revisions = workspace.history.of(ref, after, limit + 1)
    parents = [revision.id for revision in revisions[1:]] + [None]
    items = [{**revision.to_dict(), "parent": parent} for revision, parent in zip(revisions, parents, strict=False)]
    return listing(items[:limit], str(items[limit - 1]["id"]) if len(items) > limit else None)


@router.get("/library/history")
def list_manifest_revisions(workspace: TheWorkspace, after: After = None, limit: Limit = 100) -> Response:
    """The revisions of `library.toml`."""
    return list_revisions(workspace, MANIFEST, after, limit)


@router.post(f"{FILE}/restore")
def restore_file(workspace: TheWorkspace, ref: Ref, body: Restoration, version: Version) -> Response:
    """Make an earlier revision the present one. If the file exists, this needs `If-Match`."""
    source = editing.restore(workspace, ref, body.revision, version)
    return json_response({"ref": ref}, headers={"ETag": f'"{source.revision}"'})


@router.post("/library/restore")
def restore_manifest(workspace: TheWorkspace, body: Restoration, version: Version) -> Response:
    """Make an earlier revision of `library.toml` the present one."""
    return restore_file(workspace, MANIFEST, body, version)


@router.get("/revisions/{id}")
def get_revision(workspace: TheWorkspace, id: int) -> Response:
    """One revision, with its `text`; null for a deletion."""
    revision, source = workspace.history.revision(min(max(id, 0), _LARGEST_ID))
    return json_response({**revision.to_dict(), "text": source.text if source else None})


@router.get("/deleted")
def list_deleted(workspace: TheWorkspace) -> Response:
    """Files that are gone, each with the `revision` that would restore it."""
    workspace.snapshot()
    return listing([{**gone.to_dict(), "revision": last} for gone, last in workspace.history.deleted()])
