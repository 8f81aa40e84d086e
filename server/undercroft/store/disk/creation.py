"""Makes a new library folder."""

from pathlib import Path

from undercroft.analysis.editing.templates import new_file
from undercroft.core.problems import RequestError, quoted
from undercroft.engine.generator import generators
from undercroft.library.folders import folders
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.toml.writer import write_toml
from undercroft.store.disk.atomic import write_atomically, write_errors
from undercroft.store.disk.folder import is_library
from undercroft.store.disk.ready_made import ready_made

_FEW_TILES = b"""\
format = 1

[tiles]
earth = { glyph = " ", color = "#0b0e14" }
wall = { glyph = "#", color = "#6e7889" }
floor = { glyph = ".", color = "#262d3a", passable = true, transparent = true }
door = { glyph = "+", color = "#d98236", passable = true }
hidden_door = { glyph = "=", color = "#a371f7", passable = true, hidden = true }
exit = { glyph = "0", color = "#f85149", passable = true, transparent = true }
"""


def empty_files() -> dict[str, bytes]:
    """Gives the files of an empty library: a few tiles, and a recipe of the first generator."""
    name = next(iter(generators()))
    recipe = new_file(Snapshot([Source("library.toml", _FEW_TILES)]), "recipe", name)
    return {"library.toml": _FEW_TILES, f"recipes/{name}.toml": write_toml(recipe).encode()}


def create_library(root: Path, like: str = "starter", *, empty: bool = False) -> None:
    """Copies a ready-made library, or with `empty` writes just a few tiles and a recipe. It overwrites nothing."""
    files = empty_files() if empty else ready_made(like).files() | ready_made(like).pictures()
    name = quoted(str(root))
    with write_errors(f"Cannot make a library in {name}", RequestError):
        if is_library(root):
            raise RequestError("exists", f"{name} is a library already.")
        if clash := next((path for path in files if holds_another(root / path, files[path])), None):
            raise RequestError("exists", f"{name} already holds {clash}. Choose another folder.")
        for folder in (*folders(), *(path.rpartition("/")[0] for path in files)):
            (root / folder).mkdir(parents=True, exist_ok=True)
        # library.toml goes last, so that a folder that was cut short does not pass for a library, and can be finished.
        for path in sorted(files, key=lambda path: path == "library.toml"):
            write_atomically(root / path, files[path])


def holds_another(path: Path, raw: bytes) -> bool:
    return path.exists() and path.read_bytes() != raw
