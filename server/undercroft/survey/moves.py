"""What is dealt over a run, and which of it an edit has moved to or from one level."""

from collections.abc import Iterator
from typing import NamedTuple

from undercroft.engine.run.run_map import LevelId, RunMap


class _Share(NamedTuple):
    """One thing that a run deals out."""

    name: str
    level: LevelId | None
    """The level that it was dealt to, or None if no level can take it."""
    details: object = None
    """Everything else about it that shows in its level."""
    is_spread: bool = False
    """Whether it is one depth's part of something that lies on many, so that it has no one place to move from."""


def moves_at(old: RunMap, new: RunMap, asked: LevelId) -> list[str]:
    """Describes each difference between two deals of one seed that affects the level `asked`."""
    before, after = (dict(_shares(run, asked)) for run in (old, new))
    levels, moves = {**old.levels, **new.levels}, []
    for key, share in (before | after).items():
        was, now = before.get(key), after.get(key)
        bears_on_level = any(each and each.level in (asked, None) for each in (was, now))
        if was == now or not bears_on_level:
            continue
        places = [levels[each.level].name if each and each.level else "nowhere" for each in (was, now)]
        has_moved = places[0] != places[1] and not share.is_spread
        how = f"moves from {places[0]} to {places[1]}" if has_moved else "is dealt differently"
        moves.append(f"{share.name} {how}")
    return list(dict.fromkeys(moves))


def _shares(run: RunMap, asked: LevelId) -> Iterator[tuple[object, _Share]]:
    """Yields what a run deals out, each with a key that stays the same when another file is edited."""
    for dealt in run.once:
        requirement, level = dealt.requirement, dealt.level
        # One that no depth can take makes each of its own depths fail.
        if dealt.holds and (level or (asked in run.levels and dealt.could_be_on(run.levels[asked]))):
            name = f"The `once` requirement for {requirement.label}"
            yield (
                (dealt.asker.library.key_of(dealt.asker.source.ref), dealt.key),
                _Share(name, level.id if level else None),
            )
    for planned, stairs_on, _ in run.open_branches:
        yield ("stairs", planned.id), _Share(f"The way into the branch '{planned.id}'", stairs_on)
    for holder, planned in ((each, planned) for each in run.levels.values() for planned in each.keys):
        yield ("key", planned.id), _Share(f"The key of the branch '{planned.id}'", holder.id)
    for thing, copies in run.uniques.items():
        for number, copy in enumerate(copies):
            yield ("unique", thing, number), _Share(f"The unique {thing}", copy.level, copy.boost)
    for network in run.plots or ():
        ref = network.source.ref
        for agent in network.agents:
            yield agent.id, _Share(f"The {agent.role.id} of {ref}", agent.depth, (agent.to_dict(), agent.floor))
        if clues := [clue.to_dict() for clue in network.clues if clue.depth == asked]:
            yield ref, _Share(f"The trail of clues of {ref}", asked, clues, is_spread=True)
