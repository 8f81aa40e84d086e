"""Finds the cells for each feature of one machine on one site. No feature ever cuts the level."""

from functools import cached_property
from typing import NamedTuple

from undercroft.core.chance import Chance, key_of
from undercroft.core.level import SMALL, Tile
from undercroft.core.space.bitgrid import CellSet, OneCell, lowest, places_in, preferring, union
from undercroft.core.space.geometry import Point
from undercroft.generators.dungeon.ground import Ground
from undercroft.generators.dungeon.machines.sites import MachineSite
from undercroft.library.kinds.machines.schema import Feature


class Placed(NamedTuple):
    feature: Feature
    cells: list[OneCell]
    """The feature's cells, in the order in which they were chosen."""


class FeaturePlacer:
    def __init__(self, ground: Ground, site: MachineSite) -> None:
        """Start on a site. If it has an `inside`, mark the open cells at its entrance in `ground` to stay open."""
        self._ground, self._site, self._bits = ground, site, ground.bits
        self._occupied = 0
        self.used = 0
        if site.inside:
            ground.kept |= self._bits.beside(site.entrance) & ground.open

    def place(self, feature: Feature, tile: Tile | None, size: Point, chance: Chance) -> Placed:
        """Choose a feature's cells and lay its tile on them. `size` is that of its `thing`."""
        ground = self._ground
        zone = self._zone(feature)
        suiting = self._bits.corners_within(self._suiting(feature, zone), size)
        blocks = tile is not None and (tile.hidden or not tile.passable) and not {"wall", "doorway"} & {*feature.place}
        if feature.wander:
            cells = self._wander(feature, zone, suiting, chance, fills=blocks)
        else:
            cells = self._choose(feature, suiting, tile if blocks else None, size, chance)
        chosen = self._bits.footprint(union(cells), size)
        if tile and (feature.wander or not blocks):
            ground.lay(chosen, tile)
        if feature.thing or feature.table or feature.opens or feature.holds_key or not tile:
            self._occupied |= chosen
            ground.kept |= chosen & ground.open
            ground.carved |= chosen
            for cell in cells if not feature.wander else ():
                if not cell & ground.open:
                    ground.kept |= lowest(preferring(self._bits.beside(cell) & ground.plain, zone))
        self.used |= chosen
        return Placed(feature, cells)

    def _zone(self, feature: Feature) -> CellSet:
        """The part of the site that a feature's `place` names: its `inside`, its `outside`, or else its own `cells`."""
        site = self._site
        return site.inside if "inside" in feature.place else site.outside if "outside" in feature.place else site.cells

    def _suiting(self, feature: Feature, zone: CellSet) -> CellSet:
        """The free cells that meet a feature's `place` and `on`: floor of the zone, its walls, or the entrance."""
        ground, bits, place = self._ground, self._bits, feature.place
        cells = zone & ground.plain & ~ground.doorways & ~self._occupied
        if "doorway" in place:
            cells = self._site.entrance & ~self._occupied
        elif "wall" in place:
            # Leave out walls between two rooms, or a key could be taken from the wrong side.
            cells = bits.beside(cells) & ~ground.carved & ~ground.walking.near(ground.carved & ~zone)
        elif "hallway" in place:
            cells = ground.between_walls(cells)
        elif "open" in place:
            cells &= bits.interior(ground.plain)
        if feature.on:
            walls = bits.everything & ~ground.carved if ground.wall_tile.id in feature.on else 0
            cells &= walls | union(ground.tiles.get(name, 0) for name in set(feature.on))
        return cells

    @cached_property
    def _rings(self) -> list[CellSet]:
        """The site's cells, grouped by their walking distance from its entrance, nearest first."""
        site = self._site
        return list(self._bits.rings(site.entrance, site.entrance | site.cells | site.inside | site.outside))

    def _choose(
        self, feature: Feature, suiting: CellSet, blocking: Tile | None, size: Point, chance: Chance
    ) -> list[OneCell]:
        """Pick a feature's cells at random from `suiting`. A `blocking` tile is laid on each as it is picked."""
        ground, bits = self._ground, self._bits
        wanted = chance.between(feature.count, "count")
        if feature.share is not None:
            wanted = int(suiting.bit_count() * feature.share / 100 + 0.5)
        wanted = max(wanted, feature.least)
        is_picky = blocking or feature.apart > 1 or {"near", "far", "in-sight", "out-of-sight"} & {*feature.place}
        if wanted >= suiting.bit_count() and not is_picky and size == SMALL:
            return [1 << place for place in places_in(suiting)]
        rings = [-1]
        if "near" in feature.place or "far" in feature.place:
            rings = [bits.beside(ring) if "wall" in feature.place else ring for ring in self._rings]
            rings = rings[:: -1 if "far" in feature.place else 1]
        cells: list[OneCell] = []
        for ring in rings:
            while len(cells) < wanted and (choices := suiting & ring):
                cell = chance.one_of(choices, suiting.bit_count())
                suiting ^= cell
                if not self._sight_suits(feature, cell) or (blocking and not self._can_block(cell)):
                    continue
                if blocking:
                    ground.lay(cell, blocking)
                    if blocking.passable or feature.thing or feature.table:
                        ground.kept |= lowest(bits.beside(cell) & ground.plain)
                cells.append(cell)
                near = bits.footprint(cell, size)
                for _ in range(feature.apart - 1):
                    near = bits.around(near)
                suiting &= bits.corners_within(bits.everything & ~near, size)
        return cells

    def _sight_suits(self, feature: Feature, cell: OneCell) -> bool:
        """Whether a cell meets the feature's `in-sight` or `out-of-sight`, if any, as seen from the site's entrance."""
        if "in-sight" not in feature.place and "out-of-sight" not in feature.place:
            return True
        bits = self._bits
        (x, y), (far_x, far_y) = bits.point(self._site.entrance), bits.point(cell)
        steps = max(abs(far_x - x), abs(far_y - y))
        line = [
            (x + (2 * (far_x - x) * n + steps) // (2 * steps), y + (2 * (far_y - y) * n + steps) // (2 * steps))
            for n in range(1, steps)
        ]
        return bool(bits.of(line) & ~self._ground.clear) == ("out-of-sight" in feature.place)

    def _can_block(self, cell: OneCell) -> bool:
        """Whether a cell can be made solid, because its open neighbours would stay joined right round it."""
        ground, bits = self._ground, self._bits
        ring = bits.around(cell) & ~cell & ground.plain & ~ground.doorways
        beside = bits.beside(cell) & ~cell & ground.open
        if cell & ground.kept or not beside or bits.beside(cell) & ground.claimed & ground.open:
            return False
        return not beside & ~bits.flood(lowest(beside), ring)

    def _wander(
        self, feature: Feature, zone: CellSet, suiting: CellSet, chance: Chance, *, fills: bool
    ) -> list[OneCell]:
        """Choose cells at random for a feature, so that the floor left over still joins every cell that is needed.

        That floor is marked to stay open. With `fills`, the floor that the chosen cells cut off is returned with them.
        """
        ground, bits = self._ground, self._bits
        left = zone & ground.plain & ~ground.doorways
        needed = left & (ground.kept | self._occupied | bits.beside(ground.open & ~left))
        anchor = lowest(needed)
        whole = left = bits.flood(anchor, left)
        needed &= left
        places = places_in(suiting & left & ~needed)
        places = chance.shuffled((key_of(place), place) for place in places if self._sight_suits(feature, 1 << place))
        taken = 0
        for place in places[: int(len(places) * (100 if feature.share is None else feature.share) / 100)]:
            cell = 1 << place
            reached = bits.flood(anchor, left & ~cell) if cell & left else left
            if not needed & ~reached:
                left, taken = reached, taken | cell
        ground.kept |= left
        return [1 << place for place in places_in(whole & ~left if fills else taken)]
