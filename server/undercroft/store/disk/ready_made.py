"""The libraries that come with Undercroft, from which a new one can be copied."""

from pathlib import Path
from typing import NamedTuple

from undercroft.bundled import LIBRARIES, STARTER_LIBRARY
from undercroft.core.problems import RequestError, did_you_mean, quoted
from undercroft.library.source import Source
from undercroft.store.disk.folder import library_paths, picture_paths


class ReadyMade(NamedTuple):
    folder: Path
    title: str
    about: str
    picture: str
    """The name of the manual's picture that shows it."""

    def files(self) -> dict[str, bytes]:
        """Gives the content of each library file, by its path."""
        return {path: (self.folder / path).read_bytes() for path in sorted(library_paths(self.folder))}

    def pictures(self) -> dict[str, bytes]:
        """Gives the content of each picture of the tileset, by its path."""
        manifest = Source("library.toml", (self.folder / "library.toml").read_bytes())
        return {path: (self.folder / path).read_bytes() for path in picture_paths(manifest)}


READY_MADE = {
    "monastery": ReadyMade(
        LIBRARIES / "monastery",
        "The monastery",
        "One small, whole game to learn from: ten depths, a locked branch, shops, relics and a tuned curve.",
        "monastery",
    ),
    "starter": ReadyMade(
        STARTER_LIBRARY,
        "The starter",
        "A large collection to borrow from, with examples of every generator and every kind of file.",
        "generators",
    ),
}


def ready_made(name: str) -> ReadyMade:
    """Gives the library of that name, in any letter case."""
    if found := READY_MADE.get(name.lower()):
        return found
    hint = did_you_mean(name, READY_MADE)
    raise RequestError("unknown-library", f"No library {quoted(name)} comes with Undercroft. {hint}")
