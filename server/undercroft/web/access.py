"""Who is asking, and what they may ask for. Whatever is not listed here is for editors alone."""

import hmac
import re
import time
from typing import Literal

from starlette.datastructures import Headers
from starlette.requests import cookie_parser

from undercroft.web.settings import Settings

Role = Literal["editor", "generator", "visitor"]
SESSION_SECONDS = 30 * 24 * 3600
_FOR_VISITORS = re.compile(
    r"(GET|HEAD) /(healthz|sign-in|static/.*|manual(/.*)?|s/[^/]+(/|/picture\.png)?|api/v1/shares/[^/]+(/routes)?)"
    r"|POST /sign-(in|out)"
)
_FOR_GENERATORS = re.compile(r"(GET|POST) /api/v1/(generate|run|routes|levels)")


def may_ask(role: Role, method: str, path: str) -> bool:
    asked = f"{method} {path}"
    return role == "editor" or bool(
        (role == "generator" and _FOR_GENERATORS.fullmatch(asked)) or _FOR_VISITORS.fullmatch(asked)
    )


def _same(given: str, wanted: str | None) -> bool:
    return bool(wanted) and hmac.compare_digest(given.encode(errors="replace"), (wanted or "").encode())


class Access:
    """Decides a request's role. A session is a signed expiry time, so workers share no state about it."""

    def __init__(self, settings: Settings, library_identity: str) -> None:
        self._settings = settings
        self.needs_token = bool(settings.token)
        # Cookies ignore ports, so two libraries on one host need two names.
        self.cookie_name = f"undercroft-{library_identity}"

    def role_of_token(self, token: str) -> Role:
        if _same(token, self._settings.token):
            return "editor"
        return "generator" if _same(token, self._settings.generate_token) else "visitor"

    def role_of(self, headers: Headers) -> Role:
        if not self.needs_token:
            return "editor"
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.role_of_token(token.strip())
        # A browser also sends the cookies that were set when the workbench was served higher up, under the same name.
        cookies = (cookie_parser(pair) for line in headers.getlist("cookie") for pair in line.split(";"))
        return "editor" if any(self._is_live(each.get(self.cookie_name, "")) for each in cookies) else "visitor"

    def _is_live(self, session: str) -> bool:
        expiry = session.partition(".")[0]
        return _same(session, self._signed(expiry)) and int(expiry) > time.time()

    def new_session(self) -> str:
        return self._signed(str(int(time.time()) + SESSION_SECONDS))

    def _signed(self, expiry: str) -> str:
        key = (self._settings.token or "").encode()
        return f"{expiry}.{hmac.new(key, f'session until {expiry}'.encode(), 'sha256').hexdigest()}"
