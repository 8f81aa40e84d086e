"""A task and its libraries, packed for another process, which unpacks and compiles them once for all its parts."""

import pickle
import zlib
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from undercroft.core.memo import Memo
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

Part = TypeVar("Part")
Task = Callable[[Sequence[Snapshot], range], Part]
Done = tuple[Any, float]
"""A part, and the seconds that it took."""

_unpacked: Memo[tuple[Task[Any], list[Snapshot]]] = Memo(4)
_sources: Memo[Source] = Memo(8192)


class Parcel(NamedTuple):
    task: Task[Any]
    libraries: Sequence[Snapshot]
    packed: bytes

    @classmethod
    def of(cls, task: Task[Any], libraries: Sequence[Snapshot]) -> "Parcel":
        files = [list(library.sources.values()) for library in libraries]
        return cls(task, libraries, zlib.compress(pickle.dumps((task, files)), 1))


def timed(task: Task[Any], libraries: Sequence[Snapshot], seeds: range) -> Done:
    started = perf_counter()
    return task(libraries, seeds), perf_counter() - started


def do_part(packed: bytes, seeds: range) -> Done:
    """Does a part in a worker. Every part comes with its parcel, so a new or restarted worker lacks nothing."""
    return timed(*_unpacked.get(packed, lambda: _unpack(packed)), seeds)


def _unpack(packed: bytes) -> tuple[Task[Any], list[Snapshot]]:
    task, files = pickle.loads(zlib.decompress(packed))
    return task, [Snapshot(map(_shared, sources)) for sources in files]


def _shared(source: Source) -> Source:
    """Returns an equal source seen before, if any, so that files shared by two libraries are compiled once."""
    return _sources.get((source.path, source.raw, source.unreadable), lambda: source)
