"""Makes a release of a library's folder as it is now, and gives one up."""

from datetime import UTC, datetime
from pathlib import Path

from undercroft.core.problems import ContentError, RequestError, counted, quoted
from undercroft.engine.planning import all_errors
from undercroft.library.release import RELEASES, ReleaseRecord, checked_name, checksum_of, stem_of
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.toml.writer import write_pairs
from undercroft.store.disk.atomic import remove_durably, write_atomically, write_errors
from undercroft.store.disk.folder import is_inside, read_library
from undercroft.store.releases.checking import recorded_levels
from undercroft.store.releases.copies import COPIES, content_of, copy_path, hash_of, is_release_path, read_copy
from undercroft.store.releases.release import Release
from undercroft.store.releases.shelf import MAX_RELEASES
from undercroft.store.workspace import Workspace

_HEADING = "# Written by `undercroft release`. Keep it in git together with files/, and edit neither.\n"


def name_release(workspace: Workspace, given_name: str) -> tuple[Release, bool]:
    """Gives the release, and whether it is new. Naming the same library again only mends its damaged copies."""
    name, root, shelf = checked_name(given_name), workspace.root, workspace.releases
    if len(taken := shelf.owners_of_names()) >= MAX_RELEASES and stem_of(name) not in taken:
        message = f"A library keeps at most {MAX_RELEASES:,} releases. Delete one that no save needs."
        raise RequestError("too-many", message)
    with workspace.lock():
        library = read_library(root)
    _require_soundness(library)
    sources = [*library.sources.values(), *library.pictures]
    sources = [each for each in sources if not each.unreadable]
    # Saves need not wait while the levels are made.
    text = _record_text(name, library, sources)
    with workspace.lock():
        earlier = next(iter(shelf.named(name)), None)
        if earlier and not (earlier.record and earlier.record.library == library.hash):
            message = f"The release {quoted(earlier.name)} exists, and saves may depend on it. Give another name."
            raise RequestError("exists", message)
        if not is_inside(root, COPIES):
            raise RequestError("outside-library", f"{COPIES}/ is a link that leads out of the library.")
        with write_errors(f"{RELEASES}/ cannot be written"):
            wanted = earlier.record.files.values() if earlier and earlier.record else None
            _keep_copies(root, [each for each in sources if wanted is None or hash_of(each) in wanted])
            # The record goes last, so that no release is ever listed before it is whole.
            if not earlier:
                write_atomically(root / RELEASES / f"{stem_of(name)}.toml", text.encode())
        return shelf.named(name)[0], earlier is None


def delete_release(workspace: Workspace, name: str) -> list[str]:
    """Gives a release up, even a damaged one. Returns the paths of the copies that went with it."""
    with workspace.lock():
        if not (named := workspace.releases.named(name)):
            raise workspace.releases.unknown(name)
        # The record goes first, so that no release is ever listed that is not whole.
        _remove(workspace.root, [named[0].source.path])
    return delete_unused_copies(workspace)


def delete_unused_copies(workspace: Workspace, *, is_trial: bool = False) -> list[str]:
    """Deletes the copies that no release lists, and gives their paths. A damaged record may list any, so none goes."""
    root = workspace.root
    with workspace.lock():
        records = [release.record for release in workspace.releases.releases()]
        if not all(records) or not is_inside(root, COPIES):
            return []
        used = {copy_path(*file) for record in filter(None, records) for file in record.files.items()}
        found = {f"{COPIES}/{each.name}" for each in (root / COPIES).glob("*") if each.is_file()}
        unused = sorted(filter(is_release_path, found - used))
        if not is_trial:
            _remove(root, unused)
    return unused


def _remove(root: Path, paths: list[str]) -> None:
    for path in paths:
        if not is_inside(root, path.rpartition("/")[0]):
            raise RequestError("outside-library", f"{path} lies behind a link that leads out of the library.")
        with write_errors(f"{path} cannot be deleted"):
            remove_durably(root / path)


def _require_soundness(library: Snapshot) -> None:
    if errors := [problem for found in all_errors(library).values() for problem in found]:
        message = f"A release needs a library without errors, and this one has {counted(len(errors), 'error')}."
        raise ContentError("broken-library", f"{message} `undercroft check` lists them. The first: {errors[0]}", errors)


def _record_text(name: str, library: Snapshot, sources: list[Source]) -> str:
    files = {source.path: hash_of(source) for source in sources}
    record = ReleaseRecord(
        format=1,
        name=name,
        made=datetime.now(UTC).isoformat(timespec="milliseconds"),
        library=library.hash,
        checksum=checksum_of(library.hash, files),
        levels=list(recorded_levels(library)),
        files=files,
    )
    head = write_pairs(record.model_dump(exclude={"files"}, exclude_defaults=True))
    return f"{_HEADING}{head}\n[files]\n{write_pairs(files)}"


def _keep_copies(root: Path, sources: list[Source]) -> None:
    (root / COPIES).mkdir(parents=True, exist_ok=True)
    for source in sources:
        content_hash = hash_of(source)
        if read_copy(root, source.path, content_hash).unreadable:
            write_atomically(root / copy_path(source.path, content_hash), content_of(source))
