"""Loads a level into python-tcod, walks to an exit, and prints what the player sees there."""

import json
import sys
from pathlib import Path

import numpy as np
import tcod

level = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
tiles = [[level["tiles"][glyph] for glyph in row] for row in level["rows"]]
walkable = np.array([[tile["passable"] and not tile["hidden"] for tile in row] for row in tiles])
transparent = np.array([[tile["transparent"] for tile in row] for row in tiles])
for lock in level["locks"]:
    for x, y in lock["cells"]:
        walkable[y, x] = False

# A level's positions are [x, y], and these arrays are [y, x].
finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=walkable.astype(np.int8), cardinal=1, diagonal=0))
finder.add_root((level["start"][1], level["start"][0]))
path = finder.path_to((level["exits"][0][1], level["exits"][0][0]))
y, x = path[-1]

console = tcod.console.Console(level["width"], level["height"])
console.ch[:] = [[ord(glyph) for glyph in row] for row in level["rows"]]
for thing in level["things"]:
    console.ch[thing["at"][1], thing["at"][0]] = ord(thing["glyph"])
console.ch[~tcod.map.compute_fov(transparent, (y, x), radius=8)] = ord(" ")
console.ch[y, x] = ord("@")

print(f"{len(path) - 1} steps to the exit at {x}, {y}")
for row in console.ch[max(y - 8, 0) : y + 9, max(x - 8, 0) : x + 9]:
    print("".join(map(chr, row)))
