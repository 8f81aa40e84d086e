"""The manual's files, and the address at which the workbench serves each."""

import posixpath
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from undercroft.bundled import MANUAL_ROOT

FRONT_PAGE = "README.md"
_WORKBENCH = "127.0.0.1:8000"
"""The manual's links name the workbench by the address that it has by default."""


def address_of(path: str) -> str:
    """Gives the address of a file of the project, relative to the workbench's own.

    >>> [address_of(path) for path in ("README.md", "CHANGELOG.md", "docs/runs.md", "docs/pictures/runs.png")]
    ['manual', 'manual/changelog', 'manual/runs', 'manual/pictures/runs.png']
    """
    named = {FRONT_PAGE: "manual", "CHANGELOG.md": "manual/changelog", "docs": "manual"}
    return named.get(path) or f"manual/{path.removeprefix('docs/').removesuffix('.md')}"


def served_link(link: str, path: str) -> str:
    """Gives what a link in the file at `path` becomes in the workbench. A link to another site stays as it is.

    >>> served_link("../README.md#limits", "docs/api.md"), served_link("#rest", "docs/api.md")
    ('manual#limits', 'manual/api#rest')
    >>> served_link("http://127.0.0.1:8000/preview?seed=4", "docs/api.md")
    './preview?seed=4'
    """
    parts = urlsplit(link)
    if parts.netloc == _WORKBENCH:
        return parts._replace(scheme="", netloc="", path=f".{parts.path or '/'}").geturl()
    if parts.scheme or parts.netloc:
        return link
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), parts.path)) if parts.path else path
    return parts._replace(path=address_of(target)).geturl()


@cache
def files() -> Mapping[str, Path]:
    """Every file and folder of the manual, by address. Only these are served, so no request can name another path."""
    found = [MANUAL_ROOT / FRONT_PAGE, MANUAL_ROOT / "CHANGELOG.md", *sorted((MANUAL_ROOT / "docs").rglob("*"))]
    paths = (each.relative_to(MANUAL_ROOT) for each in found)
    return {
        address_of(path.as_posix()): MANUAL_ROOT / path
        for path in paths
        if not any(part.startswith((".", "__")) for part in path.parts)
    }
