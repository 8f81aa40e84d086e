"""What every request passes first: its address, its origin, its sender's role and its size."""

from urllib.parse import quote, urlencode, urlsplit

from fastapi import Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from undercroft.core.problems import quoted
from undercroft.web.access import Access, Role, may_ask
from undercroft.web.problems import problem_response
from undercroft.web.settings import Settings, is_loopback

MAX_BODY_BYTES = 8 << 20
MAX_IMPORT_BYTES = 24 << 20
"""This leaves room for the largest foreign file in base64."""
MAX_SIGN_IN_BYTES = 16 << 10
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache, private",
}


def _hostname(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def _is_below(path: str, root: str) -> bool:
    return path == root or path.startswith(f"{root}/")


def _body_limit(route: str) -> int:
    if route.startswith(("/api/v1/import", "/api/v1/tileset")):
        return MAX_IMPORT_BYTES
    return MAX_BODY_BYTES if route.startswith("/api/") else MAX_SIGN_IN_BYTES


def _too_large(most: int) -> str:
    return f"The body is larger than {f'{most >> 20} MiB' if most >> 20 else f'{most >> 10} KiB'}."


class Guards:
    def __init__(self, app: ASGIApp, settings: Settings, access: Access) -> None:
        self._app, self._settings, self._access = app, settings, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, route = Headers(scope=scope), self._route(scope)
        role = scope["role"] = self._access.role_of(headers)
        received, most = 0, _body_limit(route)
        refusal = self._foreign(scope, headers) or _forbidden(scope, role, route) or _announced_excess(scope, most)
        self._take_public_address(scope)

        async def bounded_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, _too_large(most))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    sent.setdefault(name, value)
            await send(message)

        await (refusal or self._app)(scope, bounded_receive, send_with_headers)

    def _route(self, scope: Scope) -> str:
        """Returns the path below the server's sub-path, and restores that sub-path if a proxy removed it."""
        root = scope["root_path"] = self._settings.root_path or scope.get("root_path", "")
        if not _is_below(scope["path"], root):
            scope["path"] = root + scope["path"]
        route: str = scope["path"][len(root) :]
        return route

    def _take_public_address(self, scope: Scope) -> None:
        """Puts the public URL's scheme and host into the request, so that links never depend on a proxy's headers."""
        if self._settings.origin:
            scope["scheme"], _, host = self._settings.origin.partition("://")
            MutableHeaders(scope=scope)["host"] = host

    def _foreign(self, scope: Scope, headers: Headers) -> Response | None:
        """Refuses requests from other hosts and origins, so that no site can get in through a designer's browser."""
        host = headers.get("host", "")
        if not self._access.needs_token:
            if not is_loopback(_hostname(host)):
                detail = f"Without UNDERCROFT_TOKEN this server answers only as localhost, not {quoted(host)}."
                return problem_response(scope, 403, "foreign-host", detail)
            if not is_loopback(headers.get("x-forwarded-for", "localhost").rpartition(",")[2].strip()):
                detail = "Without UNDERCROFT_TOKEN this server takes no request that a proxy brings from elsewhere."
                return problem_response(scope, 403, "foreign-host", detail)
        if scope["method"] not in ("GET", "HEAD", "OPTIONS"):
            origin = headers.get("origin", "").lower()
            ours = not origin or origin == self._settings.origin or origin.partition("://")[2] == host.lower()
            if not ours or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
                detail = "Another site may not send requests that change things."
                return problem_response(
                    scope, 403, "cross-origin", f"{detail} Behind a proxy, set UNDERCROFT_PUBLIC_URL."
                )
        return None


def _forbidden(scope: Scope, role: Role, route: str) -> Response | None:
    if may_ask(role, scope["method"], route):
        return None
    if role == "generator":
        return problem_response(scope, 403, "generate-only", "This token may only generate levels.")
    if scope["method"] == "GET" and not route.startswith(("/api/", "/openapi")):
        wanted = f"{quote(route.lstrip('/'))}?{scope['query_string'].decode('latin-1')}".removesuffix("?")
        return RedirectResponse(f"{scope['root_path']}/sign-in?{urlencode({'next': wanted})}", 303)
    detail = "Sign in, or send a valid token as `Authorization: Bearer TOKEN`."
    return problem_response(scope, 401, "unauthorized", detail, headers={"WWW-Authenticate": "Bearer"})


def _announced_excess(scope: Scope, most: int) -> Response | None:
    length = Headers(scope=scope).get("content-length", "")
    if length.isdecimal() and int(length[:20]) > most:
        return problem_response(scope, 413, "too-large", _too_large(most))
    return None
