"""An example plug-in: a generator that splits the map in two, again and again (BSP), and a step that grows moss."""

from collections.abc import Iterator

from undercroft.plugin import Builder, Keys, Plugin, key

Cell = tuple[int, int]
Rect = tuple[int, int, int, int]
plugin = Plugin(engine=1)


class BspKeys(Keys):
    """Halls in the leaves of a binary partition. The leaves that stay solid make room for encounters."""

    width: int = key(80, least=32, most=200, slider="Width")
    height: int = key(44, least=32, most=200, slider="Height")
    leaf: int = key(10, "The least side of a leaf, in cells.", least=6, most=15, slider="Leaf size")
    solid: int = key(35, "The percent of leaves that get no hall.", least=0, most=90, slider="Solid leaves (%)")


@plugin.generator("bsp", BspKeys, size=lambda keys: (keys.width, keys.height), encounters=["dungeon"], events=True)
def make_halls(level: Builder[BspKeys]) -> Iterator[str]:
    leaves = list(split(level, (0, 0, *level.size)))
    for leaf in leaves:
        level.highlight(leaf)
    yield f"The map is split into {len(leaves)} leaves"

    middles: list[Cell] = []
    for leaf in leaves:
        if leaf not in (leaves[0], leaves[-1]) and level.happens(level.keys.solid, "solid", leaf):
            continue
        middle = dig_hall(level, leaf)
        if middles:
            nearest = min(middles, key=lambda other: distance(middle, other))
            dig_corridor(level, middle, nearest)
            level.note("joins", list(nearest), "This hall is joined to the nearest one before it", at=middle)
        middles.append(middle)
        yield f"Hall {len(middles)} is dug"

    level.set_start(middles[0])
    level.add_exit(max(middles, key=lambda other: distance(level.start, other)))
    yield "The exit is laid in the hall farthest from the start"


def split(level: Builder[BspKeys], rect: Rect) -> Iterator[Rect]:
    """The leaves of a rectangle, which is cut across its longer side while both halves are large enough."""
    x, y, width, height = rect
    least = level.keys.leaf
    if max(width, height) < 2 * least:
        yield rect
    elif width >= height:
        cut = level.roll(least, width - least, "cut", rect)
        yield from split(level, (x, y, cut, height))
        yield from split(level, (x + cut, y, width - cut, height))
    else:
        cut = level.roll(least, height - least, "cut", rect)
        yield from split(level, (x, y, width, cut))
        yield from split(level, (x, y + cut, width, height - cut))


def dig_hall(level: Builder[BspKeys], leaf: Rect) -> Cell:
    """Dig one within the leaf, leaving room for its walls, and return its middle."""
    left, top, across, down = leaf
    width, height = level.roll(4, across - 2, "width", leaf), level.roll(3, down - 2, "height", leaf)
    x = left + level.roll(1, across - width - 1, "x", leaf)
    y = top + level.roll(1, down - height - 1, "y", leaf)
    level.paint((x, y, width, height), "floor")
    return x + width // 2, y + height // 2


def dig_corridor(level: Builder[BspKeys], start: Cell, end: Cell) -> None:
    (x1, y1), (x2, y2) = start, end
    level.paint((min(x1, x2), y1, abs(x1 - x2) + 1, 1), "floor")
    level.paint((x2, min(y1, y2), 1, abs(y1 - y2) + 1), "floor")


def distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


class MossKeys(Keys):
    percent: int = key(20, "The chance for each wall beside a cell.", least=0, most=100, slider="Moss (%)")


@plugin.step("moss", MossKeys, tiles=["moss"])
def grow_moss(level: Builder[MossKeys]) -> Iterator[str]:
    """Bare floor grows moss along walls, and most of all in corners."""
    grown = 0
    for x, y in level.cells_of("floor"):
        walls = sum(not level.is_open(cell) for cell in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))
        if walls and level.is_free((x, y)) and level.happens(walls * level.keys.percent, (x, y)):
            level.paint((x, y), "moss")
            grown += 1
    yield f"Moss grows on {grown} cells"
