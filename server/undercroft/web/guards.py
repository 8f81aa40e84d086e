"""There is no login on loopback, so other sites must not be able to use the browser as a way in."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from undercroft.core.problems import RequestError, quoted
from undercroft.web.problems import problem_response

MAX_BODY_BYTES = 8 << 20
MAX_IMPORT_BYTES = 24 << 20
"""Room for the largest foreign file in base64."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _hostname(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def require_local_editor(request: Request) -> None:
    """A server that listens beyond loopback lets other machines read and generate, but change nothing."""
    if request.app.state.exposed and not (
        request.client and is_loopback(request.client.host) and is_loopback(request.url.hostname or "")
    ):
        raise RequestError("not-local", "The library can be changed only at localhost, on the server's machine.")


class Guards:
    def __init__(self, app: ASGIApp, exposed: bool) -> None:
        self._app, self._exposed = app, exposed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received, most = 0, MAX_IMPORT_BYTES if "/api/v1/import" in scope["path"] else MAX_BODY_BYTES

        async def bounded_receive() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, f"The body is larger than {most >> 20} MiB.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, bounded_receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._exposed and not is_loopback(_hostname(host)):
            return problem_response(403, "foreign-host", f"This server answers only as localhost, not {quoted(host)}.")
        if scope["method"] not in ("GET", "HEAD", "OPTIONS"):
            origin = headers.get("origin")
            foreign = origin is not None and origin.partition("://")[2].lower() != host.lower()
            if foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
                return problem_response(403, "cross-origin", "Another site may not send requests that change things.")
        return None
