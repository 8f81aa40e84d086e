"""The subjects that ship: levels of each of the starter's generators, and runs of whole games."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import undercroft
from scripts.proof.tally import Json, Tally
from scripts.proof.trial import Trial
from tests.support.campaigns import broken_promises
from tests.support.monastery import broken_monastery
from tests.support.proof.judging.reading import files_in

_ROOT = Path(__file__).parents[2]
STARTER, MONASTERY = "prefabs", "libraries/monastery"


class Recipe(NamedTuple):
    id: str
    depths: int
    exits: int


GENERATORS = {
    "garrison": [Recipe("garrison", 10, 3)],
    "dungeon": [Recipe("dungeon", 26, 1), Recipe("caves", 12, 1)],
    "flow": [Recipe(name, 10, 1) for name in ("priory", "mine", "vault", "waterworks")],
    "drawn": [Recipe("town", 1, 1), Recipe("lair", 10, 1), Recipe("core", 12, 1)],
    "overworld": [Recipe("overworld", 1, 0)],
    "dig": [Recipe("dig", 10, 1)],
}


@cache
def _loaded(folder: str) -> tuple[undercroft.Library, Json]:
    return undercroft.load(_ROOT / folder), files_in(_ROOT / folder)


def prove_level(generator: str, seed: int, tally: Tally) -> None:
    """Seeds take the generator's recipes in turn, and each recipe's depths. An overworld is one chunk, near or far."""
    turn, index = divmod(seed, len(GENERATORS[generator]))
    recipe = GENERATORS[generator][index]
    options = {"span": [1, 1], "origin": [seed % 5 - 2, 0 if seed % 2 else seed]} if generator == "overworld" else {}
    Trial(*_loaded(STARTER), tally, STARTER).level(recipe.id, seed, turn % recipe.depths + 1, options, recipe.exits)


def prove_campaign(seed: int, tally: Tally) -> None:
    if run := Trial(*_loaded(STARTER), tally, STARTER).run("campaign", seed, {}):
        unkept = (f"depth {depth} lacks {promise}" for depth, promise in broken_promises(run))
        tally.blame(f"{STARTER}, campaign, seed {seed}", unkept)


def prove_monastery(seed: int, tally: Tally) -> None:
    if run := Trial(*_loaded(MONASTERY), tally, MONASTERY).run("monastery", seed, {}):
        tally.blame(f"{MONASTERY}, seed {seed}", (f"it lacks {promise}" for promise in broken_monastery(run)))
