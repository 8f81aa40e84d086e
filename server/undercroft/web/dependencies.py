"""What the routes share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from undercroft.formats.format import json_bytes
from undercroft.store.background_check import BackgroundCheck
from undercroft.store.workspace import Workspace


async def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


TheWorkspace = Annotated[Workspace, Depends(_workspace)]


async def _background_check(request: Request) -> BackgroundCheck:
    check: BackgroundCheck = request.app.state.check
    return check


TheCheck = Annotated[BackgroundCheck, Depends(_background_check)]


def json_response(document: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """A JSON response that skips FastAPI's encoder, which takes longer to encode a level than making it does."""
    return Response(json_bytes(document), status, headers, "application/json")


def listing(items: Sequence[Any], following: str | None = None) -> Response:
    return json_response({"items": items, "next": following})
