"""Long work over seeds: cut into parts, done anywhere, and put together in the order of the seeds."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from threading import Event
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from undercroft.engine.generator import generators
from undercroft.library.snapshot import Snapshot
from undercroft.survey.scope import Scope
from undercroft.survey.work.parcel import Parcel, Task
from undercroft.survey.work.workers import Pending, Workers

Part = TypeVar("Part")
_PART_SECONDS = 0.4
"""A part should take about this long: enough to outweigh sending it, yet allow smooth progress and a quick stop."""
_FIRST_PART_LEVELS = 8
_GROWTH = 4
_PATIENCE_SECONDS = 0.1


class Headway(NamedTuple):
    done: int
    total: int
    unit: str = "seeds"


def is_outdated(result: Mapping[str, Any]) -> bool:
    """Whether a study's levels were made by other engines than today's. The earliest results name none."""
    today = {name: generator.engine for name, generator in generators().items()}
    engines = result.get("engines")
    return not (isinstance(engines, dict) and engines.items() <= today.items())


class Study(ABC, Generic[Part]):
    kind: ClassVar[str]

    def __init__(self, scope: Scope, libraries: Sequence[Snapshot], task: Task[Part]) -> None:
        self.scope, self.libraries, self._task = scope, libraries, task
        self.seeds_done = 0

    @abstractmethod
    def absorb(self, part: Part) -> None: ...

    @abstractmethod
    def result(self) -> dict[str, Any]:
        """The study's result, over the seeds that are done."""

    def question(self) -> dict[str, Any]:
        """The settings of the study, other than its scope."""
        return {}

    def so_far(self) -> dict[str, Any]:
        """The partial results that are cheap enough to show while the study runs."""
        return {}

    @property
    def headway(self) -> Headway:
        return Headway(self.seeds_done, len(self.scope.seeds))

    @property
    def satisfied(self) -> bool:
        """Whether the study has its answer, so that the remaining seeds can be skipped."""
        return False

    @property
    def scopes(self) -> Sequence[Scope]:
        """The scope as it is named in each of the libraries."""
        return [self.scope for _ in self.libraries]

    def heading(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.scope.to_dict(), "seeds_done": self.seeds_done, "engines": self._engines()}

    def _engines(self) -> dict[str, int]:
        """The engine number of each generator that makes one of the levels."""
        sides = zip(self.scopes, self.libraries, strict=True)
        levels = (level for scope, library in sides for level in scope.possible_levels(library))
        used = {level.plan.generator.name for level in levels if level.plan}
        return {name: generators()[name].engine for name in sorted(used)}

    def run(self, workers: Workers, cancelled: Event | None = None) -> Iterator[None]:
        """Runs the study, yielding after each part. Parts are sized by the clock, which never affects the result."""
        parcel = Parcel.of(self._task, self.libraries)
        left, size = self.scope.seeds, max(_FIRST_PART_LEVELS // len(self.scope.depths), 1)
        queue: deque[tuple[int, Pending]] = deque()
        try:
            while (left or queue) and not self.satisfied and not (cancelled and cancelled.is_set()):
                while left and len(queue) < workers.appetite:
                    # Parts get smaller towards the end, so that the workers finish together.
                    seeds = left[: max(min(size, len(left) // workers.appetite), 1)]
                    queue.append((len(seeds), workers.start(parcel, seeds)))
                    left = left[len(seeds) :]
                count, pending = queue[0]
                if done := workers.wait(pending, _PATIENCE_SECONDS):
                    queue.popleft()
                    part, seconds = done
                    size = max(min(int(count * _PART_SECONDS / max(seconds, 1e-3)), size * _GROWTH), 1)
                    self.seeds_done += count
                    self.absorb(part)
                    yield
        finally:
            for _, pending in queue:
                pending.cancel()
