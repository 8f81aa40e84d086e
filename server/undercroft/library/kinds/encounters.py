"""Encounters: small scenes for placeholder rooms, with their entrances and the links that they take."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from undercroft.core.extensions.blame import why_missing
from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import did_you_mean
from undercroft.core.space.bitgrid import union
from undercroft.library.drawings.drawn_room import DrawnRoom
from undercroft.library.kind import Data, Kind, Shelf
from undercroft.library.models.fields import ONE_OR_SEVERAL, Name, Names, OneOf, OpenSpan, Weight, some_weight, within
from undercroft.library.models.places import IN_LEGEND
from undercroft.library.models.schema import PrefabFile, RecipeFile
from undercroft.library.palette import Palette
from undercroft.library.source import Source
from undercroft.library.traits import Traits, generator_traits

Landmark = Literal["river", "road", "site"]
Landmarks = Annotated[list[Landmark], ONE_OR_SEVERAL]
Use = Annotated[str, OneOf(generator_traits, lambda name: why_missing(Traits, name))]


class EncounterFile(PrefabFile):
    """A small scene for a placeholder room, drawn with its way in at the bottom."""

    category: Name = Field(description="Its share of the recipe's `mix`.")
    # A library's hash leaves defaults out, so this one must never change.
    use: Annotated[list[Use], ONE_OR_SEVERAL] = Field(default=["garrison", "dungeon"])
    link_width: OpenSpan | None = Field(default=None, description="The widths of link it takes; any if left out.")
    entrance: Annotated[dict[Name, Weight], AfterValidator(some_weight)] | None = Field(
        default=None, description="Passable tiles for the link's far end, by weight; floor if left out."
    )
    room_tags: Names = Field(default=[], description="Only rooms with one of these tags.")
    min_from_start: int = Field(default=0, ge=0, description="Cells from the start, in a straight line.")
    near: Landmarks = Field(default=[], description="In open country, what it would be close to.")
    far: Landmarks = Field(default=[], description="In open country, what it would be away from.")

    @model_validator(mode="after")
    def _one_wish_each(self) -> Self:
        if both := {*self.near} & {*self.far}:
            raise ValueError(f"cannot be both `near` and `far` from a {min(both)}")
        return self


class Encounter(DrawnRoom):
    spec: EncounterFile

    def __init__(self, source: Source, spec: EncounterFile, palette: Palette) -> None:
        super().__init__(source, spec, palette)
        self.entrance = spec.entrance or {palette.roles.floor: (1.0, 1.0)}
        self._check_entrance(palette)

    @property
    def is_outdoors(self) -> bool:
        return bool(self.spec.use) and not any(generator_traits()[name].is_enclosed for name in self.spec.use)

    @property
    def is_buried(self) -> bool:
        return bool(self.spec.use) and all(generator_traits()[name].is_dug for name in self.spec.use)

    @cached_property
    def link_columns(self) -> dict[int, tuple[int, int]]:
        """Map each link width that it takes to the columns where the link's first lane may meet it.

        The columns are two sets of bits, as drawn and mirrored. With ways in at columns 1 and 2, the first set is
        0b110 for a link 1 wide, and 0b010 for a link 2 wide.
        """
        plain = union(1 << x for x in self.ways_in)
        mirrored = union(1 << (self.box.width - 1 - x) for x in self.ways_in) if self.spec.mirror else 0
        columns, width = {}, 1
        while plain:
            if within(self.spec.link_width, width):
                columns[width] = plain, mirrored
            plain, mirrored, width = plain & (plain >> 1), mirrored & (mirrored >> 1), width + 1
        return columns

    def _check_entrance(self, palette: Palette) -> None:
        for tile_id in self.entrance:
            key = ("entrance", tile_id)
            if tile_id not in palette.tiles:
                message = f"The entrance names an unknown tile, '{tile_id}'."
                fix = did_you_mean(tile_id, palette.tiles)
                self.problems.append(self.source.error("unknown-tile", message, fix, key=key))
            elif not palette.tiles[tile_id].passable or tile_id in ("exit", palette.roles.exit):
                message = f"An entrance must be a passable tile other than the exit, and '{tile_id}' is not."
                self.problems.append(self.source.error("bad-entrance", message, "Use floor or a door.", key=key))


def mixed_categories(recipe: RecipeFile) -> list[str]:
    mix = (recipe.model_extra or {}).get("mix")
    return list(mix) if isinstance(mix, dict) else []


def _blank(shelf: Shelf) -> Data:
    models = (source.parsed.model for source in shelf.folder("encounters").values())
    categories = {model.category for model in models if isinstance(model, EncounterFile)}
    categories.update(name for recipe in shelf.recipes.values() for name in mixed_categories(recipe))
    return {"category": "reward" if "reward" in categories else min(categories, default="reward"), "grid": ""}


OFFER = Offer(
    Kind(
        name="encounters",
        help="manual/library-format#encounters",
        rank=20,
        model=EncounterFile,
        noun="encounter",
        about="An encounter is a small scene that is dug into one of a level's placeholder rooms.",
        section="encounters",
        is_local=True,
        is_explained=True,
        compile=Encounter,
        references=IN_LEGEND,
        details=lambda spec: {"category": spec.category},
        blank=_blank,
    )
)
