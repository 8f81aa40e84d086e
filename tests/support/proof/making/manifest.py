"""The tiles and things of every generated library."""

from tests.support.branching import KEYS
from tests.support.mixed_libraries import MIXED_MANIFEST

_TILES = {"boards": {"glyph": "-", "passable": True, "transparent": True}, "timber": {"glyph": "H"}}
_THINGS = {
    **KEYS,
    "small-key": {"kind": "key", "glyph": "k"},
    "great-key": {"kind": "key", "glyph": "K"},
    "crown": {"kind": "item", "glyph": "C", "max_per_run": 1},
    "dragon": {"kind": "hostile", "glyph": "D", "size": [3, 2], "max_per_run": 2, "props": {"threat": 8}},
    "relic": {"kind": "item", "glyph": "R"},
}
LEGEND = {
    "P": {"piece": "nook"},
    "Q": {"piece": "speck"},
    "r": {"thing": "guard", "chance": 50},
    "f": {"table": "foes"},
    "O": {"thing": "ogre"},
    "C": {"thing": "crown"},
    "T": {"tile": "wall", "thing": "sign"},
    "S": {"sealed": True, "thing": "gem"},
    "L": {"tile": "door", "lock": "cell"},
    "K": {"thing": "lever", "opens": "cell"},
    "V": {"thing": "hatch"},
    "D": {"way_in": True},
    "U": {"socket": "drain"},
    "@": {"start": True},
    "X": {"exit": True},
    "Y": {"marks": "key"},
}
"""What the glyphs of their drawings mean. Each file gets the entries that it draws."""


def random_manifest(rng):
    tiles, things = MIXED_MANIFEST["tiles"] | _TILES, MIXED_MANIFEST["things"] | _THINGS
    return MIXED_MANIFEST | {"tiles": tiles, "things": things, "moves": rng.choice([4, 4, 8])}


def some(rng, odds, **keys):
    """Each of the keys, with these odds."""
    return {key: value for key, value in keys.items() if rng.random() < odds}


def a_range(rng, lowest, highest):
    return sorted(rng.randint(lowest, highest) for _ in range(2))
