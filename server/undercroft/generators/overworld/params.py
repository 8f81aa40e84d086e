"""The keys of an overworld recipe."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.params import Slider
from undercroft.library.models.fields import MAX_DEPTHS, Help, Model, Percent, Progress, SlidingPercent, slide

CHUNK = 64
PLACES_PER_CHUNK = 8
MAX_SPAN = 32
MAX_CHUNKS = 256
MAX_ORIGIN = 10**12

OPEN_ROLES = ("grass", "dirt", "sand", "woods", "hills", "road", "bridge", "gate")
SOLID_ROLES = ("water", "tree", "mountain")


class Terrain(Model):
    rivers: Percent = Field(default=50, description="How readily a low point on an edge carries a river.")
    lakes: Percent = Field(default=35, description="The percent of confluences that widen into a lake.")
    islands: Percent = Field(default=50, description="The percent of large lakes with an island.")
    mountains: Percent = Field(default=50, description="How much of the high ground is mountain.")
    forest: Percent = Field(default=50, description="How much is wooded.")
    hills: Percent = Field(default=20, description="The percent of regions that rise into hills.")
    ridges: Percent = Field(default=22, description="The percent of borders with no road that rise into ridges.")


class Roads(Model):
    crossings: Percent = Field(
        default=65, description="The percent of edges that a road crosses. A trail crosses the rest."
    )
    loops: Percent = Field(default=12, description="The percent of other neighbours that are joined too.")


class OverworldParams(EncounterParams):
    """An endless overworld in chunks of 64×64, with rivers, sites, roads and quests."""

    ROLES = {role: role in OPEN_ROLES for role in OPEN_ROLES + SOLID_ROLES}
    DEPTH_WORD = "tier"
    HAS_OWN_STAGES = True
    SAFE_DISTANCE_IS_INCLUSIVE = True
    LEADING = (
        *("name", "notes", "origin", "span", "tiers", "chunks_per_tier", "safe_distance"),
        *("usage", "mix", "quests", "terrain", "roads"),
    )

    generator: Literal["overworld"]
    depths: int = Field(default=1, ge=1, le=MAX_DEPTHS, description="Each is a world of its own.")
    origin: list[Annotated[int, Field(ge=-MAX_ORIGIN, le=MAX_ORIGIN)]] = Field(
        default=[0, 0], min_length=2, max_length=2, description="[x, y] of the region's first chunk."
    )
    span: list[Annotated[int, Field(ge=1, le=MAX_SPAN)]] = Field(
        default=[3, 3], min_length=2, max_length=2, description="[across, down] in chunks."
    )
    tiers: int = Field(
        default=10, ge=1, le=MAX_DEPTHS, description="Sites and tables take a chunk's tier as their depth."
    )
    chunks_per_tier: int = Field(
        default=1, ge=1, le=10**6, description="How far from the origin each next tier starts."
    )
    safe_distance: int = Field(default=30, ge=0, le=1000, description="Nothing hostile is this near to the start.")
    usage: SlidingPercent = Field(
        default=(45, 45), description=f"The chance of each of a chunk's {PLACES_PER_CHUNK} sites."
    )
    quests: SlidingPercent = Field(default=(35, 35), description="The percent of chunks with a quest.")
    terrain: Annotated[Terrain, Help("manual/overworld#the-steps-of-a-chunk")] = Terrain()
    roads: Annotated[Roads, Help("manual/overworld#the-steps-of-a-chunk")] = Roads()

    @field_validator("span")
    @classmethod
    def _bounded(cls, span: list[int]) -> list[int]:
        if (chunks := span[0] * span[1]) > MAX_CHUNKS:
            raise ValueError(f"makes {chunks} chunks, and a region may have at most {MAX_CHUNKS}")
        return span

    @property
    def content_depths(self) -> int:
        return self.tiers

    def stage(self, content_depth: int) -> tuple[int, dict[str, Any]]:
        """The farthest chunk of that tier due east, where the start's safe distance is least in the way."""
        return 1, {"origin": [content_depth * self.chunks_per_tier - 1, 0], "span": [1, 1]}

    def all_stages(self) -> tuple[str, dict[str, Any]]:
        across = min((self.tiers - 1) * self.chunks_per_tier + 1, MAX_SPAN)
        last = 1 + (across - 1) // self.chunks_per_tier
        tiers = "every tier" if last == self.tiers else f"tiers 1 to {last} of {self.tiers}"
        return f"{tiers}, in a strip of chunks", {"origin": [0, 0], "span": [across, 1]}

    def first_useful_stage(self) -> int:
        """Preview on tier 2 if there is one, since hostile sites are kept away from the start on tier 1."""
        return min(2, self.tiers)

    def alone(self) -> dict[str, Any]:
        return super().alone() | {"quests": 0}

    def zero_quota(self, folder: str, progress: Progress) -> str | None:
        if folder == "quests" and not slide(self.quests, progress):
            return "quests"
        return super().zero_quota(folder, progress)

    def sliders(self) -> Iterator[Slider]:
        (x, y), (across, down) = self.origin, self.span
        reach = max(20, abs(x), abs(y))
        yield Slider("origin", "Origin", (x, y), reach, least=-reach, ends=("x", "y"), is_pair=True)
        yield Slider(
            "span", "Span", (across, down), max(8, across, down), least=1, ends=("across", "down"), is_pair=True
        )
        for group, figures in (("terrain", self.terrain), ("roads", self.roads)):
            yield from (Slider(f"{group}.{name}", f"{group.title()}: {name}", value, 100) for name, value in figures)
        for slider in (Slider("quests", "Quests (%)", self.quests, 100), *super().sliders()):
            yield slider._replace(label=slider.label.replace("Rooms filled", "Sites"), ends=("first tier", "last tier"))
