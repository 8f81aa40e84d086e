"""Levels played by agents."""

from fastapi import APIRouter, Response

from undercroft.web.bodies.play_request import PlayRequest
from undercroft.web.dependencies import TheWorkspace, json_response

router = APIRouter(tags=["Playtests"])


@router.post("/play")
def post_play(workspace: TheWorkspace, request: PlayRequest) -> Response:
    """Has a `persona` play a level or a run, and returns the `outcome` and a `log` of what everyone did."""
    library = request.snapshot(workspace)
    return json_response(request.report(library, request, run=request.whole_run, is_watched=request.watch))
