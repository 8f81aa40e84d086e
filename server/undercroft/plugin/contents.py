"""Gets what a plug-in asks of the library: something to place, or a file drawn by weight."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from pydantic import ValidationError

from undercroft.core.chance import Chance, odds_text
from undercroft.core.problems import did_you_mean, quoted
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Pool
from undercroft.library.kind import kinds
from undercroft.library.models.schema import Contents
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
    try:
        return Contents(thing=[thing] if thing else [], table=table, props=_as_json(props))
    except ValidationError as error:
        raise ValueError(f"`props` {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None


def _as_json(value: Any) -> Any:
    """Returns a private copy, with cells as lists and NumPy's numbers as plain ones."""
    if isinstance(value, Mapping):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def draw_file(
    build: Build[Params], folder: str, chance: Chance, among: Collection[str] | None
) -> tuple[Source | None, Decision]:
    """Draws a file by weight, and tells the trace and "Why not?". A forced file wins the first race that it is in."""
    pool, inquiry = build.plan.candidates(folder, build.difficulty, build.flags), build.inquiry(folder)
    if among is not None:
        left_out = [
            Rejection(each.id, "among", "is not among those asked for")
            for _, _, each in pool.entrants
            if each.id not in among
        ]
        pool = Pool([entrant for entrant in pool.entrants if entrant[2].id in among], [*pool.excluded, *left_out])
    inquiry.enter(pool)
    inquiry.try_as_leader(lambda: None)
    runners = chance.race(pool.entrants)
    winner, detail = build.forced(folder), "forced"
    if winner and (winner.ref in build.files or (among is not None and winner.id not in among)):
        winner = None
    if winner is None and runners:
        winner = runners[0]
        detail = odds_text(pool.entrants, winner)
    noun = kinds()[folder].noun
    if winner is None:
        return None, Decision(noun, None, "none may appear here", pool.excluded)
    inquiry.chosen(winner, detail)
    inquiry.conclude([winner.id], lambda: ("outrun", "Another was drawn."))
    build.files.append(winner.ref)
    return winner, Decision(noun, winner.id, detail, pool.excluded)
