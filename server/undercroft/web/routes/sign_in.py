"""Trades the editor token for a cookie."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from undercroft.web.access import SESSION_SECONDS, Access
from undercroft.web.routes.pages import base_of, page

router = APIRouter(include_in_schema=False)


def _onward(request: Request, wanted: str) -> Response:
    """Redirects to a page of this workbench. Leading slashes and backslashes go, since they would name a host."""
    return RedirectResponse(base_of(request) + wanted.lstrip("/\\"), 303)


@router.get("/sign-in")
def sign_in_page(request: Request, wanted: Annotated[str, Query(alias="next")] = "") -> Response:
    return _onward(request, wanted) if request.scope["role"] == "editor" else page(request, "sign-in", wanted=wanted)


@router.post("/sign-in")
async def sign_in(request: Request) -> Response:
    access: Access = request.app.state.access
    form = dict(parse_qsl((await request.body()).decode("latin-1")))
    wanted = form.get("next", "")
    role = access.role_of_token(form.get("token", "").strip())
    if role != "editor":
        complaint = "That token may only generate." if role == "generator" else "That is not this workbench's token."
        return page(request, "sign-in", 403, wanted=wanted, complaint=complaint)
    response = _onward(request, wanted)
    secure = request.url.scheme == "https"
    response.set_cookie(
        access.cookie_name, access.new_session(), SESSION_SECONDS, path=base_of(request), secure=secure, httponly=True
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    """Deletes the session cookie here and at every parent path, since a cookie set there would still count."""
    response = _onward(request, "sign-in")
    base = base_of(request)
    for path in (base[: end + 1] for end, letter in enumerate(base) if letter == "/"):
        response.delete_cookie(request.app.state.access.cookie_name, path)
    return response
