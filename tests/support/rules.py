"""The five rules, judged from a level's JSON alone and with none of the engine's code."""

import numpy as np
from scipy import ndimage

FOUR_WAYS = ndimage.generate_binary_structure(2, 1)
EIGHT_WAYS = np.ones((3, 3), dtype=bool)
_STEPS = {4: (np.argwhere(FOUR_WAYS) - 1).tolist(), 8: (np.argwhere(EIGHT_WAYS) - 1).tolist()}


def _cell_finder(level):
    """`cells_where` for one level, whose rows are read once."""
    codes = np.array(level["rows"]).view(np.uint32).reshape(level["height"], level["width"]).astype(np.intp)
    size = max(codes.max(), *map(ord, level["tiles"])) + 1

    def where(test):
        is_wanted = np.zeros(size, dtype=bool)
        is_wanted[[ord(glyph) for glyph, tile in level["tiles"].items() if test(tile)]] = True
        return is_wanted.take(codes)

    return where


def cells_where(level, test):
    return _cell_finder(level)(test)


def _touching(mask):
    """The cells that are in the mask, are one of its eight neighbours, or lie on the level's border."""
    touching = np.ones_like(mask)
    rows = mask[:-2] | mask[1:-1] | mask[2:]
    touching[1:-1, 1:-1] = rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]
    return touching


def neighbours(level):
    """As a structure for `ndimage`."""
    return EIGHT_WAYS if level["moves"] == 8 else FOUR_WAYS


def cells_of(thing):
    (x, y), (width, height) = thing["at"], thing.get("size", (1, 1))
    return [(a, b) for b in range(y, y + height) for a in range(x, x + width)]


def on_or_beside(level, mask, at):
    near = ((at[0] + across, at[1] + down) for across, down in _STEPS[level["moves"]])
    return any(0 <= y < mask.shape[0] and 0 <= x < mask.shape[1] and mask[y, x] for x, y in near)


def _is_within_reach(level, standing, thing):
    x, y = thing["at"]
    if 0 <= x < level["width"] and 0 <= y < level["height"] and standing[y, x]:
        return True
    return any(on_or_beside(level, standing, cell) for cell in cells_of(thing))


def flood(level, passable, closed=()):
    """From the start, with these locks closed."""
    walkable, (x, y) = passable.copy(), level["start"]
    for a, b in (cell for lock in closed for cell in lock["cells"]):
        walkable[b, a] = False
    labels = ndimage.label(walkable, neighbours(level))[0]
    return (labels == labels[y, x]) & walkable


def reachable(level, passable):
    closed = list(level["locks"])
    while True:
        reached = flood(level, passable, closed)
        still_closed = [lock for lock in closed if not on_or_beside(level, reached, lock["key"])]
        if len(still_closed) == len(closed):
            return reached
        closed = still_closed


def leaks(level):
    """The cells that the locks keep from straight moves, and not from the level's own.

    The lock of the ways down is left open, since it is not there to keep a player from what lies past them.
    """
    locks = [lock for lock in level["locks"] if lock["id"] != "stairs"]
    passable = cells_where(level, lambda tile: tile["passable"])
    straight = level | {"moves": 4}
    locked = flood(straight, passable) & ~flood(straight, passable, locks)
    return np.argwhere(locked & flood(level, passable, locks))[:, ::-1].tolist()


def broken_rules(level, required=(), earth="earth", is_enclosed=None, exits=None):
    """`required` are ids of encounters that must be there, and `exits` is their number, if a recipe sets it."""
    broken = []
    where = _cell_finder(level)
    passable = where(lambda tile: tile["passable"])
    diggable = where(lambda tile: tile.get("diggable"))
    reached = reachable(level, passable | diggable)
    sealed = np.zeros_like(passable)
    for x, y in level["sealed"]:
        sealed[y, x] = True
    if ((passable | diggable) != (reached | sealed)).any() or (reached & sealed).any():
        broken.append("1: passable cells are reached or sealed")
    plain = reachable(level, diggable | passable & ~where(lambda tile: tile["hidden"]))
    if exits is None:
        exits = 3 if "quadrants" in level else int("chunks" not in level)
    if len(level["exits"]) != exits or not all(plain[y, x] for x, y in level["exits"]):
        broken.append("2: exits need no hidden tile")
    standing = reached | sealed
    if not all(_is_within_reach(level, standing, thing) for thing in level["things"]):
        broken.append("3: things are within reach")
    if any(len({passable[y, x] for x, y in cells_of(thing)}) > 1 for thing in level["things"] if "size" in thing):
        broken.append("3: no big thing overlaps a wall")
    if level["moves"] == 8 and leaks(level):
        broken.append("1: no diagonal step gets round a lock")
    is_enclosed = not {"chunks", "planet"} & level.keys() if is_enclosed is None else is_enclosed
    if is_enclosed and (_touching(where(lambda tile: tile["id"] == earth)) & passable).any():
        broken.append("4: no open cell touches earth or the border")
    held = {room["encounter"]["id"] for room in level["rooms"] if room["encounter"]}
    if not held.issuperset(required):
        broken.append("5: what is required is there")
    return broken


def replay(level, earth=" "):
    """The rows and things that the trace builds."""
    rows = [earth * level["width"]] * level["height"]
    things = {}
    for step in level["trace"]:
        for patch in step["patches"]:
            for y, text in enumerate(patch["rows"], patch["y"]):
                rows[y] = rows[y][: patch["x"]] + text + rows[y][patch["x"] + len(text) :]
        for uid in step["removed"]:
            del things[uid]
        for thing in step["things"]:
            assert thing["uid"] not in things
            things[thing["uid"]] = thing
    return rows, list(things.values())
