"""Makes a library from a number: random files of every kind, drawn again until none has an error."""

import random

from tests.support.proof.making import drawings, flows, others, recipes
from tests.support.proof.making.manifest import random_manifest
from undercroft.api import Library
from undercroft.engine.planning import all_errors
from undercroft.library.snapshot import Snapshot

KINDS = {
    "tables": (others.table, ["foes", "loot"]),
    "pieces": (drawings.piece, ["plain", "p1", "p2", "speck1", "speck2"]),
    "encounters": (drawings.encounter, [*drawings.STORY, "gate", "descent", "plain", "e1", "e2", "e3", "e4"]),
    "rooms": (drawings.drawn_room, ["plain", "chapel", "r1", "r2", "r3", "r4"]),
    "floors": (drawings.floor, ["plain", "frozen", "f1", "f2"]),
    "quadrants": (drawings.quadrant, ["plain", "q1", "q2"]),
    "flows": (flows.flow, ["plain", "g1", "g2"]),
    "machines": (others.machine, ["holder", "treasury", "reliquary", "m1", "m2"]),
    "events": (others.event, ["v1", "v2", "v3"]),
    "plots": (others.plot, ["coup"]),
    "quests": (others.quest, ["errand"]),
    "patterns": (others.pattern, ["t1", "t2"]),
    "personas": (others.persona, ["hero"]),
    "recipes": (recipes.recipe, [*recipes.GENERATORS, "nest", recipes.LEAD]),
}
"""For each folder: what makes one of its files, and their ids."""
ONLY_FLOWS = {kind: KINDS[kind] for kind in ("tables", "pieces", "encounters", "rooms", "flows")} | {
    "recipes": (recipes.recipe, ["maze", "grid"])
}
_MOST_ROUNDS = 200


def library_of(files):
    return Library(Snapshot([])).with_drafts(files)


def random_file(rng, ref):
    folder, _, name = ref.partition("/")
    return {"format": 1, **KINDS[folder][0](rng, name)}


def with_sound_files(rng, library, refs):
    """Returns new files for these refs, and the library with them. Any of them that has an error is drawn again."""
    files, waiting = {}, refs
    for _ in range(_MOST_ROUNDS):
        drafts = {ref: random_file(rng, ref) for ref in waiting}
        files, library = files | drafts, library.with_drafts(drafts)
        faulty = {problems[0].file.removesuffix(".toml") for problems in all_errors(library._snapshot).values()}
        if not (waiting := [ref for ref in refs if ref in faulty]):
            return files, library
    raise AssertionError(f"No sound file was drawn for {waiting}: {all_errors(library._snapshot)}")


def generated_library(number, kinds=KINDS):
    """Returns its files as plain data, and the library. A recipe is drawn after all that it names."""
    rng = random.Random(number)
    files = {"library": {"format": 1, **random_manifest(rng)}}
    library = library_of(files)
    refs = [f"{kind}/{name}" for kind, (_, names) in kinds.items() for name in names]
    late = [[ref] for ref in refs if ref in ("recipes/nest", f"recipes/{recipes.LEAD}")]
    plain = [ref for ref in refs if ref.startswith("recipes/") and [ref] not in late]
    stages = [[f"{kind}/{name}" for name in names] for kind, (_, names) in kinds.items() if kind != "recipes"]
    for stage in (*stages, plain, *late):
        made, library = with_sound_files(rng, library, stage)
        files |= made
    return files, library
