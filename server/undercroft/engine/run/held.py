"""What the floors of a run already hold of that which a run rations, as a frozen level may. It is not dealt again."""

from collections.abc import Callable, Iterable, Mapping

from undercroft.core.memo import kept
from undercroft.engine.run.entrances import named_floors
from undercroft.engine.run.run_map import LevelId, Outline, RunLevel
from undercroft.library.kinds.floors.schema import Holds


def held_on(level: RunLevel) -> Holds | None:
    """What a level holds, if it is sure to be one floor, and that has a `holds`."""
    floors = named_floors(level)
    return floors[0].spec.holds if len(floors) == 1 else None


@kept()
def holding_levels(outline: Outline) -> list[tuple[RunLevel, Holds]]:
    return [(level, holds) for level in outline.levels.values() if (holds := held_on(level))]


def held_copies(outline: Outline, ref: str) -> list[LevelId]:
    """The level of each copy of a file that the run's floors hold."""
    return [level.id for level, holds in holding_levels(outline) for each in holds.refs if each == ref]


def matched(levels: Iterable[RunLevel], rules: Mapping[int, Callable[[int, str | None], bool]]) -> dict[int, RunLevel]:
    """Give each of the levels that hold something to one of the `once` rules that ask for it.

    Each rule is given as its `covers`, by its index. A level goes to one that covers it, if there is such a rule.
    """
    found: dict[int, RunLevel] = {}
    for level in levels:
        free = [index for index in rules if index not in found]
        covering = (index for index in free if rules[index](level.difficulty, level.branch_id))
        if free:
            found[next(covering, free[0])] = level
    return found
