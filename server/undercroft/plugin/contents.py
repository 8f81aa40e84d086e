"""What a plug-in asks of the library: something to place, or a file drawn by weight."""

from collections.abc import Mapping
from typing import Any

from undercroft.core.arithmetic import add_up
from undercroft.core.chance import Chance
from undercroft.core.level import copy_props
from undercroft.core.problems import did_you_mean, quoted
from undercroft.core.trace import Decision
from undercroft.engine.build import Build
from undercroft.engine.params import Params
from undercroft.library.kind import kinds
from undercroft.library.schema import Contents
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source


def checked_contents(library: Snapshot, thing: str | None, table: str | None, props: Mapping[str, Any]) -> Contents:
    if (thing is None) == (table is None):
        raise ValueError("`place` takes either a thing or a `table`")
    things, tables = library.require_manifest().things, library.folder("tables")
    if thing is not None and thing not in things:
        raise ValueError(f"there is no thing {quoted(thing)}. {did_you_mean(str(thing), things)}")
    if table is not None and table not in tables:
        raise ValueError(f"there is no table {quoted(table)}. {did_you_mean(str(table), tables)}")
    return Contents(thing=[thing] if thing else [], table=table, props=copy_props(props))


def draw_file(build: Build[Params], folder: str, chance: Chance) -> tuple[Source | None, Decision]:
    """The forced file of that folder, or else the winner of a race, with all that the trace and "Why not?" need."""
    pool, inquiry = build.plan.candidates(folder, build.depth, build.flags), build.inquiry(folder)
    inquiry.enter(pool)
    inquiry.try_as_leader(lambda: None)
    runners = chance.race(pool.entrants)
    winner, detail = build.forced(folder), "forced"
    if winner is None and runners:
        winner = runners[0]
        weight = next(weight for _, weight, source in pool.entrants if source is winner)
        detail = f"weight {weight:.4g} of {add_up(weight for _, weight, _ in pool.entrants):.4g}"
    noun = kinds()[folder].noun
    if winner is None:
        return None, Decision(noun, None, "none may appear here", pool.excluded)
    inquiry.chosen(winner, detail)
    inquiry.conclude([winner.id], lambda: ("outrun", "Another was drawn."))
    build.ledger.unplaced.append(winner.ref)
    return winner, Decision(noun, winner.id, detail, pool.excluded)
