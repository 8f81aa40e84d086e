"""Every version of every file, and bringing one back."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from undercroft.core.problems import RequestError, quoted
from undercroft.library.ids import MANIFEST
from undercroft.store import editing
from undercroft.store.disk.git import is_committed
from undercroft.web.bodies.level_request import Body
from undercroft.web.dependencies import TheWorkspace, json_response, listing
from undercroft.web.routes.files import FILE, Ref, Version

router = APIRouter(tags=["History"])
_LARGEST_ID = 2**31 - 1

After = Annotated[int | None, Query(ge=0, le=_LARGEST_ID, description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=500)]


class Restoration(Body):
    revision: int = Field(ge=0, le=_LARGEST_ID)
    follow_renames: bool = Field(
        default=False, description="Give it the names that have changed since, and a `key` that keeps its draws."
    )


@router.get(f"{FILE}/history")
def list_revisions(workspace: TheWorkspace, ref: Ref, after: After = None, limit: Limit = 100) -> Response:
    """Lists a file's revisions, newest first, back through its renames. `parent` is the one before each.

    The list includes the revisions of any deleted file that had the same id. Those have another `file`.
    """
    workspace.snapshot()
    revisions = workspace.history.of(ref, after, limit + 1)
    parents = workspace.history.parents(revisions)
    items = [{**revision.to_dict(), "parent": parents.get(revision.id)} for revision in revisions]
    return listing(items[:limit], str(items[limit - 1]["id"]) if len(items) > limit else None)


@router.get("/library/history")
def list_manifest_revisions(workspace: TheWorkspace, after: After = None, limit: Limit = 100) -> Response:
    """Lists the revisions of `library.toml`, newest first."""
    return list_revisions(workspace, MANIFEST, after, limit)


@router.post(f"{FILE}/restore")
def restore_file(workspace: TheWorkspace, ref: Ref, body: Restoration, version: Version) -> Response:
    """Make an earlier revision the present one, byte for byte. If the file exists, this needs `If-Match`.

    Under a free id, a deleted file comes back with its history. No other file changes.
    """
    source = editing.restore(workspace, ref, body.revision, version, follow_renames=body.follow_renames)
    return json_response({"ref": ref}, headers={"ETag": f'"{source.revision}"'})


@router.post("/library/restore")
def restore_manifest(workspace: TheWorkspace, body: Restoration, version: Version) -> Response:
    """Make an earlier revision of `library.toml` the present one."""
    return restore_file(workspace, MANIFEST, body, version)


@router.get("/revisions/{id}")
def get_revision(workspace: TheWorkspace, id: int) -> Response:
    """Returns one revision with its `text`, which is null for a deletion."""
    revision, source = workspace.history.revision(min(max(id, 0), _LARGEST_ID))
    return json_response({**revision.to_dict(), "text": source.text if source else None})


@router.get("/deleted")
def list_deleted(workspace: TheWorkspace) -> Response:
    """Lists the deleted files, each with the `revision` that would restore it."""
    workspace.snapshot()
    return listing([{**gone.to_dict(), "revision": last} for gone, last in workspace.history.deleted()])


@router.get("/files/{file}")
def find_file(workspace: TheWorkspace, file: str) -> Response:
    """Returns the newest revision of the file with this identity: its current `ref`, and no `etag` if deleted."""
    workspace.snapshot()
    latest = workspace.history.latest().get(file)
    if latest is None:
        raise RequestError("unknown-file", f"No file has the identity {quoted(file)}.")
    return json_response(latest.to_dict())


@router.get("/snapshots")
def list_snapshots(workspace: TheWorkspace, after: After = None, limit: Limit = 30) -> Response:
    """Lists the library's stored snapshots, newest first. `in_git` says whether git revisions can be compared too."""
    skip = after or 0
    items = workspace.snapshots.newest_first(workspace.snapshot(), skip, limit + 1)
    following = str(skip + limit) if len(items) > limit else None
    return json_response({"items": items[:limit], "next": following, "in_git": is_committed(workspace.root)})
