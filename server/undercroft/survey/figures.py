"""The named figures of one level, which tallies count and queries test. A name is `family.member`."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, Literal, get_args

from undercroft.analysis.metrics import METRICS, PERCENTS, Terrain, number_in
from undercroft.analysis.routes import routes_through
from undercroft.core.level import Level, contents_of
from undercroft.engine.build import Build
from undercroft.engine.encounters.lots import rooms_of
from undercroft.library.ids import FOLDERS
from undercroft.library.schema import EncounterFile
from undercroft.library.snapshot import Snapshot

Figures = dict[str, float]
"""A name that is missing is 0."""
Extra = Literal["metrics", "routes", "reasons"]
"""What is worked out only when asked for, since it costs more."""
EXTRAS: tuple[Extra, ...] = get_args(Extra)

SECTIONS = {
    "kind": "kinds",
    "thing": "things",
    "category": "categories",
    "encounter": "encounters",
    "quadrant": "quadrants",
    "room": "drawn_rooms",
    "machine": "machines",
    "quest": "quests",
    "event": "events",
    "rooms": "rooms",
    "clock": "clock",
    "metric": "metrics",
}
"""Each family, and its key in a survey."""
_FAMILY_OF_FOLDER = {"encounters": "encounter", "quadrants": "quadrant", "rooms": "room", "machines": "machine"}
_FAMILY_OF_FOLDER |= {"quests": "quest", "events": "event"}
_ALWAYS = (
    *(f"rooms.{name}" for name in ("total", "wanted", "filled", "short", "usage")),
    *(f"clock.{name}" for name in ("dash_turns", "dash_alert", "things_alert")),
)
NAMES_OF_EXTRA: dict[Extra, tuple[str, ...]] = {
    "metrics": tuple(f"metric.{name}" for name in METRICS),
    "routes": tuple(f"clock.{route}_{cost}" for route in ("required", "clear") for cost in ("turns", "alert")),
}
_PERCENTS = ("rooms.usage", *(f"metric.{name}" for name in PERCENTS))


def finest_bin(name: str) -> float:
    return 0.25 if name in _PERCENTS or (name.endswith("_alert") and name.startswith("clock.")) else 1


def extras_for(names: Collection[str]) -> frozenset[Extra]:
    return frozenset(extra for extra, own in NAMES_OF_EXTRA.items() if any(name in names for name in own))


def known_names(library: Snapshot, extras: Collection[Extra] = EXTRAS, folders: Collection[str] = FOLDERS) -> list[str]:
    """Every figure that a level of this library can have, if it is made from those folders."""
    declared = library.require_manifest().things
    things = {*declared, *(name for source in library.sources.values() for name in _things_in(source.parsed.data))}
    models = (source.parsed.model for source in library.folder("encounters").values())
    return [
        *sorted({f"kind.{declared[name].kind if name in declared else 'unknown'}" for name in things}),
        *sorted(f"thing.{name}" for name in things),
        *sorted({f"category.{model.category}" for model in models if isinstance(model, EncounterFile)}),
        *(
            f"{family}.{name}"
            for folder, family in _FAMILY_OF_FOLDER.items()
            if folder in folders
            for name in library.folder(folder)
        ),
        *_ALWAYS,
        *(name for extra, names in NAMES_OF_EXTRA.items() if extra in extras for name in names),
    ]


def _things_in(data: object) -> Iterator[str]:
    """What a file names as a `thing`, declared or not."""
    if isinstance(data, dict):
        named = data.get("thing")
        yield from (each for each in (named if isinstance(named, list) else [named]) if isinstance(each, str))
        data = [value for key, value in data.items() if key != "props"]
    for each in data if isinstance(data, list) else ():
        yield from _things_in(each)


def figures_of(level: Level, build: Build[Any], extras: Collection[Extra]) -> Figures:
    figures: Figures = {}

    def count(name: str, number: float = 1) -> None:
        figures[name] = figures.get(name, 0) + number

    contents = contents_of(level)
    for species, number in Counter([thing.species for thing in contents.things]).items():
        count(f"thing.{species.id}", number)
        count(f"kind.{species.kind}", number)
        if "alert" in species.props:
            count("clock.things_alert", number * number_in(species.props, "alert"))
    for event in contents.events:
        count(f"event.{event}")
    for placement in contents.placements:
        folder, _, name = placement.prefab.partition("/")
        count(f"{_FAMILY_OF_FOLDER[folder]}.{name}")
    rooms = rooms_of(level)
    tenants = [room.tenant for room in rooms if room.tenant]
    for tenant in tenants:
        count(f"category.{tenant.encounter.spec.category}")

    terrain = Terrain(level)
    turns = terrain.dash_turns()
    figures |= {
        "rooms.total": len(rooms),
        "rooms.wanted": build.ledger.wanted,
        "rooms.filled": len(tenants),
        "rooms.short": build.ledger.wanted - len(tenants),
        "rooms.usage": round(100 * len(tenants) / max(len(rooms), 1), 2),
        "clock.dash_turns": turns,
        "clock.dash_alert": round(contents.clock.alert(turns), 2) if contents.clock else 0,
        "clock.things_alert": round(figures.get("clock.things_alert", 0), 2),
    }
    if "metrics" in extras:
        figures |= {f"metric.{name}": value for name, value in terrain.metrics().items()}
    for route in routes_through(level.to_dict())[1:] if "routes" in extras else ():
        figures[f"clock.{route['id']}_turns"] = route["turns"]
        figures[f"clock.{route['id']}_alert"] = round(number_in(route, "alert"), 1)
    return figures
