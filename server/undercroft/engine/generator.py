"""What a generator offers the engine."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic

from undercroft.core.problems import Problem
from undercroft.core.trace import Telling
from undercroft.engine.build import Build
from undercroft.engine.params import P
from undercroft.engine.plan import Plan
from undercroft.engine.traits import Traits
from undercroft.library.drawings.prefab import Prefab


@dataclass(frozen=True)
class Generator(Traits, Generic[P]):
    params: type[P]
    size: Callable[[Plan[P]], tuple[int, int]]
    """The width and height of a recipe's levels."""
    steps: Callable[[Build[P]], Iterator[Telling]]
    warnings: Callable[[Plan[P]], Iterable[Problem]]
    """Poor fits between a recipe and the rest of the library."""
    misfit: Callable[[Plan[P], Prefab], str | None] = lambda plan, prefab: None
    """Why none of its maps could hold a prefab that is drawn by weight, if its size or needs alone tell."""
