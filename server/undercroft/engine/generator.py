"""What a generator offers the engine and the workbench. All but its `params`, `size` and `steps` may be left out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel

from undercroft.core.extensions.registry import installed
from undercroft.core.level import Level
from undercroft.core.problems import Problem
from undercroft.core.space.geometry import Point
from undercroft.core.trace import LazyStep
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.keys import with_shared_keys
from undercroft.engine.recipe.params import P
from undercroft.engine.recipe.placeholders import Placeholder
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.dealing_traits import DealingTraits
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kind import Data, Kind, Shelf, Template
from undercroft.library.source import Source

Json = Mapping[str, Any]
Reason = dict[str, Any]
"""A part of the answer to "Why here?": a `text`, and perhaps the `ref` of a file."""


class Figure(NamedTuple):
    about: str
    measure: Callable[[Level], float]
    finest_bin: float = 1
    """The least width of a histogram's bar: a power of two, and 1 for a count."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Generator(DealingTraits[P]):
    params: type[P]
    """The model of the generator's own keys. It extends `EncounterParams` if `encounters` is among its folders."""
    steps: Callable[[Build[P]], Iterator[LazyStep]]
    sections: Mapping[str, type[BaseModel]] = field(default_factory=dict)
    """The keys that it adds to a level, each a list of such records."""
    records: Mapping[str, type[BaseModel]] = field(default_factory=dict)
    """The keys that it adds with one such record each."""
    figures: Mapping[str, Figure] = field(default_factory=dict)
    """The figures that a survey measures only of this generator's levels."""
    figures_under: str | None = None
    """The word that those figures' names start with, if the generator's own name is that of a kind of file."""

    errors: Callable[[Plan[P]], Iterable[Problem]] = lambda plan: ()
    """Gives the errors that keep a well-formed recipe from making any level."""
    warnings: Callable[[Plan[P]], Iterable[Problem]] = lambda plan: ()
    """Gives warnings about poor fits between a recipe and the rest of the library."""
    prefab_warnings: Callable[[Sequence[tuple[Plan[P], Prefab]]], Iterable[Problem]] = lambda uses: ()
    """Gives warnings about one prefab that has no errors, given each plan that may use it and its reading there."""
    file_warnings: Callable[[Plan[P], Source], Iterable[Problem]] = lambda plan, source: ()
    """Gives warnings about one file of its folders that has no drawing, as one recipe would use it."""
    asks_for: Callable[[Plan[P], Source], bool] = lambda plan, source: False
    """Gives true if a file that the recipe uses names this one, which overrides its weight and the recipe's `tags`."""
    misfit: Callable[[Plan[P], Prefab], str | None] = lambda plan, prefab: None
    """Says why no level of a recipe could hold a prefab, if its size or needs alone show that."""
    known_rooms: Callable[[Plan[P], Prefab], Iterable[list[Placeholder]] | None] = lambda plan, prefab: None
    """Gives the placeholder rooms that each host offers a prefab, if all are drawn. Then `misfit` is not asked."""

    reasons_at: Callable[[Json, Point], Iterable[Reason]] = lambda level, cell: ()
    """Gives what the generator's own sections of a level say about a cell."""
    placed_along: Callable[[Json, set[str]], set[str]] = lambda level, placed: set()
    """Gives the placements that have no step of their own, and came with those that are `placed`."""
    makes_rooms_to_measure: bool = False
    """Whether it makes a placeholder room only when an encounter is placed."""

    new_recipe: Callable[[Shelf], Data] = lambda shelf: {}
    """Gives the keys that a new recipe starts with."""
    showcase: Callable[[Source], Mapping[str, Data]] = lambda source: {}
    """Gives the keys of the files, by ref, with which a bare recipe of it shows a draft. If none, it cannot show it."""
    templates: tuple[Template, ...] = ()
    folder_help: Mapping[str, str] = field(default_factory=dict)
    """The place on its page of the manual that explains each kind of file that only it draws from, by folder."""

    @property
    def recipe_model(self) -> type[P]:
        """The model of a whole recipe: its own keys, and those that every recipe has."""
        return with_shared_keys(self.params)


def generators() -> Mapping[str, Generator[Any]]:
    return installed(Generator)


def help_on(kind: Kind[Any]) -> str:
    """The place in the manual that explains a kind of file: the one that its generator names, or else its own."""
    places = (each.folder_help[kind.name] for each in generators().values() if kind.name in each.folder_help)
    return next(places, kind.help)


def generator_of(plan: Plan[P]) -> Generator[P]:
    return generators()[plan.generator.name]
