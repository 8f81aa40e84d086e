"""Numbers that describe one level as a whole: how open, tangled, long, secret, rich and dangerous it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations, islice

from undercroft.analysis.measures.terrain import Terrain
from undercroft.analysis.measures.topology import dead_ends, loops
from undercroft.core.extensions.blame import blaming
from undercroft.core.extensions.registry import Extension, Offer, installed
from undercroft.core.space.bitgrid import union
from undercroft.engine.build.worth import total_worth

BLEED_STEPS = 12


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric(Extension):
    SORT = "metric"
    HOME = __name__

    about: str
    measure: Callable[[Terrain], float]
    is_count: bool = True
    finest_bin: float = 1
    """The least width of a histogram's bar: a power of two."""


def metrics() -> Mapping[str, Metric]:
    return installed(Metric)


def measured(terrain: Terrain) -> dict[str, float]:
    """Every metric of a level."""
    values = {}
    for name, metric in metrics().items():
        with blaming(metric):
            values[name] = metric.measure(terrain)
    return values


def _openness(terrain: Terrain) -> float:
    return round(100 * terrain.open.bit_count() / (terrain.level.width * terrain.level.height), 2)


def _path_length(terrain: Terrain) -> int:
    goals = terrain.exits or terrain.reached
    return max((steps for steps, ring in enumerate(terrain.rings) if ring & goals), default=0)


def _hidden_share(terrain: Terrain) -> float:
    behind_secrets = terrain.reached & ~union(terrain.rings)
    return round(100 * behind_secrets.bit_count() / terrain.reached.bit_count(), 2)


def _close_pairs(terrain: Terrain) -> int:
    bits, reached = terrain.bits, terrain.reached
    encounters = (each for each in terrain.contents.placements if each.prefab.startswith("encounters/"))
    insides = [bits.rect(each.rect) & reached for each in encounters]
    spread = [(inside, union(islice(bits.rings(inside, reached), BLEED_STEPS + 1))) for inside in insides]
    return sum(bool(near & other) for (_, near), (other, _) in combinations(spread, 2))


OFFER = Offer(
    Metric(
        name="openness",
        about="The percent of cells that are passable.",
        measure=_openness,
        is_count=False,
        finest_bin=0.25,
    ),
    Metric(
        name="loops",
        about="Islands that can be walked round, pillars aside.",
        measure=lambda terrain: loops(terrain.bits, terrain.outline),
    ),
    Metric(
        name="dead_ends",
        about="Branches that must be walked back out of, niches aside.",
        measure=lambda terrain: dead_ends(terrain.bits, terrain.outline, terrain.start | terrain.exits),
    ),
    Metric(name="path_length", about="Steps to the farthest exit, with no hidden tile.", measure=_path_length),
    Metric(
        name="hidden_share",
        about="The percent of reachable cells that lie behind a hidden tile.",
        measure=_hidden_share,
        is_count=False,
        finest_bin=0.25,
    ),
    Metric(
        name="reward",
        about="The sum of the things' `reward` props. An item without one counts 1.",
        measure=lambda terrain: total_worth(terrain.contents.things, "reward"),
        is_count=False,
    ),
    Metric(
        name="threat",
        about="The sum of the things' `threat` props. A hostile or a trap without one counts 1.",
        measure=lambda terrain: total_worth(terrain.contents.things, "threat"),
        is_count=False,
    ),
    Metric(name="bleed", about=f"Pairs of encounters within {BLEED_STEPS} steps of each other.", measure=_close_pairs),
)
