"""The copies of unique things that one level may still place."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from undercroft.core.level import Species
from undercroft.core.memo import kept
from undercroft.core.problems import counted
from undercroft.core.trace import Rejection
from undercroft.engine.recipe.request import Force
from undercroft.engine.run.run_map import AGENTS, RunLevel, RunMap, level_names
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kinds.floors.schema import FloorFile
from undercroft.library.kinds.machines.schema import MachineFile
from undercroft.library.models.schema import double_id
from undercroft.library.source import Source

TAKEN = ", where it has another place"


class Uniques:
    def __init__(self, run: RunMap, level: RunLevel, force: Force | None) -> None:
        """Take a level's share, which only its first visit has. A forced file and its pieces need none."""
        self._run = run
        self._forced = (
            (f"{force.prefab}/", f"event/{force.prefab.removeprefix('events/')}/", "pieces/") if force else ()
        )
        self.caps = run.lead.palette.manifest.uniques
        self.on_map: defaultdict[str, int] = defaultdict(int)
        """The canvas's count of the things of each id."""
        self.boosts: dict[str, float] = {}
        """For each thing that was dealt to this level, the factor on its weight in tables."""
        self._share: defaultdict[str, int] = defaultdict(int)
        self._kept: dict[str, list[str]] = {}
        """For each thing, the holder of each copy that is kept for one and not yet taken."""
        for thing, copies in () if run.visit else run.uniques.items():
            for copy in (each for each in copies if each.level == level.id):
                self._share[thing] += 1
                self.boosts[thing] = max(copy.boost, self.boosts.get(thing, 1))
                self._kept.setdefault(thing, []).extend([copy.holder] if copy.holder else [])

    def left(self, thing: str, holder: str | None = None) -> int:
        """How many copies a `holder` could still place. Without one, it counts those that are kept for nothing."""
        others = [each for each in self._kept.get(thing, ()) if holder is None or each not in (holder, AGENTS)]
        return self._share[thing] - self.on_map[thing] - len(others)

    def lacking(self, things: Iterable[str], holder: str | None = None) -> list[str]:
        """The unique ones among these things of which too few copies are left to place them all."""
        wanted = [each for each in things if each in self.caps]
        if not wanted or (holder and self._is_forced(holder)):
            return []
        return [each for each, count in Counter(wanted).items() if count > self.left(each, holder)]

    def admit(self, things: Sequence[Species], holder: str) -> tuple[Species, ...]:
        """Those of the things that a `holder` may place now. It must then place them."""
        if not self.caps or self._is_forced(holder):
            return tuple(things)
        admitted: list[Species] = []
        for thing in things:
            if thing.id in self.caps:
                if self.left(thing.id, holder) <= sum(each.id == thing.id for each in admitted):
                    continue
                kept_for = self._kept[thing.id]
                if own := next((each for each in (holder, AGENTS) if each in kept_for), None):
                    kept_for.remove(own)
            admitted.append(thing)
        return tuple(admitted)

    def or_double(self, thing: Species, holder: str) -> Species:
        """Admit a thing that a plot or a lock cannot do without. If none is left, give its double."""
        return thing if self.admit([thing], holder) else double_of(thing)

    def refusal(self, source: Source, file: Prefab | MachineFile) -> Rejection | None:
        """Why a file is not drawn by weight, if it always has a unique thing of which no copy is left."""
        if self.caps and (lacking := self.lacking(self.caps.keys() & always_placed(file), source.ref)):
            return Rejection(source.id, "unique", f"has the {min(lacking)}, which {self.fate(min(lacking))}")
        return None

    def fate(self, thing: str) -> str:
        """The end of a sentence that says how often a unique thing comes, and where."""
        run, cap = self._run, self.caps[thing]
        dealt = {each.level for each in run.uniques.get(thing, ())}
        where = level_names([level for level in run.levels.values() if level.id in dealt]) if dealt else "no level"
        text = f"comes at most {'once' if cap == 1 else counted(cap, 'time')} a run, and is dealt to "
        text += f"{'the first visit of ' if run.visit and dealt else ''}{where}"
        return text + TAKEN if self._share[thing] and self.left(thing) <= 0 else text

    def _is_forced(self, holder: str) -> bool:
        return f"{holder}/".startswith(self._forced)


def double_of(thing: Species) -> Species:
    """The same thing under another id, so that it does not count as a copy."""
    return Species(double_id(thing.id), thing.kind, thing.glyph, thing.color, thing.props, thing.size)


def always_placed(file: Prefab | MachineFile) -> Sequence[str]:
    """The id of each thing that a drawing or a machine places whatever is rolled, once for each copy."""
    if isinstance(file, Prefab):
        return _always_drawn(file)
    key = [file.lock.thing] if file.lock and file.lock.thing and file.hands_key_over else []
    return [*key, *(thing for each in file.features for thing in each.thing * each.least)]


@kept()
def _always_drawn(prefab: Prefab) -> list[str]:
    entries = (prefab.drawing.meanings[glyph].entry for _, glyph in prefab.drawing.fixed_things)
    loose = prefab.spec.things if isinstance(prefab.spec, FloorFile) else []
    return [thing for each in (*(entry for entry in entries if entry.chance == 100), *loose) for thing in each.thing]
