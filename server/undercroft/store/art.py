"""Makes a picture the library's tileset."""

from itertools import count
from pathlib import PurePosixPath

from undercroft.core.problems import ContentError, UndercroftError, quoted
from undercroft.library.art.tileset import sheet_in
from undercroft.library.ids import MANIFEST, nearest_id
from undercroft.library.models.schema import TilesetSpec
from undercroft.library.source import Source
from undercroft.store import editing
from undercroft.store.disk.atomic import write_atomically
from undercroft.store.disk.folder import is_inside, read_picture
from undercroft.store.workspace import Workspace


def adopt_tileset(workspace: Workspace, name: str, raw: bytes, layout: dict[str, int]) -> str:
    """Stores the picture as the tileset, and gives its path. No picture is overwritten, since history keeps none.

    `layout` is its size and gaps. Whichever of those it leaves out stays as the present tileset has it.
    """
    with workspace.editing() as library:
        present = library.require_manifest().tileset
        layout = (present.model_dump(exclude={"image"}) if present else {}) | layout
        root, manifest, stem = workspace.root, library.source(MANIFEST), nearest_id(PurePosixPath(name).stem)
        paths = (f"art/{stem}{f'-{number}' if number > 1 else ''}.png" for number in count(1))
        path = next(each for each in paths if not (root / each).exists() or read_picture(root, each).raw == raw)
        if isinstance(fault := sheet_in(Source(path, raw), TilesetSpec(image=path, **layout)), str):
            raise ContentError("bad-tileset", f"{quoted(name)} {fault}.")
        if not is_inside(root, path):
            raise ContentError("bad-tileset", "The folder art/ is a link that leads out of the library.")
        try:
            (root / "art").mkdir(exist_ok=True)
            write_atomically(root / path, raw)
        except OSError as error:
            raise UndercroftError("cannot-write", f"The picture could not be kept: {error.strerror}.") from error
        tileset = {"image": path, **{key: value for key, value in layout.items() if value}}
        editing.save(workspace, MANIFEST, {**(manifest.parsed.data or {}), "tileset": tileset}, manifest.revision)
    return path
