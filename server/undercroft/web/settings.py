"""How a server is set up. docs/deployment.md lists the variables that fill it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_address
from urllib.parse import urlsplit

from undercroft.core.problems import RequestError, quoted

MIN_TOKEN_LENGTH = 16
_TOKEN = re.compile(f"[!-~]{{{MIN_TOKEN_LENGTH},}}")
_PUBLIC_URL = re.compile(r"(https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?)((?:/[\w~-][\w.~-]*)*)/?", re.A | re.I)
_OWN_PATHS = {
    *("api", "docs", "edit", "healthz", "manual", "preview", "run"),
    *("s", "sign-in", "sign-out", "static", "survey"),
}
_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@dataclass(frozen=True)
class Settings:
    token: str | None = field(default=None, repr=False)
    """The editor token. Without one, whoever reaches the server is an editor."""
    generate_token: str | None = field(default=None, repr=False)
    database_url: str | None = field(default=None, repr=False)
    public_url: str | None = None

    def __post_init__(self) -> None:
        for name, token in (("UNDERCROFT_TOKEN", self.token), ("UNDERCROFT_GENERATE_TOKEN", self.generate_token)):
            if token and not _TOKEN.fullmatch(token):
                raise _bad(f"{name} needs {MIN_TOKEN_LENGTH} or more ASCII characters, and no spaces. {_MAKE_ONE}")
        if self.generate_token and self.token in (None, self.generate_token):
            raise _bad("UNDERCROFT_GENERATE_TOKEN needs an UNDERCROFT_TOKEN beside it, and the two must differ.")
        if self.public_url:
            if not _PUBLIC_URL.fullmatch(self.public_url):
                raise _bad(f"The public URL should look like https://example.org/maps, not {quoted(self.public_url)}.")
            # A proxy may or may not take the sub-path off, so it must not look like a route.
            if (first := self.root_path[1:].partition("/")[0]) in _OWN_PATHS:
                raise _bad(f"The public URL's path cannot start with /{first}, which the workbench uses itself.")
            self.require_token_for(urlsplit(self.origin).hostname or "")

    @cached_property
    def origin(self) -> str:
        """The public URL's origin as a browser writes it, or an empty string if there is no public URL."""
        match = _PUBLIC_URL.fullmatch(self.public_url or "")
        origin = match[1].lower() if match else ""
        return origin.removesuffix(":443" if origin.startswith("https:") else ":80")

    @cached_property
    def root_path(self) -> str:
        match = _PUBLIC_URL.fullmatch(self.public_url or "")
        return match[2] if match else ""

    def require_token_for(self, host: str) -> None:
        if not (self.token or is_loopback(host)):
            message = f"Other machines can reach {quoted(host)}, so set an editor token in UNDERCROFT_TOKEN."
            raise RequestError("token-required", f"{message} {_MAKE_ONE}")


def _bad(message: str) -> RequestError:
    return RequestError("bad-setting", message)
