"""What a level that is to be frozen owes to its run: the things that the run rations, and those of its plots."""

from collections.abc import Iterator

from undercroft.core.level import Level, contents_of
from undercroft.engine.planning import place_of_level
from undercroft.engine.recipe.requirement import Requirement
from undercroft.engine.shape.dealt import once_changes_on
from undercroft.library.kind import Data
from undercroft.library.kinds.floors.floor import Floor
from undercroft.library.kinds.floors.schema import FloorFile, Holds
from undercroft.library.models.schema import PrefabFile
from undercroft.library.snapshot import Snapshot

_PLOT_PROPS = ("agent", "name", "clue", "text", "about")


def holds_of(library: Snapshot, level: Level) -> Data:
    """The `holds` of the floor that a level is frozen into."""
    (run, place), contents = place_of_level(library, level.to_dict()), contents_of(level)
    once = [each.requirement for each in run.once if not each.opens]
    refs = [*_rationed(library, level, once), *(f"events/{each}" for each in contents.events)]
    holds: Data = {}
    for folder, _, name in (ref.partition("/") for ref in refs):
        if folder in Holds.FOLDERS:
            holds.setdefault(folder, []).append(name)
    changes = [] if run.visit else once_changes_on(run, place)
    keys = {"op", "thing", "table", "which", "into"}
    holds["changes"] = [each.model_dump(include=keys, exclude_defaults=True) for each in changes]
    return {key: value for key, value in holds.items() if value}


def _rationed(library: Snapshot, level: Level, once: list[Requirement]) -> Iterator[str]:
    """The ref of each placement that has a `max_per_run` or comes once, and of all that the level's floor holds."""
    for ref in (each.prefab for each in contents_of(level).placements if each.prefab in library.sources):
        spec = library.sources[ref].parsed.model
        if (isinstance(spec, PrefabFile) and spec.max_per_run) or any(each.is_met_by(library, ref) for each in once):
            yield ref
        if isinstance(spec, FloorFile) and spec.holds:
            yield from spec.holds.refs


def lasting_things(library: Snapshot, level: Data) -> list[Data]:
    """A level's things, without those of its plots, which each run deals anew.

    One that a lock or a trigger names, or that the level's floor draws, stays as a plain thing.
    """
    ends = (trigger[side] for trigger in level.get("triggers", ()) for side in ("source", "target"))
    named = {*(lock.get("uid") for lock in level["locks"]), *(uid for end in ends for uid in end["things"])}
    sources = (library.sources.get(each["prefab"]) for each in level["placements"])
    floors = [each for source in sources if source and isinstance(each := library.readable_prefab(source), Floor)]
    lasting = []
    for thing in level["things"]:
        props = thing["props"]
        if not thing["uid"].startswith("plot/"):
            lasting.append(thing)
        elif thing["uid"] in named or ("agent" in props and any(each.always_draws(thing["id"]) for each in floors)):
            lasting.append(thing | {"props": {key: each for key, each in props.items() if key not in _PLOT_PROPS}})
    return lasting
