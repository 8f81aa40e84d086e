"""Deals a run's events to its levels."""

from collections.abc import Sequence
from typing import NamedTuple

from undercroft.core.arithmetic import add_up
from undercroft.core.chance import Entrant, key_of
from undercroft.core.memo import kept
from undercroft.engine.run.as_drawn import is_always_as_drawn
from undercroft.engine.run.held import held_copies
from undercroft.engine.run.run_map import Event, LevelId, Outline, RunMap
from undercroft.library.kinds.events import EventFile
from undercroft.library.models.fields import slide, within
from undercroft.library.source import Source


class _Candidate(NamedTuple):
    key: str
    source: Source
    spec: EventFile
    levels: list[Entrant[LevelId]]


def deal_events(run: RunMap, odds: Sequence[float]) -> RunMap:
    """Deal the run's events. `odds` weigh none, one, two and so on. Flags can call one off, but never move it."""
    if run.visit or not any(odds):
        return run
    chance = run.chance.about("events")
    count = chance.winner([(key_of(number), percent, number) for number, percent in enumerate(odds)])
    if not count:
        return run
    dealt: dict[LevelId, list[Event]] = {}
    drawn = chance.about("which").race(_candidates(run.outline))[:count]
    for number, (key, source, spec, levels) in enumerate(drawn, 1):
        if held_copies(run.outline, source.ref):
            continue
        order = chance.about("where", key).race(levels)
        level = run.levels[next((each for each in order if each not in dealt), order[0])]
        events = dealt.setdefault(level.id, [])
        if run.flags.issuperset(spec.when) and run.flags.isdisjoint(spec.unless):
            events.append(Event(source, spec, f"number {number} of this run's {count}, dealt to {level.name}"))
    return run.giving("events", dealt)


@kept()
def _candidates(outline: Outline) -> list[Entrant[_Candidate]]:
    """Each event, weighted by its mean weight over the levels that it may have."""
    lead, entrants = outline.lead, []
    for source, spec in lead.library.events:
        levels = [
            (key_of(level.id), weight, level.id)
            for level, plan in outline.makeable
            if within(spec.depth, level.difficulty) and plan.params.admits(spec) and "events" in plan.folders
            if not is_always_as_drawn(level) and (weight := slide(spec.weight, lead.progress(level.difficulty)))
        ]
        if levels:
            key = lead.library.key_of(source.ref)
            mean = add_up(weight for _, weight, _ in levels) / len(levels)
            entrants.append((key_of(key), mean, _Candidate(key, source, spec, levels)))
    return entrants
