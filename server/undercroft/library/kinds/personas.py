"""Personas: the needs and habits of an agent who plays a level, or lives in one."""

from typing import Annotated, Literal

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.library.kind import Data, Kind
from undercroft.library.models.fields import Model, Percent
from undercroft.library.models.schema import File

Desire = Annotated[float, Field(ge=0, le=10)]
Turns = Annotated[int, Field(ge=0, le=10**6)]
Points = Annotated[int, Field(ge=1, le=10**6)]


class Desires(Model):
    """How much each matters, where 1 is usual and 0 not at all."""

    curiosity: Desire = Field(default=1, description="To see what is unseen, and to try what can be used.")
    greed: Desire = Field(default=1, description="To take things, by their `reward`.")
    chaos: Desire = Field(default=1, description="To fight. The wish grows slowly between fights.")
    caution: Desire = Field(default=1, description="To flee from danger, to rest and to disarm traps.")
    haste: Desire = Field(default=1, description="A hero's, to find the way out and take it.")
    kindness: Desire = Field(default=1, description="A hero's, to free prisoners and lead them out.")
    intrigue: Desire = Field(default=1, description="A hero's, to read a plot's clues and stop those whom they name.")
    duty: Desire = Field(default=1, description="An inhabitant's, to keep its habit and defend its home.")
    diligence: Desire = Field(default=1, description="The more, the less happiness work costs.")


class PersonaFile(File):
    """The needs and habits of an agent in a playtest. No level depends on it."""

    LEADING = ("name", "notes", "role", "desires", "health", "damage")

    role: Literal["hero", "inhabitant"] = Field(
        default="hero", description="A thing takes the inhabitant that its `persona` prop or its kind names."
    )
    desires: Desires = Desires()
    health: Points | None = Field(default=None, description="A thing's own `health` prop comes first.")
    damage: Points | None = Field(default=None, description="The most that a blow does. A thing's prop comes first.")
    resistance: float = Field(
        default=5, ge=0, le=1000, description="To change: by how much another action must beat the one in hand."
    )
    walk: float = Field(default=0.3, ge=0.01, le=100, description="What each step takes off an action's score.")
    hunger: Turns = Field(default=1500, description="Turns from a meal until hunger is 100; 0 never eats.")
    sleep: Turns = Field(default=3000, description="Turns from waking until sleepiness is 100; 0 never sleeps.")
    recovery: Turns = Field(default=4, description="Turns of rest for a point of health; 0 never recovers.")
    detection: Percent = Field(
        default=30, description="A hero's chance of a hunch on seeing a secret or a trap. It also beats a gem's cloak."
    )
    habit: Literal["guard", "patrol", "ambush", "stay"] = Field(
        default="guard", description="An inhabitant's work. `patrol` guards if there is no route; `stay` never moves."
    )
    sight: int = Field(default=8, ge=1, le=14, description="How far off an inhabitant notices the hero.")
    roam: int = Field(default=6, ge=0, le=500, description="How far from its post an inhabitant's home reaches.")
    wakes_at: float = Field(default=60, ge=0, le=10**6, description="The alert that wakes an inhabitant.")


def _details(persona: PersonaFile) -> Data:
    return {"role": persona.role, "facts": [persona.role if persona.role == "hero" else persona.habit]}


OFFER = Offer(
    Kind(
        name="personas",
        help="manual/playtest#personas",
        rank=90,
        model=PersonaFile,
        noun="persona",
        about="A persona gives an agent in a playtest its needs: a hero who plays a level, or one who lives there.",
        details=_details,
    )
)
