"""What the routes share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from undercroft.formats.format import json_bytes
from undercroft.store.background_check import BackgroundCheck
from undercroft.store.job_board import JobBoard
from undercroft.store.workspace import Workspace


def _from_app_state(name: str) -> Any:
    async def read(request: Request) -> Any:
        return getattr(request.app.state, name)

    return Depends(read)


TheWorkspace = Annotated[Workspace, _from_app_state("workspace")]
TheCheck = Annotated[BackgroundCheck, _from_app_state("check")]
TheBoard = Annotated[JobBoard, _from_app_state("job_board")]


def json_response(document: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """A JSON response that skips FastAPI's encoder, which takes longer to encode a level than making it does."""
    return Response(json_bytes(document), status, headers, "application/json")


def listing(items: Sequence[Any], following: str | None = None) -> Response:
    return json_response({"items": items, "next": following})
