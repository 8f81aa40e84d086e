"""A planet: all that the sites of one seed share."""

from typing import Any, NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.level import Tile
from undercroft.core.memo import kept
from undercroft.core.trace import Decision, Step
from undercroft.engine.build.loot import shaped_weights
from undercroft.engine.recipe.plan import Plan
from undercroft.generators.dig.params import DigParams
from undercroft.library.kinds.tables import Shape

_SIZES = (0.2, 2.0)
_SIZE_IN_DENSITY = 0.6
"""The share of a planet's density that follows from its size, so that large planets tend to be dense."""
_MOON_BELOW, _HEAVY_FROM = 0.6, 2.0
"""A body is a moon if its size times its density is below the first, and a heavy world from the second on."""
_FAVOURED_PERCENT, _FAVOURED, _SHUNNED = 25, 3.4, 0.2
"""The percent of patterns that a planet favours, and the factors for those and the rest. They average 1."""


@kept()
def elements_of(plan: Plan[DigParams]) -> list[Tile]:
    """The tiles that the recipe names as elements, or else every diggable tile that plays no role."""
    tiles, roles = plan.palette.tiles, plan.palette.roles
    named = [tiles[name] for name in dict.fromkeys(plan.params.elements)]
    return named or [tile for tile in tiles.values() if tile.diggable and tile.id not in roles]


class Planet(NamedTuple):
    chance: Chance
    shape: Shape
    elements: list[Tile]
    """The planet's elements, with the commonest first."""
    weights: list[int]
    size: float
    density: float

    @classmethod
    def of(cls, plan: Plan[DigParams], seed: Chance) -> "Planet":
        chance, (least, most) = seed.about("planet"), plan.params.density
        shape = chance.about("shape").winner((key_of(each), 1, each) for each in plan.params.shapes)
        elements = chance.about("elements").shuffled((key_of(tile.id), tile) for tile in elements_of(plan))
        largeness = chance.about("size").unit()
        denseness = _SIZE_IN_DENSITY * largeness + (1 - _SIZE_IN_DENSITY) * chance.about("density").unit()
        size, density = _SIZES[0] + (_SIZES[1] - _SIZES[0]) * largeness, least + (most - least) * denseness
        return cls(chance, shape, elements, shaped_weights(shape, len(elements)), round(size, 2), round(density, 2))

    @property
    def kind(self) -> str:
        gravity = self.size * self.density
        return "moon" if gravity < _MOON_BELOW else "planet" if gravity < _HEAVY_FROM else "heavy world"

    @property
    def color(self) -> str:
        total, mix = sum(self.weights), list(zip(self.weights, self.elements, strict=True))
        channels = (sum(weight * int(tile.color[at : at + 2], 16) for weight, tile in mix) for at in (1, 3, 5))
        return "#" + "".join(f"{(2 * channel + total) // (2 * total):02x}" for channel in channels)

    @property
    def shares(self) -> dict[str, float]:
        total = sum(self.weights)
        return {tile.id: weight / total for tile, weight in zip(self.elements, self.weights, strict=True)}

    def favour(self, pattern_key: int) -> float:
        """What a pattern's weight is multiplied by here, which gives the planet its character."""
        return _FAVOURED if self.chance.comes_up(_FAVOURED_PERCENT, pattern_key) else _SHUNNED

    def to_dict(self) -> dict[str, Any]:
        measures = {"density": self.density, "size": self.size, "kind": self.kind}
        return {"shape": self.shape, "elements": self.shares, "color": self.color, **measures}

    def tell(self, site: int) -> Step:
        shares = ", ".join(f"{name} {share:.0%}" for name, share in self.shares.items())
        decisions = [
            Decision("elements", self.shape, f"the shape deals {shares}, which mix to {self.color}"),
            Decision("planet", self.kind, f"size {self.size:g} and density {self.density:g}"),
        ]
        return Step("planet", f"Site {site} of a {self.kind} whose first element is {self.elements[0].id}", decisions)
