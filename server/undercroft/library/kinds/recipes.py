"""Recipes. Each generator adds keys of its own, which the engine checks."""

from undercroft.core.extensions.registry import Offer
from undercroft.library.kind import Kind
from undercroft.library.models.places import ANY, TAGS, tags_in
from undercroft.library.models.schema import RecipeFile

OFFER = Offer(
    Kind(
        name="recipes",
        help="manual/library-format#recipes",
        rank=80,
        model=RecipeFile,
        noun="recipe",
        about="A recipe is one kind of map: its size, its depths, and the encounters that it asks for.",
        references={
            "encounters": [("require", ANY, "encounter")],
            "machines": [("require", ANY, "machine")],
            "rooms": [("require", ANY, "room")],
            "branches": [("require", ANY, "branch")],
            "tiles": [("roles", ANY)],
            TAGS: [("tags",)],
            tags_in("encounters"): [("require", ANY, "tag")],
        },
    )
)
