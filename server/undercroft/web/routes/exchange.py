"""Bringing other tools' files in, and taking prefabs out."""

from contextlib import suppress
from hashlib import sha256
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field

from undercroft.core.memo import kept
from undercroft.core.problems import RequestError, UndercroftError
from undercroft.formats.export import export_prefab
from undercroft.formats.importing.freezing import frozen
from undercroft.formats.importing.mapping import write_map
from undercroft.formats.importing.plan import Choices, ImportPlan, PrefabNoun
from undercroft.formats.picture import data_url, level_picture, prefab_picture
from undercroft.library.ids import checked_ref
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store import editing, importing
from undercroft.web.bodies.level_request import Body, LevelRequest
from undercroft.web.dependencies import TheWorkspace, json_response, listing
from undercroft.web.downloads import Download, asked_download
from undercroft.web.progress import progress_response
from undercroft.web.routes.files import FILE, Ref
from undercroft.web.uploads import Uploads

router = APIRouter(tags=["Import and export"])
_PICTURE_PIXELS = 420
_LEVEL_PIXELS = 900


class ImportRequest(Uploads):
    map: dict[str, Any] = Field(default={}, description="From glyphs or tile ids to ids or legend entries.")
    kind: PrefabNoun | None = Field(
        default=None, description="By default a quadrant if it has rooms, or a floor if it has a start."
    )
    category: str | None = None
    id: str | None = Field(default=None, description="For a single drawing; by default from its name.")
    only: list[str] = Field(default=[], description="The names of the vaults or levels to take; all if empty.")
    overwrite: bool = False
    ids: dict[Annotated[str, Field(pattern="^[0-9]{1,6}$")], str] = Field(
        default={}, description="Ids for single drawings, by their place in `drawings`, from 0."
    )
    skip: list[int] = Field(default=[], description="The places of the drawings to leave out.")
    flow: str | None = Field(
        default=None, description="Makes every drawing a room of a new flow and recipe of this id."
    )

    def plan(self, workspace: TheWorkspace) -> tuple[ImportPlan, dict[str, Any]]:
        read, errors = self.read()
        ids = {int(place): name for place, name in self.ids.items()}
        choices = Choices(
            self.map,
            self.kind,
            self.category,
            self.id,
            tuple(self.only),
            self.overwrite,
            ids,
            tuple(self.skip),
            self.flow,
        )
        return ImportPlan(workspace.snapshot(), read, choices, importing.remembered(workspace)), errors


class PreviewRequest(ImportRequest):
    show: int = Field(default=0, ge=0, description="Which drawing to give the `picture` and `text` of.")


class SavingRequest(ImportRequest):
    progress: bool = Field(
        default=False,
        description="Answer in lines of JSON: `done` and `total` for each step, and last the report or a problem. "
        "Closing the connection before the last step saves nothing.",
    )


class Forgetting(Body):
    format: str
    id: str = Field(description="The symbol's `id`, as in a row of an import's `symbols`.")


class FreezeRequest(LevelRequest):
    id: str
    fingerprint: str | None = Field(default=None, description="That of the level on screen; 409 if this one differs.")


class DraftExport(Download):
    ref: str
    draft: dict[str, Any] | str


@router.post("/import/inspect")
def inspect_files(body: Uploads) -> Response:
    """Shows each file as it is read, before any mapping."""
    read, errors = body.read()
    failed = [{"file": name, "code": error.code, "error": str(error)} for name, error in errors.items()]
    return listing([*(file.to_dict() for file in read), *failed])


@router.post("/import/preview")
def preview_import(workspace: TheWorkspace, body: PreviewRequest) -> Response:
    """Shows what an import would do, with the mapping as a file for `--map`. Nothing is saved."""
    plan, errors = _finished_plan(workspace.snapshot(), workspace, body)
    report, mapping = _report(plan, errors), plan.symbols.as_mapping()
    report["map_file"] = write_map({key.encode(errors="replace").decode(): each for key, each in mapping.items()})
    if body.show < len(plan.outcomes):
        outcome = plan.outcomes[body.show]
        report["shown"] = {"read": outcome.sketch.to_dict(), **_pictured(plan, outcome.source)}
    return json_response(report)


def _report(plan: ImportPlan, errors: dict[str, Any]) -> dict[str, Any]:
    """The plan's report, with a `picture` of a level of its flow."""
    report = plan.report(errors)
    if plan.flow and plan.flow.level:
        level = plan.flow.level.to_dict()
        cell = max(2, min(16, _LEVEL_PIXELS // max(level["width"], level["height"])))
        report["flow"]["picture"] = data_url(level_picture(level, cell).image)
    return report


def _all_but_show(workspace: TheWorkspace, body: PreviewRequest) -> bytes:
    asked = repr((body.model_dump(exclude={"show"}), importing.remembered(workspace)))
    return sha256(asked.encode(errors="backslashreplace")).digest()


@kept(key=_all_but_show)
def _finished_plan(_: Snapshot, workspace: TheWorkspace, body: PreviewRequest) -> tuple[ImportPlan, dict[str, Any]]:
    """Plans an import. The last plan is cached, so that paging through its drawings converts none again."""
    plan, errors = body.plan(workspace)
    return plan.finished(), errors


def _pictured(plan: ImportPlan, source: Source | None) -> dict[str, Any]:
    pieces = (each.source for each in plan.outcomes if each.source and each.source.folder == "pieces")
    library = Snapshot([*plan.library.sources.values(), *pieces])
    prefab = source and library.readable_prefab(source)
    if not source or not prefab:
        return {}
    cell = max(2, min(28, _PICTURE_PIXELS // (max(prefab.drawing.bits.width, prefab.drawing.bits.height) + 2)))
    return {"text": source.text, "picture": data_url(prefab_picture(prefab, library, cell).image)}


@router.post("/import")
def import_files(request: Request, workspace: TheWorkspace, body: SavingRequest) -> Response:
    """Save each drawing as a prefab, and remember `map`. One whose id is taken is left alone, unless `overwrite`."""
    plan, errors = body.plan(workspace)

    def save() -> dict[str, Any]:
        import_id = importing.carry_out(workspace, plan)
        # The prefabs are saved, and the mapping is only a convenience.
        with suppress(UndercroftError):
            if choices := plan.to_remember():
                importing.remember(workspace, choices, import_id)
        return _report(plan, errors) | {"import": import_id}

    if body.progress:
        return progress_response(request, plan.steps(), plan.total, save)
    plan.finished()
    return json_response(save())


@router.post("/import/forget", status_code=204)
def forget_meaning(workspace: TheWorkspace, body: Forgetting) -> None:
    """Forget what an earlier import chose for one symbol."""
    importing.remember(workspace, {f"{body.format}/{body.id}": None})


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
    """Lists imports, newest first, with the `refs` that each wrote and those still `standing` unchanged."""
    workspace.snapshot()
    return listing(importing.list_imports(workspace))


@router.post("/imports/{id}/undo")
def undo_import(workspace: TheWorkspace, id: str) -> Response:
    """Delete what an import added, and put back what it replaced. Files that were changed since are `kept`."""
    return json_response(importing.undo_import(workspace, id))


@router.get(f"{FILE}/export", response_class=Response)
def export_file(workspace: TheWorkspace, ref: Ref, download: Annotated[Download, Depends(asked_download)]) -> Response:
    """Exports a prefab as another tool's file."""
    exported = export_prefab(workspace.snapshot(), ref, download.format, glyphs=download.glyphs)
    return download.response(exported, ref.partition("/")[2])


@router.post("/drafts/export", response_class=Response)
def export_draft(workspace: TheWorkspace, body: DraftExport) -> Response:
    """Exports an unsaved draft of a prefab as another tool's file."""
    library = workspace.drafted(workspace.snapshot(), {checked_ref(body.ref): body.draft})
    return body.response(export_prefab(library, body.ref, body.format, glyphs=body.glyphs), body.ref.partition("/")[2])
