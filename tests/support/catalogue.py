"""The seed catalogue: hashes that must not change while the engine number stays the same.

Its libraries are frozen, so that no edit of the starter can disarm it: a copy of the starter, a floor to lay
over it, and a library of generated shapes.
"""

import json
import sys
from pathlib import Path

import undercroft

PATH = Path(__file__).parents[1] / "fixtures/catalogue.json"
FROZEN = Path(__file__).parents[1] / "fixtures/format-1"
STORED = FROZEN.with_name("format-1-store")
FROZEN_STARTER = FROZEN.with_name("starter")
FROZEN_FLOORS = FROZEN.with_name("starter-floors")


def with_floors(library):
    """A starter library, with a floor and the recipe `drawn` laid over it."""
    files = {f"{path.parent.name}/{path.stem}": path for path in FROZEN_FLOORS.glob("*/*.toml")}
    return library.with_drafts({ref: path.read_text(encoding="utf-8") for ref, path in files.items()})


def _entry(library, recipe, depths, region=None):
    levels = {}
    for seed in range(60):
        options = [{}, {}, {"visit": 1}, {"flags": ["calm"]}, {"usage": 100}][seed % 5]
        options |= {**region, "origin": [seed % 4 - 1, -(seed**4) * (seed % 2)]} if region else {}
        level = library.generate(recipe, seed, seed // 5 * max(depths // 12, 1) % depths + 1, options).to_dict()
        levels[f"{seed}@{level['depth']}"] = f"{level['digest']} {level['start']} {level['fingerprint']}"
    return {"library": library.hash, "engine": level["engine"], "levels": levels}


def current():
    starter = undercroft.load(FROZEN_STARTER)
    return {
        "starter": _entry(starter, "garrison", 10),
        "dungeon": _entry(starter, "dungeon", 26),
        "overworld": _entry(starter, "overworld", 1, {"span": [1, 1]}),
        "drawn": _entry(with_floors(starter), "drawn", 4),
        "format-1": _entry(undercroft.load(FROZEN), "keep", 5),
    }


def committed():
    return json.loads(PATH.read_text(encoding="utf-8"))


if __name__ == "__main__":
    new = current()
    for name, old in committed().items():
        if old["engine"] == new[name]["engine"] and old["levels"] != new[name]["levels"]:
            sys.exit(f"The frozen {name} library now gives other levels: undo that, or raise the engine number.")
    PATH.write_text(json.dumps(new, indent=1) + "\n", encoding="utf-8")
