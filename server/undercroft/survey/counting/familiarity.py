"""How much of each level a player has already seen on the earlier depths of the same run."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from undercroft.core.level import Level, contents_of
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.occupancy import rooms_of
from undercroft.engine.recipe.params import Params
from undercroft.survey.counting.bins import Bins, Tallies
from undercroft.survey.counting.distributions import tidy
from undercroft.survey.scope import Example

Piece = tuple[Hashable, int]
"""Something that a player would recognise, and its weight."""
MEASURES = ("without_encounters", "with_encounters", "encounters_alone")


def pieces_of(level: Level, build: Build[Params]) -> dict[str, list[Piece]]:
    """Lists a level's recognisable parts by measure. `with_encounters` knows an encounter only in the same room."""
    drawn = [*build.caps.placed, *(placed.encounter for _, placed in rooms_of(level) if placed)]
    cells = {prefab.ref: prefab.drawing.always_open.bit_count() for prefab in drawn}
    hosts = {
        each.id: each.prefab
        for each in contents_of(level).placements
        if each.prefab.startswith(("quadrants/", "floors/", "rooms/"))
    }
    layout: list[Piece] = [(ref, cells[ref]) for ref in hosts.values()]
    placed_encounters = [(room.id.partition("/"), placed.encounter.ref) for room, placed in rooms_of(level) if placed]
    in_place: list[Piece] = [((hosts.get(host), room, ref), cells[ref]) for (host, _, room), ref in placed_encounters]
    return dict(zip(MEASURES, (layout, layout + in_place, [(ref, 1) for _, ref in placed_encounters]), strict=True))


class Familiarity(Tallies):
    def __init__(self) -> None:
        self._first_repeats: Bins[int] = Bins()
        """Counts runs by the depth of their first repeat, or under 0 if they have none."""
        self._seen: Counter[tuple[str, int]] = Counter()
        self._all: Counter[tuple[str, int]] = Counter()

    def add_run(self, levels: Sequence[tuple[Example, dict[str, list[Piece]]]]) -> None:
        met: dict[str, set[Hashable]] = defaultdict(set)
        repeats = []
        for example, measures in levels:
            for measure, pieces in measures.items():
                known = [size for piece, size in pieces if piece in met[measure]]
                self._seen[measure, example.depth] += sum(known)
                self._all[measure, example.depth] += sum(size for _, size in pieces)
                met[measure].update(piece for piece, _ in pieces)
                if known and measure == MEASURES[0]:
                    repeats.append(example)
        if levels:
            self._first_repeats.add(repeats[0].depth if repeats else 0, repeats[:1] or [levels[-1][0]])

    def to_dict(self, depths: range) -> dict[str, Any]:
        counts = self._first_repeats.counts
        repeating = sum(counts.values()) - counts.get(0, 0)
        return {
            "runs": sum(counts.values()),
            "mean_first_repeat": tidy(sum(d * runs for d, runs in counts.items()) / repeating) if repeating else None,
            "first_repeat": [
                {"depth": depth or None, **self._first_repeats.entry(depth, "runs")} for depth in (*depths[1:], 0)
            ],
            "seen": {
                str(depth): {m: tidy(self._seen[m, depth] / max(self._all[m, depth], 1)) for m in MEASURES}
                for depth in depths
            },
        }
