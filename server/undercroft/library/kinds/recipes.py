"""Recipes. Each generator adds keys of its own, which the engine checks."""

from undercroft.core.extensions.registry import Offer
from undercroft.library.changes import IN_CHANGES
from undercroft.library.kind import Kind
from undercroft.library.models.places import ANY, TAGS, joined, tags_in
from undercroft.library.models.schema import RecipeFile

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
            {"encounters": [("require", ANY, "encounter")]},
            {TAGS: [("tags",)], tags_in("encounters"): [("require", ANY, "tag")]},
            {"tiles": [("roles", ANY), ("budgets", ANY, "on")], "tables": [("budgets", ANY, "table")]},
        ),
    )
)
