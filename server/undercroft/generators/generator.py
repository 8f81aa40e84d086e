"""What a generator offers. Everything else about making, tracing and checking levels is generic."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pydantic import ConfigDict

from undercroft.core.problems import Problem
from undercroft.core.trace import Telling
from undercroft.generators.request import Force
from undercroft.library.schema import RecipeFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source

if TYPE_CHECKING:
    from undercroft.generators.build import Build
    from undercroft.generators.plan import Plan


class Slider(NamedTuple):
    """A figure of a recipe that is worth trying other values of."""

    path: str
    label: str
    value: float | tuple[float, float]
    """A pair for one that may slide from the first depth to the last."""
    most: float
    step: float = 1


class Params(RecipeFile):
    """A recipe with its generator's own keys."""

    model_config = ConfigDict(extra="forbid")

    def reference_errors(self, source: Source, library: Snapshot) -> Iterable[Problem]:
        """What its own keys name and the library lacks."""
        return ()

    def sliders(self) -> Iterable[Slider]:
        return ()

    def overrides_for(self, force: Force, library: Snapshot) -> dict[str, Any]:
        """The keys that must change for a forced prefab to fit."""
        return {}


P = TypeVar("P", bound=Params)


@dataclass(frozen=True)
class Generator(Generic[P]):
    name: str
    engine: int
    """Rises whenever the same library and seed would give another level."""
    params: type[P]
    size: Callable[["Plan[P]"], tuple[int, int]]
    steps: Callable[["Build[P]"], Iterator[Telling]]
    warnings: Callable[["Plan[P]"], Iterable[Problem]]
    """Poor fits between a recipe and the rest of the library."""
