"""The pages. Each is a frame that its script fills from the API."""

import json
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.templating import Jinja2Templates

from undercroft.analysis.overview import first_recipe
from undercroft.bundled import TEMPLATES
from undercroft.core.problems import UndercroftError
from undercroft.formats.art import Art
from undercroft.formats.picture import CARD_SIZE, card_picture, png
from undercroft.library.ids import checked_ref
from undercroft.web.dependencies import TheWorkspace, json_response
from undercroft.web.installed import what_is_installed
from undercroft.web.problems import status_of
from undercroft.web.routes.shares import shown_share

router = APIRouter(include_in_schema=False)
_templates = Jinja2Templates(TEMPLATES)


def base_of(request: Request) -> str:
    return f"{request.scope['root_path'].rstrip('/')}/"


def page(request: Request, name: str, status: int = 200, **context: Any) -> Response:
    state, is_editor = request.app.state, request.scope["role"] == "editor"
    frame = {"base": base_of(request), "page": name, "workspace": state.workspace.identity, "is_editor": is_editor}
    frame["installed"] = json.dumps(what_is_installed()) if is_editor else None
    frame["signed_in"] = is_editor and state.access.needs_token
    return _templates.TemplateResponse(request, f"{name}.html", frame | context, status)


def _error_page(request: Request, error: UndercroftError) -> Response:
    return page(request, "error", status_of(error), error=error)


@router.get("/")
def library_page(request: Request) -> Response:
    return page(request, "library")


@router.get("/preview")
def preview_page(request: Request) -> Response:
    return page(request, "preview")


@router.get("/survey")
def survey_page(request: Request) -> Response:
    return page(request, "survey")


@router.get("/run")
def run_page(request: Request) -> Response:
    return RedirectResponse(request.url_for("preview_page").replace(query=f"view=run&{request.url.query}".rstrip("&")))


@router.get("/edit/{ref:path}")
def editor_page(request: Request, ref: str) -> Response:
    try:
        return page(request, "editor", ref=checked_ref(ref))
    except UndercroftError as error:
        return _error_page(request, error)


@router.get("/s/{id}")
def share_page(request: Request, workspace: TheWorkspace, id: str) -> Response:
    try:
        share = shown_share(request, workspace, id)
    except UndercroftError as error:
        return _error_page(request, error)
    url, picture_url = (request.url_for(name, id=id) for name in ("share_page", "share_picture"))
    return page(
        request,
        "share",
        share_id=id,
        level=share.level,
        depths=len(share.shown["levels"]) if share.is_run else 0,
        is_played=share.play is not None,
        url=url,
        picture_url=picture_url,
        picture_size=CARD_SIZE,
    )


@router.get("/s/{id}/picture.png")
def share_picture(request: Request, workspace: TheWorkspace, id: str) -> Response:
    share = shown_share(request, workspace, id)
    art = Art.unpacked(share.art) if share.art else None
    return Response(png(card_picture(share.level, share.step, art)), media_type="image/png")


@router.get("/docs")
def api_page(request: Request, workspace: TheWorkspace) -> Response:
    """Renders the API's documentation from the OpenAPI document, since Swagger UI would need a CDN."""
    return page(request, "docs", spec=request.app.openapi(), recipe=first_recipe(workspace.snapshot()) or "")


@router.get("/healthz")
def health() -> Response:
    return json_response({"status": "ok"})
