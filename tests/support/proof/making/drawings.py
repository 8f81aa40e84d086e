"""Random prefabs. Each maker draws carelessly, and is asked again if its file has an error.

The file of a folder that is called `plain` can be drawn on every level, so that no pool is ever empty.
"""

from tests.support.libraries import link, room
from tests.support.proof.making.manifest import LEGEND, a_range, some
from tests.support.random_libraries import random_encounter, random_quadrant

STORY = ("shrine", "meeting", "betrayal", "omen")
"""The encounters that recipes require."""
_LIMITS = ("weight", "depth", "group", "max_per_map", "max_per_run", "unless")
_DETAILS = [
    *(["r"], ["f"], ["*"], ["g"], ["#"], ["T"], ["?", "?"], [",,"], ["="], ["+"], ["Q"], ["C"]),
    *(["PP", "PP"], ["PP", "PP"], ["O.", ".."], ["###", "#S#", "###"], ["###", "#*#", "#L#", "..K"]),
]
_VARY = [{"op": "subst", "glyphs": "?", "into": {".": 3, "#": 1, "f": 1}}]


def limits(rng, name):
    if name == "plain":
        return {"max_per_map": 0}
    keys = some(rng, 0.15, depth=a_range(rng, 1, 6), group=rng.choice("ab"), unless=["calm"], mirror=False)
    caps = some(rng, 0.25, max_per_map=rng.randint(0, 3), max_per_run=rng.randint(1, 4))
    return keys | caps | {"weight": rng.choice([3, 10, 10, 40, [0, 20]])}


def _furnished(rng, width, height, count, details=_DETAILS):
    rows = [["."] * width for _ in range(height)]
    for detail in rng.choices(details, k=count):
        if len(detail) <= height and len(detail[0]) <= width:
            x, y = rng.randint(0, width - len(detail[0])), rng.randint(0, height - len(detail))
            spots = [(x + a, y + b, glyph) for b, text in enumerate(detail) for a, glyph in enumerate(text)]
            if all(rows[b][a] == "." for a, b, _ in spots):
                for a, b, glyph in spots:
                    rows[b][a] = glyph
    return rows


def _put(rng, rows, glyphs):
    for glyph in glyphs:
        if bare := [(x, y) for y, row in enumerate(rows) for x, each in enumerate(row) if each == "."]:
            x, y = rng.choice(bare)
            rows[y][x] = glyph


def _drawn(rows):
    text = "\n".join(map("".join, rows))
    glyphs = {*text, *("f" if "?" in text else "")}
    legend = {glyph: entry for glyph, entry in LEGEND.items() if glyph in glyphs}
    return {"grid": text, "legend": legend} | ({"vary": _VARY} if "?" in text else {})


def quadrant(rng, name):
    drawn = random_quadrant(rng)
    while name == "plain" and len(drawn["rooms"]) < 3:
        drawn = random_quadrant(rng)
    return {key: value for key, value in drawn.items() if name != "plain" or key not in _LIMITS}


def encounter(rng, name):
    use = ["garrison", "dungeon", "overworld", "dig"]
    if name == "gate":
        return {"category": "reward", **_drawn([rng.choice(["V.", "Vr"]), ".."])}
    if name == "descent":
        return {"category": "reward", "weight": 0, "use": "overworld", **_drawn(["V.", ".."])}
    if name in STORY:
        rows = _furnished(rng, rng.randint(1, 2), 2, 1, [["r"], ["*"], ["f"], ["Q"], ["C"], ["g"]])
        return {"category": "reward", "weight": rng.choice([0, 10]), "max_per_map": 2, "use": use, **_drawn(rows)}
    if rng.random() < 0.3:
        return random_encounter(rng)
    rows = _furnished(rng, rng.randint(2, 5), rng.randint(2, 5), 3, [*_DETAILS, ["V"]])
    keys = some(rng, 0.4, use=use, tags="den", entrance={"door": 1, "secret": 1})
    return {"category": rng.choice(["reward", "risk"]), **_drawn(rows), **limits(rng, name), **keys}


def piece(rng, name):
    side, tag = (1, "speck") if name.startswith("speck") else (2, "nook")
    details = [["r"], ["f"], ["*"], ["#"], ["C"], ["T"], *([["Q"], ["O.", ".."], ["LK"]] if side == 2 else [])]
    return {"tags": tag, **_drawn(_furnished(rng, side, side, side, details)), **limits(rng, name)}


def drawn_room(rng, name):
    """A room of any outline. Its doors are unmarked, marked on its floor, or gaps in a drawn wall."""
    width, height = rng.randint(4, 7), rng.randint(4, 6)
    rows = _furnished(rng, width, height, 1 if name == "plain" else rng.randint(0, 4))
    if name == "plain":
        return _drawn(rows) | limits(rng, name) | {"tags": ["hall", "cell"]}
    if rng.random() < 0.3:
        rows[0][0] = rows[0][1] = " "
    _put(rng, rows, rng.choice(["", "", "@", "XY"]))
    style = rng.choice(["unmarked", "marked", "walled"])
    if style == "walled":
        rows, width, height = [["#"] * (width + 2), *(["#", *row, "#"] for row in rows)], width + 2, height + 2
        rows.append(["#"] * width)
    if style != "unmarked":
        x, y = rng.randint(2, width - 2), rng.randint(1, height - 2)
        doors = [(x, height - 1), *rng.sample([(x, 0), (0, y), (width - 1, y)], rng.choice([1, 2, 3, 3]))]
        for x, y in doors:
            rows[y][x] = rng.choice("DDDDDDU")
    keys = some(rng, 0.2, turn=False) | {"tags": rng.choice(["hall", "cell"])}
    return _drawn(rows) | (limits(rng, name) if name != "chapel" else {"weight": 0}) | keys


def floor(rng, name):
    width, height = rng.randint(16, 22), rng.randint(6, 9)
    rows = _furnished(rng, width, height - 1, rng.randint(4, 12))
    _put(rng, rows, rng.choice(["@0", "@00", "@0V"]))
    rows.append(["."] * width)
    if name == "frozen":
        return _drawn(rows) | {"as_drawn": True, "weight": rng.choice([0, 0, 5])}
    count = 3 if name == "plain" else rng.choice([0, 2, 2, 3, 3, 3, 3, 3])
    rooms = [
        room(f"r{n}", (1 + 5 * n, height + 1, rng.randint(2, 4), rng.randint(2, 5)), link("north", 1))
        for n in range(count)
    ]
    return _drawn(rows) | limits(rng, name) | {"rooms": rooms, "height": height + 7}
