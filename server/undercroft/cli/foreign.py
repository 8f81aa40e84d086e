"""Other tools' files on this machine, for `inspect` and `import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from undercroft.cli.output import read_input

if TYPE_CHECKING:
    from undercroft.formats.readers.sketch import ForeignFile

Lines = Annotated[str | None, typer.Option(metavar="A..B", help="The lines of a text file that are the map.")]
_NEIGHBOUR_SUFFIXES = (".tsx", ".tsj", ".json", ".xml", ".tx", ".tj", ".ldtkl")


def read_path(path: Path, lines: str | None, used: set[Path]) -> "ForeignFile":
    """Reads another tool's file, and collects the tilesets and level files it refers to into `used`."""
    from undercroft.formats.readers import line_range, read_foreign
    from undercroft.formats.readers.limits import MAX_FILE_BYTES

    def neighbour(name: str) -> bytes | None:
        try:
            other = (path.parent / name.replace("\\", "/")).resolve()
            if other.suffix.lower() not in _NEIGHBOUR_SUFFIXES or not other.is_file():
                return None
            used.add(other)
            return other.read_bytes() if other.stat().st_size <= MAX_FILE_BYTES else None
        except (OSError, ValueError):
            return None

    return read_foreign(path.name, read_input(path, MAX_FILE_BYTES, cut=True), neighbour, line_range(lines))
