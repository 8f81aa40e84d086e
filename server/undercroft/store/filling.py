"""Fills an empty library with a ready-made one, while it is being served."""

from undercroft.core.problems import RequestError
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store.disk.atomic import write_atomically, write_errors
from undercroft.store.disk.creation import empty_files, holds_another
from undercroft.store.disk.folder import is_inside
from undercroft.store.disk.ready_made import ReadyMade
from undercroft.store.sql.history import Batch, Change
from undercroft.store.workspace import Workspace


def is_empty(library: Snapshot) -> bool:
    """Whether a library holds nothing but what `init --empty` writes, so that filling it loses no work."""
    empty = {path: raw.splitlines() for path, raw in empty_files().items()}
    return all(source.raw.splitlines() == empty.get(source.path) for source in library.sources.values())


def fill_with(workspace: Workspace, chosen: ReadyMade) -> str:
    """Puts a ready-made library's files in the place of the empty one's. Returns the id of that import."""
    sources = {source.ref: source for source in (Source(*each) for each in chosen.files().items())}
    with workspace.editing() as library:
        if not is_empty(library):
            message = "This library has files of your own, so nothing was changed."
            raise RequestError("exists", f"{message} `undercroft init DIR --from NAME` makes a copy in a new folder.")
        for path, raw in chosen.pictures().items():
            _add_picture(workspace, path, raw)
        dropped = [Change(ref, None, "deleted") for ref in library.sources if ref not in sources]
        batch = Batch.of([*(Change(ref, source, "saved") for ref, source in sources.items()), *dropped], is_import=True)
        workspace.commit(library, batch)
    return batch.id


def _add_picture(workspace: Workspace, path: str, raw: bytes) -> None:
    """Writes a picture. It overwrites none, since history does not keep them."""
    target = workspace.root / path
    if not is_inside(workspace.root, path):
        raise RequestError("outside-library", f"{path} would be written through a link that leads out of the library.")
    with write_errors(f"{path} could not be written"):
        if holds_another(target, raw):
            raise RequestError("exists", f"The library already holds another {path}. Move that away, and try again.")
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, raw)
