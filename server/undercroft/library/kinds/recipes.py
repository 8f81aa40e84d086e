"""Recipes. Each generator adds keys of its own, which the engine checks."""

from undercroft.core.registry import Offer
from undercroft.library.kind import Kind
from undercroft.library.places import ANY
from undercroft.library.schema import RecipeFile

OFFER = Offer(
    Kind(
        name="recipes",
        rank=80,
        model=RecipeFile,
        noun="recipe",
        about="A recipe is one kind of map: its size, its depths, and the encounters that it asks for.",
        references={
            "recipes": [("handoff", ANY, "recipe")],
            "encounters": [("require", ANY, "encounter")],
            "tiles": [("roles", ANY)],
        },
    )
)
