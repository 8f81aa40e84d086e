"""What an editor asks about unsaved work. Nothing here writes."""

from base64 import b64encode
from difflib import unified_diff
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from undercroft.analysis.editing.inspection import inspect_file
from undercroft.analysis.editing.placeholders import suggest_links, suggest_rooms
from undercroft.analysis.editing.trials import trial
from undercroft.formats.picture import difference_picture, png
from undercroft.library.ids import checked_ref
from undercroft.library.snapshot import draft_source
from undercroft.store.text.merging import merged_text, with_exact_integers
from undercroft.store.text.rewriting import brought_up_to_date
from undercroft.web.bodies.level_request import Body
from undercroft.web.dependencies import TheCheck, TheWorkspace, json_response, listing

router = APIRouter(prefix="/drafts", tags=["Drafts"])


class Draft(Body):
    ref: str = Field(examples=["encounters/armory"])
    draft: dict[str, Any] | str = Field(description="The file's data, or its TOML text.")
    room: int | None = Field(default=None, description="The index of one of a quadrant's rooms.")
    link: int | None = Field(default=None, description="The index of one of that room's links.")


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
def try_draft(workspace: TheWorkspace, body: Trial) -> Response:
    """Counts the levels in which a machine or quest can be `built`, and lists its `failures`, commonest first."""
    library = workspace.drafted(workspace.snapshot(), {body.ref: body.draft})
    return json_response(trial(library, body.recipe, body.ref, body.depth, range(1, body.levels + 1)))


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
    picture = b64encode(png(difference_picture(library, before, after))).decode() if before or after else None
    return json_response({"diff": diff, "picture": picture and f"data:image/png;base64,{picture}"})
