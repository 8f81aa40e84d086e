"""The plain facts about a generator, a step or a shared key, which files may know without knowing its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from undercroft.core.extensions.registry import Extension, built_in, installed
from undercroft.library.models.places import Places


@dataclass(frozen=True, kw_only=True, eq=False)
class Maker(Extension):
    """Whatever has a hand in making a level."""

    folders: tuple[str, ...] = ()
    """The folders whose files it draws from. `encounters` and `events` declare that its levels get those."""
    tiles: tuple[str, ...] = ()
    """The roles that it cannot do without, beside earth, wall, floor and exit."""
    references: Places = field(default_factory=dict)
    """Where its own keys of a recipe name something."""


@dataclass(frozen=True, kw_only=True, eq=False)
class StepTraits(Maker):
    SORT = "step"


@dataclass(frozen=True, kw_only=True, eq=False)
class Traits(Maker):
    """A generator."""

    SORT = "generator"
    HOME = "undercroft.generators"

    engine: int
    """Rises whenever the same library and seed would give another level."""
    is_enclosed: bool = True
    """Its levels are dug out of earth, so rule 4 holds and its encounters get walls."""
    is_dug: bool = False
    """Its levels are dug through in play, so a `diggable` tile is a way through."""
    is_usual: bool = False
    """An encounter's `use` names it unless it is given. Libraries' hashes depend on that, so it never changes."""
    works_in_parts: bool = False
    """It makes squares that depend on no other. So it runs a recipe's `named_steps` itself, on each of them."""
    digs_exits: bool = False
    """Its exits are not drawn, so more can be laid if `stairs.down` asks for them."""
    aligns_stairs: bool = False
    """It puts a level's start and exit on the cells that the run has dealt."""
    also_takes: tuple[str, ...] = ()
    """The other generators whose encounters it takes."""

    def takes_use(self, use: list[str]) -> bool:
        return self.name in use or any(name in use for name in self.also_takes)


@dataclass(frozen=True, kw_only=True, eq=False)
class KeyTraits(Extension):
    """A key that every recipe has. Any module of the engine may offer one."""

    SORT = "recipe key"
    HOME = "undercroft.engine"

    references: Places = field(default_factory=dict)
    """Where in a recipe its value names a file, a tile or a thing."""
    is_section: bool = False
    """It is saved under a heading, as `[stairs]` and `[[budgets]]` are, and not on one line."""


def key_traits() -> Mapping[str, KeyTraits]:
    return built_in(KeyTraits)


def generator_traits() -> Mapping[str, Traits]:
    return installed(Traits)


def step_traits() -> Mapping[str, StepTraits]:
    return installed(StepTraits)
