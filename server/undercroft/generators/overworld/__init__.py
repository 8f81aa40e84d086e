"""An endless overworld, a chunk at a time. The method is Trollskog's, except that no chunk depends on another."""

from collections.abc import Iterator
from functools import cached_property, partial
from math import isqrt

from undercroft.core.extensions.registry import Offer
from undercroft.core.memo import kept
from undercroft.core.problems import Problem, counted
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.trace import Decision, FieldOverlay, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.checks.encounters import requirement_warnings, role_warnings
from undercroft.engine.finish.events import asks_for_events
from undercroft.engine.finish.steps import named_steps
from undercroft.engine.generator import Generator
from undercroft.engine.placing.encounters.required import needs_of
from undercroft.engine.recipe.encounter_params import is_named_by_a_requirement
from undercroft.engine.recipe.plan import Plan
from undercroft.generators.overworld.cells import BITS, WHOLE
from undercroft.generators.overworld.chunk import Chunk, Node
from undercroft.generators.overworld.land import Land
from undercroft.generators.overworld.params import CHUNK, PLACES_PER_CHUNK, OverworldParams
from undercroft.generators.overworld.quests import QuestPlacer
from undercroft.generators.overworld.region import Region
from undercroft.generators.overworld.regions import add_wilds, grow_regions
from undercroft.generators.overworld.roads import lay_roads
from undercroft.generators.overworld.scoring import MARGIN, Scorer
from undercroft.generators.overworld.sections import SECTIONS, reasons_at
from undercroft.generators.overworld.sites import SitePlacer
from undercroft.generators.overworld.vegetation import grow
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.kind import Data, Shelf, Template
from undercroft.library.kinds.encounters import Encounter, mixed_categories


@kept()
def _reach_of_start(plan: Plan[OverworldParams]) -> int:
    """The greatest distance from the start at which the start still limits where a site may lie."""
    sites = plan.usable("encounters", Encounter, any_tags=True)
    return max([plan.params.safe_distance, *(site.spec.min_from_start for site in sites)])


class _World:
    def __init__(self, build: Build[OverworldParams]) -> None:
        self._build, self._params = build, build.params
        self._reach = _reach_of_start(build.plan)

    @cached_property
    def _home(self) -> Land:
        return Land(self._build.chance, (0, 0), self._params)

    def chunk(self, at: Point, *, takes_forced: bool) -> Chunk:
        build, params, (x, y) = self._build, self._params, at
        tier = min(1 + isqrt(x * x + y * y) // params.chunks_per_tier, params.tiers)
        part = build.part(f"{x},{y}", build.chance.about("chunk", at), tier, CHUNK, takes_forced=takes_forced)
        start = None
        if (max(abs(x), abs(y)) - 1) * CHUNK <= self._reach:
            home_x, home_y = self._home.best_start()
            start = home_x - x * CHUNK, home_y - y * CHUNK
        return Chunk(part, at, self._home if at == (0, 0) else Land(build.chance, at, params), start)


def _steps(build: Build[OverworldParams]) -> Iterator[LazyStep]:
    world, region = _World(build), Region(build)
    (left, top), (across, down) = build.params.origin, build.params.span
    for y in range(top, top + down):
        for x in range(left, left + across):
            chunk = world.chunk((x, y), takes_forced=(x, y) == (left, top))
            scorer = Scorer(chunk)
            site_placer, quest_placer = SitePlacer(chunk, scorer), QuestPlacer(chunk, scorer)
            for step in _chunk_steps(chunk, scorer, site_placer, quest_placer):
                yield region.copy_step(chunk, step)
            region.add(chunk, site_placer.settled, quest_placer.quest)
    region.finish()
    at_home = left <= 0 < left + across and top <= 0 < top + down
    label = "The world starts by a river" if at_home else "The region starts on a road of its first chunk"
    yield partial(Step, "start", label, (), [Overlay("spot", [build.canvas.start])])


def _chunk_steps(
    chunk: Chunk, scorer: Scorer, site_placer: SitePlacer, quest_placer: QuestPlacer
) -> Iterator[LazyStep]:
    yield _raise_land(chunk)
    yield _run_rivers(chunk)
    if chunk.at == (0, 0) and chunk.start:
        scorer.take(spot := Rect(*chunk.start, 1, 1))
        chunk.level_ground(spot)
        chunk.nodes.append(Node(f"{chunk.name}/start", "start", chunk.start))
    yield from site_placer.required_steps(
        *needs_of(chunk.build), f"Chunk {chunk.name} is of tier {chunk.build.difficulty}"
    )
    yield from quest_placer.plan()
    yield from site_placer.drawn_steps(PLACES_PER_CHUNK, "No more sites fit this chunk")
    add_wilds(chunk, scorer)
    pairs, step = grow_regions(chunk)
    yield step
    yield lay_roads(chunk, pairs)
    yield from quest_placer.build()
    yield grow(chunk)
    chunk.canvas.start = chunk.own_start()
    yield from named_steps(chunk.build)


def _raise_land(chunk: Chunk) -> LazyStep:
    land = chunk.land
    for cells, role in ((BITS.everything, "grass"), (land.highland, "hills"), (land.mountains, "mountain")):
        chunk.lay(cells, role)
    label = f"The land of chunk {chunk.name} rises"
    return lambda: Step("elevation", label, (), [FieldOverlay("elevation", WHOLE, (land.elevation // 80).clip(0, 9))])


def _run_rivers(chunk: Chunk) -> LazyStep:
    land = chunk.land
    chunk.lay(land.shore, "sand")
    chunk.lay(land.water, "water")

    def tell() -> Step:
        mouths = [(edge, edge.cell(edge.river, 0)) for edge in land.edges if edge.river is not None]
        decisions = [
            Decision("river", edge.side, "a river crosses at this edge's lowest point", (), at) for edge, at in mouths
        ]
        label = f"Chunk {chunk.name} has {counted(len(mouths), 'river mouth')}"
        if land.lake:
            label += ", and a lake"
        if land.island:
            label += " with an island"
        return Step("rivers", label, decisions, [Overlay("spot", [at for _, at in mouths]), Overlay("box", [WHOLE])])

    return tell


def _warnings(plan: Plan[OverworldParams]) -> Iterator[Problem]:
    yield from role_warnings(plan, plan.params.ROLES)
    yield from requirement_warnings(plan, (CHUNK - 2 * MARGIN, CHUNK - 2 * MARGIN))
    if asks_for_events(plan):
        message = "An overworld has no events, since one would make a chunk depend on the region that was asked for."
        yield plan.source.warning("never-drawn", message, "Drop `events_per_run`.", key=("events_per_run",))


def _misfit(plan: Plan[OverworldParams], site: Prefab) -> str | None:
    """Why no chunk has room for a site, or None. A required site is left to `_warnings`."""
    most = CHUNK - 2 * MARGIN
    if max(site.box[2:]) <= most or is_named_by_a_requirement(plan.params, site):
        return None
    return f"it is {site.box.width}×{site.box.height}, and a chunk has {most} cells a side for sites"


def _blank_site(shelf: Shelf) -> Data:
    recipes = (recipe for recipe in shelf.recipes.values() if recipe.generator == "overworld")
    category = next((name for recipe in recipes for name in mixed_categories(recipe)), "landmark")
    return {"category": category, "use": ["overworld"], "grid": ""}


_SITE = "A site is a town, a camp or a landmark in an overworld. What is not drawn stays open country."
OFFER = Offer(
    Generator(
        name="overworld",
        help="manual/overworld",
        folder_help={"quests": "manual/overworld#quests"},
        rank=30,
        engine=3,
        params=OverworldParams,
        folders=("encounters", "quests"),
        is_enclosed=False,
        size=lambda plan: (plan.params.span[0] * CHUNK, plan.params.span[1] * CHUNK),
        steps=_steps,
        works_in_parts=True,
        sections=SECTIONS,
        warnings=_warnings,
        misfit=_misfit,
        reasons_at=reasons_at,
        makes_rooms_to_measure=True,
        new_recipe=lambda shelf: {"depths": 1},
        templates=(Template("encounters", "site", _SITE, _blank_site),),
    )
)
