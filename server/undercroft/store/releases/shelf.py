"""The releases of one library's folder, and which of them a request means."""

import os
from pathlib import Path
from typing import Any

from undercroft.core.memo import Memo
from undercroft.core.problems import ContentError, RequestError, did_you_mean, quoted
from undercroft.library.release import RELEASES, stem_of
from undercroft.library.snapshot import Snapshot
from undercroft.store.disk.folder import is_library_file, read_source
from undercroft.store.releases.release import Release

SHORTEST_HASH = 6
MAX_RELEASES = 1000
_MOST_OPEN = 8


class Shelf:
    """Looks at the folder on every call, so a release that git brings or takes away counts at once."""

    def __init__(self, root: Path | None) -> None:
        """A library that has no folder has no releases."""
        self.root = root
        self._parsed: Memo[Release] = Memo(MAX_RELEASES)
        self._opened: Memo[Snapshot] = Memo(_MOST_OPEN)

    def __reduce__(self) -> Any:
        return Shelf, (self.root,)

    def releases(self) -> list[Release]:
        """Every release, the oldest first. Those whose records are damaged come before all others."""
        return sorted(self._unread(), key=lambda each: (each.record.made if each.record else "", each.stem))

    def named(self, name: str) -> list[Release]:
        """The releases of this name. There are two only if files that differ in letter case alone have met."""
        stem = stem_of(name)
        return [each for each in self._unread() if each.stem == stem]

    def owners_of_names(self) -> dict[str, str]:
        """The path of the first record that has each name, by the name's stem."""
        return {each.stem: each.source.path for each in reversed(self._unread())}

    def find(self, wanted: str, today: Snapshot) -> Snapshot | None:
        """The library that a name, a hash or the start of a hash means: `today`, a release, or None."""
        start = wanted.strip().lower()
        if start == today.hash:
            return today
        if named := self.named(wanted):
            if named[1:]:
                problem = named[1].damaged(f"{named[0].source.path} has the same name")
                raise ContentError(problem.code, f"{problem.message} Rename one of the two files.", [problem])
            return self.open(named[0])
        if len(start) < SHORTEST_HASH:
            return None
        if today.hash.startswith(start):
            return today
        matches = {each.record.library: each for each in self._unread() if each.record}
        found = [each for library_hash, each in matches.items() if library_hash.startswith(start)]
        if found[1:]:
            raise RequestError(
                "unknown-library", f"More than one release has the hash {quoted(start)}. Give more of it."
            )
        return self.open(found[0]) if found else None

    def get(self, wanted: object, today: Snapshot) -> Snapshot:
        if not isinstance(wanted, str):
            raise RequestError("bad-request", f"`library` is a release's name or hash as text, not {quoted(wanted)}.")
        if library := self.find(wanted, today):
            return library
        raise self.unknown(wanted)

    def unknown(self, wanted: str, also: str = "") -> RequestError:
        """The error for a name or hash that no release has. A damaged record may be the one that was meant."""
        releases = self.releases()
        hint = did_you_mean(wanted, [each.name for each in releases], "" if releases else "There are no releases.")
        damage = [each.damage()[0].message for each in releases if not each.record]
        sentences = [f"No release has the name or hash {quoted(wanted)}.", hint, *damage[:3], also]
        return RequestError("unknown-library", " ".join(filter(None, sentences)))

    def open(self, release: Release) -> Snapshot:
        return self._opened.get(release, release.open)

    def _unread(self) -> list[Release]:
        """Every release. A record is parsed only when something asks for it, and only once."""
        if self.root is None:
            return []
        try:
            names = sorted(entry.name for entry in os.scandir(self.root / RELEASES) if is_library_file(entry.name))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise ContentError("damaged-release", f"{RELEASES}/ cannot be read: {error.strerror}.") from None
        return [self._release(self.root, f"{RELEASES}/{name}") for name in names]

    def _release(self, root: Path, path: str) -> Release:
        source = read_source(root, path)
        return self._parsed.get((path, source.raw, source.unreadable), lambda: Release(root, source))
