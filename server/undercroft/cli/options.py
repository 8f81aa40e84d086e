"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from undercroft.api import Library, load
from undercroft.core.problems import RequestError, quoted
from undercroft.store.folder import is_library

LOCAL_LIBRARY = Path("prefabs")

LibraryOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The library; by default ./prefabs if that is one, else the starter."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=TOML", help="Override a recipe key, or pass flags or visit. Repeats."),
]


def open_library(folder: Path | None) -> Library:
    return load(folder or (LOCAL_LIBRARY if is_library(LOCAL_LIBRARY) else None))


def seed_range(text: str) -> range:
    """
    >>> list(seed_range("8..10")), list(seed_range("7"))
    ([8, 9, 10], [7])
    """
    match = re.fullmatch(r"(-?[0-9]{1,30})(?:\.\.(-?[0-9]{1,30}))?", text.strip())
    if not match or not 0 <= int(match[2] or match[1]) - int(match[1]) < 10**12:
        raise RequestError("bad-seed", f"--seeds takes a rising range such as 1..500, not {quoted(text)}.")
    return range(int(match[1]), int(match[2] or match[1]) + 1)
