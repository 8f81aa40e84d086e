"""Makes a picture the library's tileset."""

from itertools import count
from pathlib import PurePosixPath

from undercroft.core.problems import ContentError, quoted
from undercroft.library.art.tileset import excess_of, sheet_in
from undercroft.library.ids import MANIFEST, nearest_id
from undercroft.library.models.schema import MAX_MORE_SHEETS, SheetSpec
from undercroft.library.source import Source
from undercroft.store import editing
from undercroft.store.disk.atomic import write_atomically, write_errors
from undercroft.store.disk.folder import is_inside, read_picture
from undercroft.store.workspace import Workspace


def adopt_tileset(workspace: Workspace, name: str, raw: bytes, layout: dict[str, int], *, add: bool = False) -> str:
    """Stores the picture as the tileset, and gives its path. No picture is overwritten, since history keeps none.

    `layout` is its size and gaps. Whichever of those it leaves out stays as the present tileset has it.
    The picture takes the place of the tileset's first one, or with `add` comes after its last.
    """
    with workspace.editing() as library:
        present = library.require_manifest().tileset
        if add and present and len(present.more) >= MAX_MORE_SHEETS:
            raise ContentError("bad-tileset", f"A tileset has at most {MAX_MORE_SHEETS + 1} pictures.")
        unchanged = {"margin", "spacing"} if "size" in layout else {"size", "height", "margin", "spacing"}
        layout = (present.model_dump(include=unchanged, exclude_none=True) if present else {}) | layout
        if layout.get("height") == layout.get("size"):
            layout.pop("height", None)
        root, manifest, stem = workspace.root, library.source(MANIFEST), nearest_id(PurePosixPath(name).stem)
        paths = (f"art/{stem}{f'-{number}' if number > 1 else ''}.png" for number in count(1))
        path = next(each for each in paths if not (root / each).exists() or read_picture(root, each).raw == raw)
        sheet = sheet_in(Source(path, raw), SheetSpec(image=path, **layout))
        if fault := sheet if isinstance(sheet, str) else excess_of([sheet]):
            raise ContentError("bad-tileset", f"{quoted(name)} {fault}.")
        if not is_inside(root, path):
            raise ContentError("bad-tileset", "The folder art/ is a link that leads out of the library.")
        with write_errors("The picture could not be kept"):
            write_atomically(root / path, raw)
        data, own = manifest.parsed.data or {}, {"image": path, **{key: size for key, size in layout.items() if size}}
        more = data.get("tileset", {}).get("more", [])
        tileset = (
            data["tileset"] | {"more": [*more, own]} if add and present else own | ({"more": more} if more else {})
        )
        editing.save(workspace, MANIFEST, data | {"tileset": tileset}, manifest.revision)
    return path
