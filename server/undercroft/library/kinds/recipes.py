"""Recipes. Each generator adds keys of its own, which the engine checks."""

from undercroft.core.registry import Offer
from undercroft.library.changes import IN_CHANGES
from undercroft.library.kind import Kind
from undercroft.library.places import ANY, joined
from undercroft.library.schema import RecipeFile

OFFER = Offer(
    Kind(
        name="recipes",
        rank=80,
        model=RecipeFile,
        noun="recipe",
        about="A recipe is one kind of map: its size, its depths, and the encounters that it asks for.",
        references=joined(
            IN_CHANGES,
            {"recipes": [("handoff", ANY, "recipe")], "things": [("stairs", "locked_by")]},
            {"encounters": [("require", ANY, "encounter"), ("require", ANY, "after")]},
            {"tiles": [("roles", ANY), ("budgets", ANY, "on")], "tables": [("budgets", ANY, "table")]},
        ),
    )
)
