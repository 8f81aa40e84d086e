"""A drawing that lies in diggable ground, and so can be come upon from any side."""

from undercroft.core.space.bitgrid import BitGrid, CellSet, union
from undercroft.core.space.geometry import Rect
from undercroft.library.drawings.drawing import Drawing, Layers
from undercroft.library.drawings.soundness import Verdict, judge


def judge_buried(drawing: Drawing, box: Rect, layers: Layers) -> Verdict:
    """Judge a drawing whose earth will be diggable ground. Walled-in ground is no fault, and leads nowhere."""
    bits, palette = drawing.bits, drawing.palette
    ground = drawing.always(lambda each: each.passable or each.code == palette.earth or palette.diggable[each.code])
    ways = (layers.passable | ground) & bits.rect(box)
    edge = bits.rect(box) & ~bits.rect(box.grown(-1))
    reached = _reached(bits, edge, ways, layers)
    inner = layers._replace(passable=layers.passable | reached, things=layers.things & ~edge)
    verdict = judge(bits, inner, reached, "the ground around it")
    return verdict._replace(layers=layers, reached=verdict.reached & layers.passable)


def _reached(bits: BitGrid, edge: CellSet, ways: CellSet, layers: Layers) -> CellSet:
    """The cells reached from `edge`. Unlike in `explore`, a lock on the edge becomes another way in once opened."""
    closed = dict(layers.locks)
    while True:
        reached = bits.flood(edge, ways & ~union(closed.values()))
        left = {name: cells for name, cells in closed.items() if not bits.near(layers.keys.get(name, 0)) & reached}
        if len(left) == len(closed):
            return reached
        closed = left
