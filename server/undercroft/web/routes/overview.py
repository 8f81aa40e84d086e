"""The library as a whole."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from undercroft.analysis.checks.check import check_thoroughly
from undercroft.analysis.editing.templates import new_file
from undercroft.analysis.overview import recipe_summaries, vocabulary
from undercroft.formats.schemas import json_schema
from undercroft.store.disk.folder import library_paths
from undercroft.store.disk.ready_made import READY_MADE, ready_made
from undercroft.store.filling import fill_with, is_empty
from undercroft.store.releases.checking import release_problems
from undercroft.web.dependencies import TheCheck, TheWorkspace, json_response, listing
from undercroft.web.installed import what_is_installed

router = APIRouter(tags=["Library"])


OfRecipe = Annotated[str | None, Query(description="For a `recipe`, its generator.")]
Pinned = Annotated[str | None, Query(description="A release's name, or a stored hash; the folder if left out.")]


@router.get("/state")
def get_state(workspace: TheWorkspace, check: TheCheck) -> Response:
    """Returns `version`, which changes with any byte of any file, and `library`, the current snapshot's hash.

    `checked` changes when the background check finds something, and `away` is true while the folder is missing.
    """
    library = workspace.snapshot()
    return json_response(
        {"version": library.version, "library": library.hash, "checked": check.mark(library), "away": workspace.is_away}
    )


@router.get("/problems")
def list_problems(workspace: TheWorkspace) -> Response:
    """Lists the problems that `undercroft check` finds."""
    problems = [*check_thoroughly(workspace.snapshot()), *release_problems(workspace.releases, sample=True)]
    return listing([problem.to_dict() for problem in problems])


@router.get("/recipes")
def list_recipes(workspace: TheWorkspace, library: Pinned = None) -> Response:
    """Lists the recipes, each with its depths and the parameters that can be sliders."""
    return listing(recipe_summaries(workspace.pinned(library)))


@router.get("/vocabulary")
def get_vocabulary(workspace: TheWorkspace, library: Pinned = None) -> Response:
    """Lists the names that files can refer to, and the glyphs that every drawing can use."""
    return json_response(vocabulary(workspace.pinned(library)))


@router.get("/schemas/{kind}")
def get_schema(kind: str, generator: OfRecipe = None) -> Response:
    """Returns the JSON Schema of a kind of file, such as `encounter`, or of the `level`."""
    return json_response(json_schema(kind, generator))


@router.get("/templates/{kind}")
def get_template(workspace: TheWorkspace, kind: str, generator: OfRecipe = None) -> Response:
    """Returns the data that a new file of a kind, such as `encounter`, starts with."""
    return json_response(new_file(workspace.snapshot(), kind, generator))


@router.get("/installed")
def get_installed() -> Response:
    """Lists the installed generators, kinds of file, formats and metrics, and the `plugins` that add to them."""
    return json_response(what_is_installed())


@router.get("/ready-made")
def list_ready_made(workspace: TheWorkspace) -> Response:
    """Lists the libraries that come with Undercroft. `can_fill` is true while this one is as `init --empty` made it."""
    items = [
        {
            "name": name,
            "title": each.title,
            "about": each.about,
            "files": len(list(library_paths(each.folder))),
            "picture": f"manual/pictures/{each.picture}.png",
        }
        for name, each in READY_MADE.items()
    ]
    return json_response({"items": items, "next": None, "can_fill": is_empty(workspace.snapshot())})


@router.post("/ready-made/{name}", status_code=201)
def fill_from_ready_made(workspace: TheWorkspace, name: Annotated[str, Path(examples=list(READY_MADE))]) -> Response:
    """Fills an empty library with a copy of a ready-made one. It gives the id of an `import`, which can be undone."""
    return json_response({"import": fill_with(workspace, ready_made(name))}, 201)
