"""What an editor asks about unsaved work. Nothing here writes."""

from difflib import unified_diff
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import Field

from undercroft.analysis.editing.inspection import inspect_file
from undercroft.analysis.editing.live_preview import encounter_in_room, seed_with_level, set_up
from undercroft.analysis.editing.placeholders import suggest_links, suggest_rooms
from undercroft.analysis.editing.trials import trial
from undercroft.core.level import close_up
from undercroft.core.problems import ContentError, RequestError, UndercroftError
from undercroft.core.stairs import level_name
from undercroft.engine.build.level_build import failure_prefix
from undercroft.formats.picture import data_url, difference_picture
from undercroft.library.ids import checked_ref
from undercroft.library.snapshot import draft_source
from undercroft.store.text.merging import merged_text, with_exact_integers
from undercroft.store.text.rewriting import brought_up_to_date
from undercroft.web.bodies.level_request import Body, LevelRequest
from undercroft.web.dependencies import TheCheck, TheWorkspace, json_response, listing
from undercroft.web.progress import until_abandoned

router = APIRouter(prefix="/drafts", tags=["Drafts"])
_CLOSE_UP_MARGIN = 12


class Draft(Body):
    ref: str = Field(examples=["encounters/armory"])
    draft: dict[str, Any] | str = Field(description="The file's data, or its TOML text.")
    room: int | None = Field(default=None, description="The index of one of a quadrant's rooms.")
    link: int | None = Field(default=None, description="The index of one of that room's links.")


class Wishes(Draft):
    recipe: str | None = Field(default=None, description="If it is left out or does not suit, the server chooses.")
    depth: int | None = Field(default=None, ge=1, description="A depth or a tier. The server chooses if left out.")


class Preview(Wishes):
    encounter: str | None = Field(default=None, description="The id of an encounter to try in the `room`.")
    seeds: list[str] = Field(default=["1"], min_length=1, max_length=8, description="They are tried in turn.")


class Trial(Body):
    ref: str = Field(examples=["machines/reliquary"])
    draft: dict[str, Any] | str
    recipe: str
    depth: int = Field(default=1, description="For a quest, its tier.")
    levels: int = Field(default=25, ge=1, le=200)


class Conversion(Body):
    ref: str
    text: str
    data: dict[str, Any] | None = Field(default=None, description="Data to merge into the text.")


class Following(Body):
    ref: str = Field(description="The file that the texts were written for.")
    to: str | None = Field(default=None, description="That file's ref now, if it has been renamed.")
    texts: list[str] = Field(max_length=1024)
    since: int = Field(ge=0, lt=2**31, description="The id of the newest revision when they were last up to date.")


class Comparison(Body):
    ref: str
    before: str | None
    after: str | None


@router.post("/inspect")
def inspect_draft(workspace: TheWorkspace, check: TheCheck, body: Draft) -> Response:
    """Lists a draft's problems. For a drawing, it adds the walls and tunnels, and what fits the given room or link."""
    saved = workspace.snapshot()
    library = workspace.drafted(saved, {body.ref: body.draft})
    return json_response(inspect_file(library, saved, body.ref, body.room, body.link, check.problems(saved)))


@router.post("/choices")
def list_choices(workspace: TheWorkspace, body: Wishes) -> Response:
    """The `recipes` and `depths` that suit a draft, and the chosen `recipe` and `depth`, without making a level."""
    saved = workspace.recent()
    library = workspace.drafted(saved, {body.ref: body.draft})
    return json_response(set_up(library, saved, body.ref, body.recipe, body.depth, None)._asdict())


@router.post("/preview")
def preview_draft(workspace: TheWorkspace, connection: Request, body: Preview) -> Response:
    """The `recipes` and `depths` that suit a draft, and the first `level` that a seed makes of it, or a `failure`.

    `/levels` makes more such levels from the `request`, the `margin` and the draft.
    """
    saved, drafts = workspace.recent(), {body.ref: body.draft}
    library = workspace.drafted(saved, drafts)
    tried = encounter_in_room(library, body.ref, body.encounter, body.room, body.link)
    setup = set_up(library, saved, body.ref, body.recipe, body.depth, tried)
    margin = _CLOSE_UP_MARGIN if tried or body.ref.startswith("encounters/") else None
    answer = {**setup._asdict(), "margin": margin}
    if setup.request is None:
        error = RequestError("no-recipe", "There is no recipe to generate with. Add one in the library, under Recipes.")
        return json_response(answer | {"failure": _failure(error)})
    request, failures = LevelRequest(**setup.request), []
    library = workspace.drafted(saved, request.drafts | drafts)
    for asked in until_abandoned(connection, body.seeds):
        seed = asked
        try:
            if request.branch:
                seed = seed_with_level(library, request.recipe, seed, request.depth, request.branch)
            level = request.generate(library, seed=seed)
            return json_response(answer | {"level": (close_up(level, margin) if margin else level).to_dict()})
        except (ContentError, RequestError) as error:
            failures.append(_failure(error, failure_prefix(seed, level_name(request.depth, request.branch))))
    return json_response(answer | {"failure": failures[0]})


def _failure(error: UndercroftError, needless_prefix: str = "") -> dict[str, Any]:
    problems = [problem.to_dict() for problem in error.problems]
    return {"code": error.code, "detail": error.message.removeprefix(needless_prefix), "problems": problems}


@router.post("/links")
def list_valid_links(workspace: TheWorkspace, body: Draft) -> Response:
    """Lists the valid links that could be added to a quadrant's `room`."""
    library = workspace.drafted(workspace.snapshot(), {body.ref: body.draft})
    return listing(suggest_links(library, library.source(body.ref), body.room))


@router.post("/rooms")
def list_possible_rooms(workspace: TheWorkspace, body: Draft) -> Response:
    """Lists the placeholder rooms, with links, that would fit into a quadrant's spare earth."""
    library = workspace.drafted(workspace.snapshot(), {body.ref: body.draft})
    return listing(suggest_rooms(library, library.source(body.ref)))


@router.post("/trial")
def try_draft(workspace: TheWorkspace, connection: Request, body: Trial) -> Response:
    """Counts the levels in which a machine or quest can be `built`, and lists its `failures`, commonest first."""
    library = workspace.drafted(workspace.snapshot(), {body.ref: body.draft})
    seeds = until_abandoned(connection, range(1, body.levels + 1))
    return json_response(trial(library, body.recipe, body.ref, body.depth, seeds))


@router.post("/convert")
def convert_draft(body: Conversion) -> Response:
    """Returns a file as both `text` and `data`. `data` is null if the text is not TOML."""
    source = draft_source(body.ref, body.text)
    if body.data is not None:
        source = draft_source(body.ref, merged_text(source, with_exact_integers(source.parsed.data, body.data)))
    return json_response({"text": source.text, "data": source.json_data})


@router.post("/follow")
def follow_renames(workspace: TheWorkspace, body: Following) -> Response:
    """Applies the renames made after `since` to `texts`. Also returns the count of `renames`, and the next `since`."""
    workspace.snapshot()
    with workspace.lock():
        later, newest = workspace.history.renames_since(body.since), workspace.history.newest_id()
    to = checked_ref(body.to or body.ref)
    texts = [brought_up_to_date(draft_source(body.ref, text), to, later).text for text in body.texts]
    return json_response({"texts": texts, "since": newest, "renames": len(later)})


@router.post("/compare")
def compare_versions(workspace: TheWorkspace, body: Comparison) -> Response:
    """Compares two texts of a file as a unified `diff`, and for drawings as a `picture` with the changes marked."""
    library = workspace.snapshot()
    sources = [draft_source(body.ref, text or "") for text in (body.before, body.after)]
    old_lines, new_lines = (source.text.splitlines() for source in sources)
    diff = list(unified_diff(old_lines, new_lines, lineterm="", n=2))[2:]
    before, after = (library.readable_prefab(source) for source in sources)
    picture = data_url(difference_picture(library, before, after)) if before or after else None
    return json_response({"diff": diff, "picture": picture})
