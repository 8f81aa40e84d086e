"""The recipe keys of a generator that places encounters."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypeGuard

from pydantic import Field

from undercroft.core.chance import Chance
from undercroft.core.problems import Problem, did_you_mean
from undercroft.core.trace import Decision
from undercroft.engine.recipe.branch import has_or_makes_branches
from undercroft.engine.recipe.params import Params, Slider
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.recipe.requirement import Requirement, order_errors
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.kinds.machines.schema import MachineFile
from undercroft.library.models.fields import (
    OPEN_END,
    ByDepth,
    Help,
    Name,
    Progress,
    SlidingPercent,
    Weight,
    slide,
    within,
)
from undercroft.library.models.places import KeyPath
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.library.traits import generator_traits

MAX_REQUIREMENTS = 32


class Rolled(NamedTuple):
    position: int
    requirement: Requirement
    chance: Chance
    holds: bool
    """Whether its chance came up."""

    @property
    def text(self) -> str:
        return f"rolled {int(self.chance.unit() * 1000) / 10}, needs under {self.requirement.chance:g}"

    def decisions(self) -> list[Decision]:
        """The trace's record of the roll. One that cannot fail has none."""
        decision = Decision("require", "yes" if self.holds else "no", f"{self.requirement.label}: {self.text}")
        return [decision] if self.requirement.chance < 100 else []


class EncounterParams(Params):
    usage: SlidingPercent = Field(default=(50, 50), description="The percent of placeholder rooms to fill.")
    mix: Annotated[dict[Name, Weight] | None, Help("manual/library-format#recipes")] = Field(
        default=None, description="The weight of each category; equal if left out."
    )
    require: Annotated[list[Requirement], Help("manual/runs#requirements")] = Field(
        default=[], max_length=MAX_REQUIREMENTS
    )

    def rooms_to_fill(self, rooms: int, progress: Progress) -> int:
        """How many of the rooms `usage` asks to fill at that depth, rounded half up in exact arithmetic."""
        if isinstance(self.usage, ByDepth):
            usage = Fraction(repr(self.usage.at(progress.depth)))
        else:
            first, last = (Fraction(repr(end)) for end in self.usage)
            usage = first + (last - first) * Fraction(min(progress.depth, progress.last) - 1, max(progress.last - 1, 1))
        return int(rooms * usage / 100 + Fraction(1, 2))

    def rolled_requirements(self, library: Snapshot, level: Chance, depth: int) -> Iterator[Rolled]:
        """Roll the chance of each requirement for this depth that is not `once`. Flags are not considered."""
        seen: Counter[str] = Counter()
        for position, each in enumerate(self.require):
            if each.once:
                continue
            subject = each.subject(library)
            seen[subject] += 1
            if within(each.depth, depth):
                chance = level.about("require", subject, seen[subject])
                yield Rolled(position, each, chance, chance.unit() * 100 < each.chance)

    def alone(self) -> dict[str, Any]:
        return {"usage": 0, "require": []} | super().alone()

    def full_room_id(self, given: str) -> str:
        """The full id of the room that a caller means by a short name."""
        return given

    def zero_quota(self, folder: str, progress: Progress) -> str | None:
        return "usage" if folder == "encounters" and not slide(self.usage, progress) else None

    def takes(self, source: Source) -> bool:
        return super().takes(source) or any(each.ref == source.ref for each in self.require)

    def required_count(self, library: Snapshot, ref: str, level: Callable[[], Chance], depth: int) -> int:
        named = [each for each in self.require if each.ref == ref]
        rolled = self.rolled_requirements(library, level(), depth) if named else ()
        return sum(each.requirement.count for each in rolled if each.holds and each.requirement in named)

    def sliders(self) -> Iterator[Slider]:
        yield Slider("usage", "Rooms filled (%)", self.usage, 100)
        heaviest = max((max(weight) for weight in (self.mix or {}).values()), default=0)
        for category, weight in (self.mix or {}).items():
            yield Slider(f"mix.{category}", f"Mix: {category}", weight, max(100, heaviest))
        for index, each in enumerate(self.require):
            label = f"Require {each.name} (%)"
            yield Slider(f"require.{index}.chance", label, each.chance, 100, scope="run" if each.once else "level")
        yield from super().sliders()

    def reference_errors(self, source: Source, library: Snapshot) -> Iterator[Problem]:
        yield from super().reference_errors(source, library)
        deepest = OPEN_END if has_or_makes_branches(source.id, self, library) else self.depths
        yield from order_errors(source, self.require, deepest)
        for index, requirement in enumerate(self.require):
            yield from self._requirement_errors(source, library, requirement, ("require", index, requirement.noun))

    def _requirement_errors(
        self, source: Source, library: Snapshot, requirement: Requirement, key: KeyPath
    ) -> Iterator[Problem]:
        name, noun, folder = requirement.name, requirement.noun, requirement.folder
        known = library.folder(folder)
        if requirement.ref and name not in known:
            fix = did_you_mean(name, known, f"Create {folder}/{name}.toml, or drop the requirement.")
            yield source.error(f"unknown-{noun}", f"There is no {noun} '{name}' to require.", fix, key=key)
        elif requirement.is_for_encounter:
            return
        elif isinstance(spec := known[name].parsed.model, MachineFile) and spec.is_holder:
            message = f"The machine '{name}' is built only to hold a key, so it cannot be required."
            yield source.error("bad-requirement", message, "Require the machine whose key it holds.", key=key)
        elif not requirement.once and folder not in generator_traits()[self.generator].meets:
            message = f"A {self.generator} recipe cannot require a {noun} of its own levels."
            fix = "Require it in a recipe that is handed depths, or with `once = true`."
            yield source.error("bad-requirement", message, fix, key=key)


def requirements_of(params: Params) -> list[Requirement]:
    return params.require if isinstance(params, EncounterParams) else []


def categories_of(params: Params) -> list[str]:
    """The categories that a recipe's mix names."""
    return list(params.mix or ()) if isinstance(params, EncounterParams) else []


def has_encounters(plan: Plan[Params]) -> TypeGuard[Plan[EncounterParams]]:
    return isinstance(plan.params, EncounterParams)


def is_named_by_a_requirement(params: Params, prefab: Prefab) -> bool:
    return isinstance(prefab, Encounter) and any(each.names(prefab) for each in requirements_of(params))
