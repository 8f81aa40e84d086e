"""The keys of a dungeon recipe. The defaults start from Brogue's figures."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from undercroft.engine.placing.shapes import Lengths
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.params import Slider
from undercroft.library.models.fields import MAX_SIDE, Help, Model, Percent, Progress, SlidingPercent, Weight, slide

LAKES = {"water": "shallows", "lava": "obsidian", "chasm": "chasm_edge"}
"""The role of each kind of lake, and that of its shore."""


class Shapes(Model):
    """The weight of each shape of room."""

    rectangles: Weight = (30, 15)
    cross: Weight = (25, 10)
    circle: Weight = (15, 10)
    clump: Weight = (10, 20)
    cave: Weight = (5, 60)
    drawn: Weight = Field(default=(4, 4), description="The files in rooms/.")


class Accretion(Model):
    attempts: int = Field(default=35, ge=0, le=1000, description="How many rooms to try after the first.")
    shapes: Shapes = Shapes()
    room_width: Lengths = (4, 14)
    room_height: Lengths = (3, 8)
    cave_width: Lengths = (9, 26)
    cave_height: Lengths = (6, 13)
    cave_fill: Percent = Field(default=55, description="The percent of a cave's or lake's cells that start alive.")
    cave_rounds: int = Field(default=5, ge=0, le=20, description="Rounds of the automaton.")
    hallways: SlidingPercent = Field(default=(90, 10), description="The percent of rooms that come with a hallway.")
    hallway_length: Lengths = Field(default=(2, 9), description="Across the map; up and down it is half that.")
    doors: Percent = Field(default=60, description="The percent of doorways that get a door.")


class Loops(Model):
    distance: int = Field(default=20, ge=2, le=1000, description="Open a wall whose sides are more steps apart.")
    hidden: SlidingPercent = Field(default=(4, 40), description="The percent of doors that are hidden.")


class Lakes(Model):
    count: int = Field(default=4, ge=0, le=32, description="How many to try, from the largest size to the smallest.")
    width: Lengths = (20, 30)
    height: Lengths = (10, 15)
    tries: int = Field(default=6, ge=1, le=100, description="Places to try for each.")
    water: Weight = (60, 25)
    lava: Weight = (0, 40)
    chasm: Weight = (25, 35)
    bridge_saving: int = Field(default=20, ge=0, le=1000, description="The steps that a bridge must save.")


class DungeonParams(EncounterParams):
    """A dungeon: rooms joined one by one, with loops, lakes, machines and encounters."""

    ROLES = (
        {"door": True, "hidden_door": True, "bridge": True} | dict.fromkeys(LAKES) | dict.fromkeys(LAKES.values(), True)
    )
    LEADING = (
        *("name", "notes", "depths", "width", "height", "machines"),
        *("accretion", "loops", "lakes", "usage", "mix", "require", "stairs", "changes", "budgets"),
    )

    generator: Literal["dungeon"]
    width: int = Field(default=79, ge=12, le=MAX_SIDE)
    height: int = Field(default=29, ge=12, le=MAX_SIDE)
    machines: SlidingPercent = Field(default=(3, 4), description="How many to build, beside those that hold keys.")
    accretion: Annotated[Accretion, Help("manual/dungeons#steps")] = Accretion()
    loops: Annotated[Loops, Help("manual/dungeons#steps")] = Loops()
    lakes: Annotated[Lakes, Help("manual/dungeons#steps")] = Lakes()

    def zero_quota(self, folder: str, progress: Progress) -> str | None:
        shapes = [name for name, weight in self.accretion.shapes if slide(weight, progress)]
        if folder == "machines" and not slide(self.machines, progress):
            return "machines"
        if folder == "rooms" and "drawn" not in shapes:
            return "accretion.shapes.drawn"
        if folder == "rooms" and not self.accretion.attempts and shapes != ["drawn"]:
            return "accretion.attempts"
        return super().zero_quota(folder, progress)

    def sliders(self) -> Iterator[Slider]:
        accretion, lakes = self.accretion, self.lakes
        yield Slider("accretion.attempts", "Rooms tried", accretion.attempts, max(100, accretion.attempts))
        yield Slider("accretion.hallways", "Hallways (%)", accretion.hallways, 100)
        for shape, weight in accretion.shapes:
            yield Slider(f"accretion.shapes.{shape}", f"Shape: {shape}", weight, max(100, *weight))
        yield Slider("accretion.cave_fill", "Cave fill (%)", accretion.cave_fill, 100)
        yield Slider("loops.distance", "Loop past (steps)", self.loops.distance, max(100, self.loops.distance), least=2)
        yield Slider("loops.hidden", "Hidden doors (%)", self.loops.hidden, 100)
        yield Slider("lakes.count", "Lakes tried", lakes.count, max(12, lakes.count))
        for kind in LAKES:
            yield Slider(f"lakes.{kind}", f"Lakes: {kind}", getattr(lakes, kind), max(100, *getattr(lakes, kind)))
        yield Slider("machines", "Machines", self.machines, max(12, *self.machines))
        yield from super().sliders()
