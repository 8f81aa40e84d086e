"""The library as a whole."""

from fastapi import APIRouter, Response

from undercroft.analysis.check import check_library
from undercroft.analysis.overview import recipe_summaries, vocabulary
from undercroft.formats.schemas import json_schema
from undercroft.web.dependencies import TheWorkspace, json_response, listing

router = APIRouter(tags=["Library"])


@router.get("/state")
def get_state(workspace: TheWorkspace) -> Response:
    """`version` changes with any byte of any file; `library` is the hash that pins today's snapshot."""
    library = workspace.snapshot()
    return json_response({"version": library.version, "library": library.hash})


@router.get("/problems")
def list_problems(workspace: TheWorkspace) -> Response:
    """What `undercroft check` finds."""
    return listing([problem.to_dict() for problem in check_library(workspace.snapshot())])


@router.get("/recipes")
def list_recipes(workspace: TheWorkspace) -> Response:
    """The recipes, each with its depths and the parameters that can be sliders."""
    return listing(recipe_summaries(workspace.snapshot()))


@router.get("/vocabulary")
def get_vocabulary(workspace: TheWorkspace) -> Response:
    """The names that files can refer to, and the glyphs that every drawing can use."""
    return json_response(vocabulary(workspace.snapshot()))


@router.get("/schemas/{kind}")
def get_schema(kind: str) -> Response:
    """The JSON Schema of a kind of file, such as `encounter`, or of the `level`."""
    return json_response(json_schema(kind))
