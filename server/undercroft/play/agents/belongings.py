"""What a hero carries, and what that does for it."""

from collections.abc import Iterable
from math import ceil

from undercroft.engine.build.worth import number_in
from undercroft.play.rules.things import Thing


class Belongings:
    def __init__(self, things: Iterable[Thing]) -> None:
        self.things = list(things)

    def best(self, prop: str) -> int:
        """The highest value of a prop among the things carried: only the best weapon or armour counts."""
        return ceil(max([0, *(number_in(thing["props"], prop) for thing in self.things)]))

    @property
    def remedy(self) -> Thing | None:
        return next((thing for thing in self.things if number_in(thing["props"], "heals") > 0), None)
