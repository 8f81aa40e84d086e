"""Naming and listing releases."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from undercroft.store.releases.checking import summaries_of
from undercroft.store.releasing import name_release
from undercroft.web.bodies.level_request import Body
from undercroft.web.dependencies import TheWorkspace, json_response, listing

router = APIRouter(tags=["Releases"])


class NewRelease(Body):
    name: str = Field(max_length=200, examples=["1.0"])


@router.get("/releases")
def list_releases(
    workspace: TheWorkspace,
    sample: Annotated[bool, Query(description="Also make each one's recorded levels again, which is slow.")] = False,
) -> Response:
    """Lists the releases, newest first, each with its `name`, its `library` hash and its `problems`."""
    shelf = workspace.releases
    return listing(summaries_of(shelf, reversed(shelf.releases()), sample=sample))


@router.post("/releases", status_code=201, responses={200: {"description": "It is this same library already."}})
def post_release(workspace: TheWorkspace, body: NewRelease) -> Response:
    """Keeps the saved library under a name. A name that another state of the library has is refused."""
    release, is_new = name_release(workspace, body.name)
    return json_response(summaries_of(workspace.releases, [release])[0], 201 if is_new else 200)
