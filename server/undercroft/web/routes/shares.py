"""Levels pinned for good behind a link."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field, StrictInt

from undercroft.analysis.explaining.difference import differences
from undercroft.analysis.measures.routes import route_figures
from undercroft.core.fingerprint import fingerprint_of
from undercroft.core.problems import RequestError, UndercroftError
from undercroft.core.stairs import levels_of
from undercroft.engine import runner
from undercroft.formats.art import Art
from undercroft.formats.redaction import redacted, redacted_run
from undercroft.library.snapshot import Snapshot
from undercroft.store.sql.shares import Share
from undercroft.store.workspace import Workspace
from undercroft.survey.counterparts import counterpart, recipe_counterpart
from undercroft.web.bodies.level_request import LevelRequest
from undercroft.web.bodies.play_request import Player
from undercroft.web.dependencies import TheWorkspace, json_response, listing

router = APIRouter(prefix="/shares", tags=["Shares"])
_LISTED_KEYS = ("recipe", "seed", "depth", "branch", "options", "force", "library", "digest", "fingerprint")
_CAUSES = ("library", "engine", "plugins", "seed")
"""The keys of a level that can differ when the same request is made again."""
OfRun = Annotated[int | None, Query(description="For a run, which of its depths; the first if left out.")]
InBranch = Annotated[str | None, Query(description="For a run, the branch that has that depth.")]
_RUN_KEYS = ("levels", "branches", "dealt", "plots")


class ShareRequest(LevelRequest):
    step: StrictInt | None = Field(default=None, description="How many steps of the trace to show; all if null.")
    fingerprint: str | None = Field(default=None, description="That of the level on screen; 409 if this one differs.")
    whole_run: bool = Field(
        default=False, alias="run", description="Share every level of the seed. It takes no `step`."
    )
    fingerprints: list[str] | None = Field(
        default=None, description="For a run, those on screen: the main line's, then each branch's."
    )
    play: Player | None = Field(default=None, description="Also store this play, with the level that it ends on.")
    reuse: bool = Field(default=True, description="If false, make a new link even if one shows just this already.")


def shown_share(request: Request, workspace: Workspace, share_id: str) -> Share:
    """Gives an editor the whole share, and anyone else one that tells nothing of the library or the server."""
    if request.scope["role"] == "editor":
        return workspace.shares.get(share_id)
    try:
        share = workspace.shares.get(share_id)
    except UndercroftError as error:
        if error.code == "store-unavailable":
            raise UndercroftError(error.code, "Shared levels cannot be shown just now. Try again later.") from None
        raise
    return share._replace(shown=(redacted_run if share.is_run else redacted)(share.shown))


def _described(request: Request, share: Share) -> dict[str, Any]:
    url = str(request.url_for("share_page", id=share.id))
    described: dict[str, Any] = {"id": share.id, "url": url, "step": share.step, "created": share.created}
    described["level"] = share.level
    described |= {"art": share.art} if share.art else {}
    described |= {"play": share.play} if share.play else {}
    return described | {key: share.shown[key] for key in _RUN_KEYS if share.is_run and key in share.shown}


def _level_to_share(body: ShareRequest, library: Snapshot) -> dict[str, Any]:
    level = body.generate(library, trace=True).to_dict()
    if body.fingerprint not in (None, level["fingerprint"]):
        raise RequestError("digest-differs", "The library has changed, and this seed now gives another level.")
    if body.step is not None and not 0 <= body.step <= len(level["trace"]):
        raise RequestError("bad-step", f"There is no step {body.step}: this trace has {len(level['trace'])}.")
    return level


def _run_to_share(body: ShareRequest, library: Snapshot) -> dict[str, Any]:
    if body.step is not None:
        raise RequestError("bad-step", "A run is shared whole, so it takes no `step`.")
    run = body.model_copy(update={"trace": True}).run(library).to_dict()
    if body.fingerprints not in (None, [level["fingerprint"] for level in levels_of(run)]):
        raise RequestError("digest-differs", "The library has changed, and this seed now gives another run.")
    return run


def _played(body: ShareRequest, player: Player, library: Snapshot) -> tuple[ShareRequest, dict[str, Any]]:
    """The request for the level on which the play ends, and the play.

    A hero who starts from the top may end above the depth asked for, and brings the flags of its defeats down.
    """
    if body.whole_run:
        raise RequestError("bad-request", "A play is shared with one level, not with a run.")
    play = player.report(library, body, run=False, is_watched=True)
    reached = {key: play["level"][key] for key in ("seed", "depth", "branch", "options", "force")}
    stored = {key: value for key, value in play.items() if key not in ("level", "skipped")}
    return body.model_copy(update=reached | {"set": []}), stored


def _art_for(levels: list[dict[str, Any]], library: Snapshot) -> dict[str, Any] | None:
    """Packs only the sprites that a stranger would see in these levels, so that a link gives away no other."""
    if (art := Art.of(library)) is None:
        return None
    tiles = {tile["id"] for level in levels for tile in redacted(level)["tiles"].values()}
    return art.packed(tiles, {thing["id"] for level in levels for step in level["trace"] for thing in step["things"]})


@router.post("", status_code=201)
def create_share(request: Request, workspace: TheWorkspace, body: ShareRequest) -> Response:
    """Store a level or a run with its trace, so that the link shows it whatever happens to the library.

    If a link shows just this already, that one is given, with `reused`.
    """
    library = body.snapshot(workspace)
    body, play = _played(body, body.play, library) if body.play else (body, None)
    shown = _run_to_share(body, library) if body.whole_run else _level_to_share(body, library)
    workspace.snapshots.keep(library)
    art = _art_for(levels_of(shown) if body.whole_run else [shown], library)
    extras = {key: value for key, value in (("art", art), ("play", play)) if value}
    share, is_new = workspace.shares.create(shown | extras, body.step, reuse=body.reuse)
    described: dict[str, Any] = _described(request, share)
    if not is_new:
        described["reused"] = True
    return json_response(described, 201, {"Location": described["url"]})


@router.get("")
def list_shares(
    request: Request, workspace: TheWorkspace, after: str = "", limit: Annotated[int, Query(ge=1, le=100)] = 25
) -> Response:
    """List every link that is out, newest first and without its level."""
    items: list[dict[str, Any]] = []
    cursors: list[str] = []
    for share in workspace.shares.newest_first(after, limit + 1):
        cursors.append(share.cursor)
        item = _described(request, share)
        item = {key: value for key, value in item.items() if key not in ("level", "art", "play", *_RUN_KEYS)}
        item |= {"persona": share.play["persona"]} if share.play else {}
        items.append(item | {key: share.level[key] for key in _LISTED_KEYS} | {"run": share.is_run})
    return listing(items[:limit], cursors[limit - 1] if len(items) > limit else None)


@router.get("/{id}")
def get_share(request: Request, workspace: TheWorkspace, id: str) -> Response:
    """Get the `level` as it was shared, and a run's `levels` and `branches`. Without a token, traces are cut."""
    return json_response(_described(request, shown_share(request, workspace, id)))


@router.delete("/{id}", status_code=204)
def delete_share(workspace: TheWorkspace, id: str) -> None:
    """Revoke the link."""
    workspace.shares.delete(id)


@router.get("/{id}/routes")
def get_share_routes(
    request: Request, workspace: TheWorkspace, id: str, depth: OfRun = None, branch: InBranch = None
) -> Response:
    """Get the shared level's alert curve, routes and patrols."""
    return json_response(route_figures(shown_share(request, workspace, id).level_at(depth, branch)))


def _made_today(workspace: Workspace, old: dict[str, Any]) -> dict[str, Any]:
    """Asks for a shared level again, under the ids that its recipe and its forced files have today."""
    today = workspace.snapshot()
    try:
        then = workspace.snapshots.get(old["library"], today.pictures)
    except RequestError:
        # Without its library, an id is taken for a key, as it is until the first rename.
        then = Snapshot([])
    recipe, force = recipe_counterpart(old["recipe"], then, today), old["force"]
    if force:
        force = force | {"prefab": counterpart(force["prefab"], then, today)}
        if quadrant := force.get("quadrant"):
            force["quadrant"] = counterpart(f"quadrants/{quadrant}", then, today).partition("/")[2]
    return runner.generate(
        today, recipe, old["seed"], old["depth"], old["options"], branch=old["branch"], force=force
    ).to_dict()


@router.get("/{id}/today")
def compare_share(
    workspace: TheWorkspace, id: str, difference: bool = False, depth: OfRun = None, branch: InBranch = None
) -> Response:
    """Say whether today gives the `same` level, and `why` not. `difference` adds that level and how it differs."""
    old = workspace.shares.get(id).level_at(depth, branch)
    try:
        level = _made_today(workspace, old)
    except UndercroftError as error:
        return json_response({"same": False, "error": str(error)})
    # The stored fingerprint is not used, since an earlier version may have worked it out in another way.
    answer: dict[str, Any] = {"same": level["fingerprint"] == fingerprint_of(old)}
    if not answer["same"]:
        answer["why"] = [key for key in _CAUSES if (level.get(key) or None) != (old.get(key) or None)]
    if difference:
        answer["level"] = level
        found = differences(old, level)
        answer["cells"] = sorted({cell for each in found for cell in each.cells})
        answer["differences"] = [each.to_dict() for each in found]
    return json_response(answer)
