"""The files of the library: reading, saving, deleting, renaming and duplicating."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from pydantic import Field

from undercroft.analysis.editing.renames import EntrySort
from undercroft.analysis.overview import file_summaries
from undercroft.core.problems import ContentError, RequestError, quoted
from undercroft.formats.art import Art
from undercroft.formats.picture import png, prefab_picture
from undercroft.library.ids import MANIFEST, checked_ref
from undercroft.library.references import referrers
from undercroft.library.source import Source
from undercroft.store import editing
from undercroft.web.bodies.level_request import Body
from undercroft.web.dependencies import TheCheck, TheWorkspace, json_response, listing

router = APIRouter(tags=["Files"])
TOML = "application/toml"
FILE = "/prefabs/{folder}/{id}"

_DOCUMENT_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {"type": "object"}}, TOML: {"schema": {"type": "string"}}},
    }
}


async def _ref(folder: str, id: str) -> str:
    return checked_ref(f"{folder}/{id}")


async def _version(
    if_match: Annotated[str | None, Header(description="The file's `ETag`.")] = None,
) -> str | None:
    return None if if_match is None else if_match.strip().removeprefix("W/").strip('"')


async def _wants_text(
    request: Request, form: Annotated[Literal["json", "toml"] | None, Query(alias="format")] = None
) -> bool:
    return form == "toml" or (form is None and TOML in request.headers.get("accept", ""))


async def _content(request: Request) -> dict[str, Any] | bytes:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == TOML:
        return await request.body()
    if media_type != "application/json":
        raise RequestError("unsupported-type", f"Send application/json or {TOML}, not {quoted(media_type)}.")
    try:
        document = json.loads(await request.body())
    except (ValueError, RecursionError):
        raise RequestError("bad-json", "The body is not valid JSON.") from None
    if not isinstance(document, dict):
        raise RequestError("bad-document", "The body must be a JSON object: the file's data.")
    return document


Ref = Annotated[str, Depends(_ref)]
Version = Annotated[str | None, Depends(_version)]
WantsText = Annotated[bool, Depends(_wants_text)]
Content = Annotated[dict[str, Any] | bytes, Depends(_content)]


class NewId(Body):
    id: str


class NewName(Body):
    sort: EntrySort = Field(description="`legend` is for a shared glyph, and `glyphs` for the glyph of a tile.")
    name: str = Field(max_length=200, examples=["coin"])
    to: str = Field(max_length=200, examples=["penny"])


def file_response(source: Source, *, as_text: bool = False, status: int = 200) -> Response:
    headers = {"ETag": f'"{source.revision}"', "Vary": "Accept"}
    if as_text:
        return Response(source.utf8, status, headers, f"{TOML}; charset=utf-8")
    if source.json_data is None:
        problems = source.parsed.problems
        raise ContentError("broken-file", f"{problems[0]} Ask for {TOML} to get its text.", problems)
    return json_response(source.json_data, status, headers)


@router.get("/prefabs")
def list_files(
    workspace: TheWorkspace,
    check: TheCheck,
    folder: str | None = None,
    after: Annotated[str, Query(description="The `next` of the page before.")] = "",
    limit: Annotated[int, Query(ge=1, le=5000)] = 1000,
) -> Response:
    """Lists the files in the library's folders with their counts of problems, and `library.toml` as `manifest`."""
    library = workspace.snapshot()
    summaries = {each["ref"]: each for each in file_summaries(library, check.problems(library))}
    manifest = summaries.pop(MANIFEST, None)
    items = [each for ref, each in summaries.items() if ref > after and folder in (None, each["folder"])]
    following = items[limit - 1]["ref"] if len(items) > limit else None
    return json_response({"items": items[:limit], "next": following, "manifest": manifest})


@router.get("/library")
def get_manifest(workspace: TheWorkspace, as_text: WantsText) -> Response:
    """Returns `library.toml`, as data or as text."""
    return file_response(workspace.snapshot().source(MANIFEST), as_text=as_text)


@router.put("/library", openapi_extra=_DOCUMENT_BODY)
def put_manifest(workspace: TheWorkspace, content: Content, version: Version, as_text: WantsText) -> Response:
    """Save `library.toml`. No other file changes: to rename something, use `/library/rename`."""
    return put_file(workspace, MANIFEST, content, version, as_text)


@router.post("/library/rename")
def rename_entry(workspace: TheWorkspace, body: NewName, version: Version) -> Response:
    """Give a tile, a thing, a glyph or a branch another name, in every file at once. Its levels may change."""
    source, updated = editing.rename_entry(workspace, body.sort, body.name, body.to, version)
    return json_response({"updated": updated}, headers={"ETag": f'"{source.revision}"'})


@router.get(FILE)
def get_file(workspace: TheWorkspace, ref: Ref, as_text: WantsText) -> Response:
    """Returns a file's data, or with `Accept: application/toml` its text, which works for a broken file too."""
    return file_response(workspace.snapshot().source(ref), as_text=as_text)


@router.put(FILE, openapi_extra=_DOCUMENT_BODY)
def put_file(workspace: TheWorkspace, ref: Ref, content: Content, version: Version, as_text: WantsText) -> Response:
    """Create a file (201), or change one, which needs `If-Match`. Its comments and order are kept."""
    source, created = editing.save(workspace, ref, content, version)
    return file_response(source, as_text=as_text, status=201 if created else 200)


@router.delete(FILE, status_code=204)
def delete_file(workspace: TheWorkspace, ref: Ref, version: Version) -> None:
    """Delete a file. It needs `If-Match`, and can be restored from its history."""
    editing.delete(workspace, ref, version)


@router.post(f"{FILE}/rename")
def rename_file(workspace: TheWorkspace, ref: Ref, body: NewId, version: Version) -> Response:
    """Give a file another id. References follow, and its `key` stays. Its preview says whether levels change."""
    source, updated = editing.rename(workspace, ref, body.id, version)
    return json_response(
        {"ref": source.ref, "id": source.id, "updated": updated}, headers={"ETag": f'"{source.revision}"'}
    )


@router.post(f"{FILE}/duplicate", status_code=201)
def duplicate_file(workspace: TheWorkspace, ref: Ref, body: NewId) -> Response:
    """Copy a file under another id, with draws of its own. If it has a `name`, the copy's ends in "(copy)"."""
    source = editing.duplicate(workspace, ref, body.id)
    return json_response({"ref": source.ref, "id": source.id}, 201, {"ETag": f'"{source.revision}"'})


@router.get(f"{FILE}/references")
def list_references(workspace: TheWorkspace, ref: Ref) -> Response:
    """Lists the places in other files that name this one."""
    found = referrers(workspace.snapshot(), ref)
    return listing([{"ref": source.ref, "key": list(key)} for source, key in found])


@router.get(f"{FILE}/picture", responses={200: {"content": {"image/png": {}}}}, response_class=Response)
def get_picture(
    workspace: TheWorkspace, ref: Ref, cell: Annotated[int, Query(ge=1, le=32)] = 12, glyphs: bool = False
) -> Response:
    """Draws a prefab as a PNG, in the library's art unless `glyphs` is set."""
    library = workspace.snapshot()
    prefab = library.readable_prefab(library.source(ref))
    if prefab is None:
        raise ContentError("no-picture", f"{ref} has no drawing that can be read.")
    return Response(
        png(prefab_picture(prefab, library, cell, None if glyphs else Art.of(library)).image), media_type="image/png"
    )
