"""Bringing other tools' files in, taking prefabs out, and the game's own art."""

from base64 import b64decode, b64encode
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from pydantic import Field

from undercroft.core.problems import ContentError, RequestError, quoted
from undercroft.formats.art import Art
from undercroft.formats.export import export_prefab
from undercroft.formats.importing.freezing import frozen
from undercroft.formats.importing.mapping import write_map
from undercroft.formats.importing.plan import Choices, ImportPlan, PrefabNoun
from undercroft.formats.picture import png, prefab_picture
from undercroft.formats.readers import line_range, read_foreign
from undercroft.formats.readers.sketch import ForeignFile
from undercroft.library.ids import checked_ref
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store import editing, importing
from undercroft.web.dependencies import TheWorkspace, json_response, listing
from undercroft.web.downloads import Download, asked_download
from undercroft.web.level_request import Body, LevelRequest
from undercroft.web.routes.files import FILE, Ref

router = APIRouter(tags=["Import and export"])
MAX_FILES = 500
_PICTURE_PIXELS = 420


class Upload(Body):
    name: str = Field(max_length=255)
    base64: str | None = Field(default=None, description="Its bytes.")
    text: str | None = Field(default=None, description="Instead of `base64`.")

    @property
    def key(self) -> str:
        return _last_part(self.name)

    def raw(self) -> bytes:
        if (self.base64 is None) == (self.text is None):
            raise RequestError("bad-request", f"Give {quoted(self.name)} either `base64` or `text`.")
        try:
            return (
                self.text.encode()
                if self.text is not None
                else b64decode("".join(str(self.base64).split()), validate=True)
            )
        except ValueError:
            raise RequestError("bad-request", f"The content of {quoted(self.name)} is not base64 or text.") from None


def _last_part(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


class Uploads(Body):
    files: list[Upload] = Field(min_length=1, max_length=MAX_FILES, description="With their tilesets and level files.")
    lines: str | None = Field(default=None, description="The lines of a text file that are the map, as in `4..30`.")

    def read(self) -> tuple[list[ForeignFile], dict[str, ContentError]]:
        """A reference is looked up among the uploads by its last part, and never on the server's disk."""
        uploads = [(upload, upload.raw()) for upload in self.files]
        by_name, used = {upload.key: raw for upload, raw in uploads}, set()

        def neighbour(path: str) -> bytes | None:
            used.add(_last_part(path))
            return by_name.get(_last_part(path))

        read, errors = [], {}
        # Level files last, since their project may have read them by then.
        for upload, raw in sorted(uploads, key=lambda pair: pair[0].key.endswith(".ldtkl")):
            try:
                if upload.key not in used:
                    read.append(read_foreign(upload.name, raw, neighbour, line_range(self.lines)))
            except ContentError as error:
                errors[upload.name] = error
        errors = {name: error for name, error in errors.items() if _last_part(name) not in used}
        if errors and not read:
            raise next(iter(errors.values()))
        return read, errors


class ImportRequest(Uploads):
    map: dict[str, Any] = Field(default={}, description="From glyphs or tile ids to ids or legend entries.")
    kind: PrefabNoun | None = Field(
        default=None, description="By default a quadrant if it has rooms, or a floor if it has a start."
    )
    category: str | None = None
    id: str | None = Field(default=None, description="For a single drawing; by default from its name.")
    only: list[str] = Field(default=[], description="The names of the vaults or levels to take; all if empty.")
    overwrite: bool = False

    def plan(self, workspace: TheWorkspace) -> tuple[ImportPlan, dict[str, Any]]:
        read, errors = self.read()
        choices = Choices(self.map, self.kind, self.category, self.id, tuple(self.only), self.overwrite)
        return ImportPlan(workspace.snapshot(), read, choices, importing.remembered(workspace)), errors


class PreviewRequest(ImportRequest):
    show: int = Field(default=0, ge=0, description="Which drawing to give the `picture` and `text` of.")


class FreezeRequest(LevelRequest):
    id: str
    fingerprint: str | None = Field(default=None, description="That of the level on screen; 409 if this one differs.")


class DraftExport(Download):
    ref: str
    draft: dict[str, Any] | str


@router.post("/import/inspect")
def inspect_files(body: Uploads) -> Response:
    """Each file as it is read, before any mapping."""
    read, errors = body.read()
    failed = [{"file": name, "code": error.code, "error": str(error)} for name, error in errors.items()]
    return listing([*(file.to_dict() for file in read), *failed])


@router.post("/import/preview")
def preview_import(workspace: TheWorkspace, body: PreviewRequest) -> Response:
    """What an import would do, with the mapping as a file for `--map`. Nothing is saved."""
    plan, errors = body.plan(workspace)
    report = plan.report(errors)
    report["map_file"] = write_map(
        {each["key"].encode(errors="replace").decode(): each["target"] for each in report["symbols"]}
    )
    if body.show < len(plan.outcomes):
        outcome = plan.outcomes[body.show]
        report["shown"] = {"read": outcome.sketch.to_dict(), **_pictured(plan.library, outcome.source)}
    return json_response(report)


def _pictured(library: Snapshot, source: Source | None) -> dict[str, Any]:
    prefab = source and library.readable_prefab(source)
    if not source or not prefab:
        return {}
    cell = max(2, min(28, _PICTURE_PIXELS // (max(prefab.drawing.bits.width, prefab.drawing.bits.height) + 2)))
    picture = b64encode(png(prefab_picture(prefab, cell).image)).decode()
    return {"text": source.text, "picture": f"data:image/png;base64,{picture}"}


@router.post("/import")
def import_files(workspace: TheWorkspace, body: ImportRequest) -> Response:
    """Save each drawing as a prefab, and remember `map`. One whose id is taken is left alone, unless `overwrite`."""
    plan, errors = body.plan(workspace)
    if choices := plan.to_remember():
        importing.remember(workspace, choices)
    import_id = importing.carry_out(workspace, plan)
    return json_response(plan.report(errors) | {"import": import_id})


@router.post("/freeze", status_code=201)
def freeze_level(workspace: TheWorkspace, body: FreezeRequest) -> Response:
    """Save a level as a new floor with that `id`, and give its `ref`."""
    ref, library = checked_ref(f"floors/{body.id}"), body.snapshot(workspace)
    level = body.generate(library, trace=False)
    if body.fingerprint not in (None, level.fingerprint):
        raise RequestError("digest-differs", "The library has changed, and this seed now gives another level.")
    return json_response({"ref": editing.create(workspace, ref, frozen(library, level)).ref}, 201)


@router.get("/imports")
def list_imports(workspace: TheWorkspace) -> Response:
    """Every import, newest first, with the `refs` that it wrote and those that are still `standing` as it left them."""
    workspace.snapshot()
    return listing(importing.list_imports(workspace))


@router.post("/imports/{id}/undo")
def undo_import(workspace: TheWorkspace, id: str) -> Response:
    """Delete what an import added, and put back what it replaced. Files that were changed since are `kept`."""
    return json_response(importing.undo_import(workspace, id))


@router.get(f"{FILE}/export", response_class=Response)
def export_file(workspace: TheWorkspace, ref: Ref, download: Annotated[Download, Depends(asked_download)]) -> Response:
    """A prefab as another tool's file."""
    exported = export_prefab(workspace.snapshot(), ref, download.format, glyphs=download.glyphs)
    return download.response(exported, ref.partition("/")[2])


@router.post("/drafts/export", response_class=Response)
def export_draft(workspace: TheWorkspace, body: DraftExport) -> Response:
    """The same for unsaved work."""
    library = workspace.drafted(workspace.snapshot(), {checked_ref(body.ref): body.draft})
    return body.response(export_prefab(library, body.ref, body.format, glyphs=body.glyphs), body.ref.partition("/")[2])


@router.get("/tileset")
def get_tileset(workspace: TheWorkspace) -> Response:
    """The `size` of the library's sprites, and where each tile's and thing's lies in its picture; null without one."""
    library = workspace.snapshot()
    art = Art.of(library)
    return json_response(art and library.picture and art.to_dict() | {"revision": library.picture.revision})


@router.get("/tileset/picture", responses={200: {"content": {"image/png": {}}}}, response_class=Response)
def get_tileset_picture(workspace: TheWorkspace) -> Response:
    """The library's tileset."""
    art = Art.of(workspace.snapshot())
    if art is None:
        raise RequestError("unknown-file", "The library has no tileset that can be used.")
    return Response(art.sheet.raw, media_type="image/png")
