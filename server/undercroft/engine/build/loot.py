"""Draws from tables: depth ranges, out-of-depth bonuses, nesting, each level's shape, and what may not repeat."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

from undercroft.core.arithmetic import add_up
from undercroft.core.chance import Chance, Entrant, key_of
from undercroft.core.level import SMALL, Props, Species, size_of
from undercroft.core.memo import kept
from undercroft.core.space.geometry import Point
from undercroft.core.trace import Decision
from undercroft.engine.build.uniques import TAKEN, Uniques, double_of
from undercroft.engine.recipe.params import Params
from undercroft.engine.recipe.plan import Plan
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.tables import Shape, TableEntry
from undercroft.library.models.fields import slide, within
from undercroft.library.models.schema import Contents
from undercroft.library.snapshot import Snapshot

_HEAVY = 4
"""How many times a heavy entry outweighs a light one."""
_MOST_DOUBLINGS = 8


Path = tuple[tuple[str, int, TableEntry | None, Decision | None], ...]
"""Each table that a draw rolled: its id, the depth, the entry that it gave, and why, if that was not the winner."""
Drawn = tuple[tuple[Species, ...], Path]


@cache
def shaped_weights(shape: Shape, count: int) -> list[int]:
    """The weights that a shape deals, heaviest first.

    >>> for shape in "uniform", "king-of-the-hill", "power-of-two", "three-tier":
    ...     print(shaped_weights(shape, 6))
    [4, 4, 4, 1, 1, 1]
    [16, 4, 4, 1, 1, 1]
    [16, 8, 4, 1, 1, 1]
    [4, 4, 2, 2, 1, 1]
    """
    half = max(count // 2, 2 if count > 2 and shape != "uniform" else 1)
    match shape:
        case "uniform":
            heavy = [_HEAVY] * half
        case "king-of-the-hill":
            heavy = [_HEAVY * _HEAVY if half > 1 else _HEAVY] + [_HEAVY] * (half - 1)
        case "power-of-two":
            heavy = [_HEAVY * 2**step for step in reversed(range(min(half, _MOST_DOUBLINGS)))]
        case "three-tier":
            heavy = [(4, 2, 1)[rank * 3 // count] for rank in range(count)]
    return (heavy + [1] * count)[:count]


def deeper(plan: Plan[Params], depth: int, bonus: int) -> int:
    return max(1, min(depth + bonus, max(depth, plan.params.content_depths))) if bonus else depth


def _can_be_drawn(plan: Plan[Params], entry: TableEntry, depth: int) -> bool:
    if slide(entry.weight, plan.progress(depth)) <= 0 or not within(entry.depth, depth):
        return False
    return not entry.table or offers_any(plan, entry.table, deeper(plan, depth, entry.depth_bonus))


@kept(sys.maxsize)
def offers_any(plan: Plan[Params], table_id: str, depth: int) -> bool:
    """Whether a table has any entry to draw at that depth. The cache is unbounded, or nesting would be slow."""
    table = plan.library.tables.get(table_id)
    return table is not None and any(_can_be_drawn(plan, entry, depth) for entry in table.entries)


@kept(4096)
def offered(plan: Plan[Params], table_id: str, depth: int) -> list[Entrant[TableEntry]]:
    """The entries that can be drawn at a depth. A nested table with none is left out, as is a broken table."""
    table = plan.library.tables.get(table_id)
    table_key = plan.library.key_of(f"tables/{table_id}")
    entrants = []
    seen: Counter[str] = Counter()
    for entry in table.entries if table else ():
        name = f"table {plan.library.key_of(f'tables/{entry.table}')}" if entry.table else entry_name(entry)
        seen[name] += 1
        if _can_be_drawn(plan, entry, depth):
            weight = slide(entry.weight, plan.progress(depth))
            entrants.append((key_of(f"{table_key}\n{name}\n{seen[name]}"), weight, entry))
    return entrants


@kept(sys.maxsize)
def _offers_kind(plan: Plan[Params], table_id: str, depth: int, kind: str) -> bool:
    return any(may_give(plan, entry, depth, kind) for _, _, entry in offered(plan, table_id, depth))


def may_give(plan: Plan[Params], contents: Contents, depth: int, kind: str) -> bool:
    """Whether some draw at that depth is a thing of that kind."""
    if any(plan.palette.species(thing).kind == kind for thing in contents.thing):
        return True
    return bool(contents.table and _offers_kind(plan, contents.table, deeper(plan, depth, contents.depth_bonus), kind))


def entry_name(entry: TableEntry) -> str:
    return f"table {entry.table}" if entry.table else " + ".join(entry.thing) or "nothing"


class Loot:
    """The tables as one level has them. A draw changes nothing until it is kept."""

    def __init__(self, plan: Plan[Params], level: Chance, depth: int, uniques: Uniques, *, tracing: bool) -> None:
        self._plan, self._shapes, self._depth, self._uniques = plan, level.about("shape"), depth, uniques
        self._entrants: dict[tuple[str, int], list[Entrant[TableEntry]]] = {}
        self._tracing = tracing
        self._newly_shaped: list[tuple[str, int]] = []
        self._guarded = _guarded_tables(plan.library)
        self._given: defaultdict[tuple[str, int], int] = defaultdict(int)
        """How often each placement has kept each entry of a `distinct` table. An entry is known by its `id()`."""
        self._factors: dict[tuple[str, int, tuple[int, ...]], float] = {}
        self._notes: list[Decision] = []

    def draw(self, legend: Contents, chance: Chance, placement: str = "") -> Drawn:
        """What a legend entry or a change would give to a placement, and how the draw came to it."""
        entry = legend
        depth, props = self._depth, legend.props
        path: Path = ()
        while table_id := entry.table:
            if entry.depth_bonus:
                depth = deeper(self._plan, depth, entry.depth_bonus)
            entrants = self._entrants.get((table_id, depth)) or self._deal(table_id, depth)
            winner, note = chance.winner(entrants) if entrants else None, None
            if winner and table_id in self._guarded:
                usual, winner = winner, next(iter(self._race(entrants, depth, chance, placement)), None)
                note = None if winner is usual else self._note(table_id, depth, usual, winner, placement)
            path += ((table_id, depth, winner, note),)
            if winner is None:
                return (), path
            entry = winner
            if entry.props:
                props = {**entry.props, **props}
        species = self._plan.palette.species
        return tuple([species(thing).with_props(props) if props else species(thing) for thing in entry.thing]), path

    def draw_fitting(
        self, contents: Contents, chance: Chance, fits: Callable[[Point], bool], placement: str = ""
    ) -> Drawn | None:
        """Like `draw`, but a big thing that `fits` refuses yields to the next in the race. None if nothing fits."""
        drawn = self.draw(contents, chance, placement)
        if all(thing.size == SMALL for thing in drawn[0]):
            return drawn
        in_line = self._in_line(contents, contents.props, self._depth, (), chance, placement, set())
        fitting = (each for each in chain([drawn], in_line) if (size := size_of(each[0])) == SMALL or fits(size))
        return next(fitting, None)

    def keep(
        self, drawn: Drawn, placement: str, holder: str, at: Point, *, is_key: bool = False
    ) -> tuple[Species, ...]:
        """Count a draw as placed `at` a cell, and return the things to place: all but the uniques that are used up.

        `holder` is the ref of the file that places them, or the tag of the change. A cell that `is_key` to a lock gets
        a double instead of nothing.
        """
        things, path = drawn
        for table_id, _, entry, note in path if self._guarded else ():
            if entry and self._plan.library.tables[table_id].distinct:
                self._given[placement, id(entry)] += 1
            if note:
                self._notes.append(note._replace(at=at))
        caps = self._uniques.caps
        if not caps or not any(thing.id in caps for thing in things):
            return things
        fates = {thing: self._uniques.fate(thing.id) for thing in things if thing.id in caps}
        admitted = self._uniques.admit(things, holder)
        for thing, fate in fates.items():
            chosen, verb = (thing.id, "is unique") if thing in admitted else (None, "is left out here")
            fate = fate.removesuffix(TAKEN) if chosen else fate
            self._notes.append(Decision("unique", chosen, f"the {thing.id} {verb}: it {fate}", (), at))
        return admitted or ((double_of(things[0]),) if is_key else ())

    def has_rules_for(self, prefab: Prefab) -> bool:
        """Whether `keep` could have anything to do for a drawing's legend. If not, the loop over its cells skips it."""
        if not (self._uniques.caps or self._guarded):
            return False
        things, tables = _named_in(prefab)
        return not (things.isdisjoint(self._uniques.caps) and tables.isdisjoint(self._guarded))

    def why_spent(self, contents: Contents, holder: str) -> str | None:
        """Why `contents` can give nothing more, if that is since all it has are uniques that are used up."""
        uniques = self._uniques
        if contents.thing and all(uniques.lacking([each], holder) for each in contents.thing):
            return f"the {contents.thing[0]} {uniques.fate(contents.thing[0])}"
        if contents.table and not self._factor(contents, self._depth):
            return f"the table {contents.table} has only unique things, and none is left for this level"
        return None

    def _race(
        self, entrants: list[Entrant[TableEntry]], depth: int, chance: Chance, placement: str
    ) -> list[TableEntry]:
        """The entries in the order in which they are given: none that is used up, and the least repeated first."""
        order = chance.race((key, weight * self._factor(entry, depth), entry) for key, weight, entry in entrants)
        return sorted(order, key=lambda entry: self._given[placement, id(entry)])

    def _factor(self, entry: Contents, depth: int) -> float:
        """What the level's uniques multiply an entry's weight by: 0 if it can give nothing, and else at least 1."""
        uniques = self._uniques
        if not entry.table:
            is_spent = uniques.lacking(entry.thing)
            return 0 if is_spent else max((uniques.boosts.get(each, 1) for each in entry.thing), default=1)
        if entry.table not in self._guarded:
            return 1
        depth = deeper(self._plan, depth, entry.depth_bonus)
        key = entry.table, depth, tuple(map(uniques.left, uniques.boosts))
        if key not in self._factors:
            entrants = offered(self._plan, entry.table, depth)
            weights = add_up(weight * self._factor(inner, depth) for _, weight, inner in entrants)
            usual = add_up(weight for _, weight, _ in entrants)
            self._factors[key] = max(weights / usual, 1) if weights else float(not usual)
        return self._factors[key]

    def _note(self, table_id: str, depth: int, usual: TableEntry, given: TableEntry | None, placement: str) -> Decision:
        """The trace's reason why a table gave something other than the winner of its race."""
        lead = f"the table {table_id} passed over {entry_name(usual)}"
        if not self._factor(usual, depth):
            return Decision("unique", None, f"{lead}: {self._why_barred(usual)}")
        if self._given[placement, id(usual)] > self._given[placement, id(given)]:
            return Decision("distinct", None, f"{lead}: it is `distinct`, and gave that here already")
        return Decision("unique", None, f"{lead}, to favour a unique thing on the level that it is dealt to")

    def _why_barred(self, entry: TableEntry) -> str:
        if lacking := self._uniques.lacking(entry.thing):
            return f"the {lacking[0]} {self._uniques.fate(lacking[0])}"
        return "it has only unique things, and none is left for this level"

    def _in_line(
        self,
        entry: Contents,
        props: Props,
        depth: int,
        path: Path,
        chance: Chance,
        placement: str,
        tried: set[tuple[str, int]],
    ) -> Iterator[Drawn]:
        """Every outcome of a draw in the order of its races: first what `draw` gives, then each fallback."""
        if not entry.table:
            yield tuple(self._plan.palette.species(thing).with_props(props) for thing in entry.thing), path
            return
        rolled = _, depth = entry.table, deeper(self._plan, depth, entry.depth_bonus)
        if rolled in tried:
            return
        tried.add(rolled)
        order = self._race(self._entrants.get(rolled) or self._deal(*rolled), depth, chance, placement)
        if not order:
            yield (), (*path, (*rolled, None, None))
        for inner in order:
            longer = (*path, (*rolled, inner, None))
            yield from self._in_line(inner, {**inner.props, **props}, depth, longer, chance, placement, tried)

    def shape_decisions(self) -> list[Decision]:
        """The trace's decisions since the last call: shaped weights, unique things and `distinct` tables."""
        shaped, self._newly_shaped = self._newly_shaped, []
        decisions = []
        for table_id, depth in shaped:
            entrants = self._entrants[table_id, depth]
            weights = ", ".join(f"{entry_name(entry)} {weight}" for _, weight, entry in entrants)
            detail = f"{self._plan.library.tables[table_id].shape} deals {table_id} at depth {depth}: {weights}"
            decisions.append(Decision("shape", entry_name(entrants[0][2]), detail))
        notes, self._notes = self._notes, []
        return decisions + notes

    def _deal(self, table_id: str, depth: int) -> list[Entrant[TableEntry]]:
        entrants = offered(self._plan, table_id, depth)
        if entrants and (shape := self._plan.library.tables[table_id].shape):
            # The weights in the file decide only which entries tend to be dealt the heavy ones.
            ranked = self._shapes.race([(e[0], e[1], e) for e in entrants])
            weights = shaped_weights(shape, len(ranked))
            entrants = [(key, weight, entry) for (key, _, entry), weight in zip(ranked, weights, strict=True)]
            if self._tracing:
                self._newly_shaped.append((table_id, depth))
        self._entrants[table_id, depth] = entrants
        return entrants


@kept()
def _named_in(prefab: Prefab) -> tuple[set[str], set[str | None]]:
    """The things and the tables that a drawing's glyphs name."""
    entries = [meaning.entry for meaning in prefab.drawing.meanings.values()]
    return {thing for each in entries for thing in each.thing}, {each.table for each in entries}


@kept()
def _guarded_tables(library: Snapshot) -> set[str]:
    """The tables that may give another entry than the winner of their race."""
    return {name for name, table in library.tables.items() if table.distinct or uniques_of_table(library, name)}


@kept(sys.maxsize)
def uniques_of_table(library: Snapshot, table_id: str) -> set[str]:
    """The unique things that a table could give at any depth."""
    uniques, table = library.require_manifest().uniques, library.tables.get(table_id)
    found: set[str] = set()
    for entry in table.entries if table and uniques else ():
        found |= uniques_of_table(library, entry.table) if entry.table else uniques.keys() & entry.thing
    return found


def ids_given(library: Snapshot, contents: Contents) -> set[str]:
    """The ids of all things that `contents` could place, at any depth."""
    ids: set[str] = set()
    seen, waiting = set(), [contents]
    for entry in waiting:
        ids.update(entry.thing)
        if entry.table in library.tables and entry.table and entry.table not in seen:
            seen.add(entry.table)
            waiting += library.tables[entry.table].entries
    return ids
