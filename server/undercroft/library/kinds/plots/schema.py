"""The keys of a plot."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from undercroft.library.changes import Changes
from undercroft.library.models.fields import (
    ONE_OR_SEVERAL,
    Count,
    Help,
    LocalId,
    Model,
    Name,
    Names,
    OpenSpan,
    Percent,
    Props,
)
from undercroft.library.models.schema import CandidateFile

FIELD = re.compile(r"\{([^{}]*)\}")
_FIELD_OR_HALF = re.compile(r"\{[^{}]*\}|\{(\w+)|(\w+)\}")
OF_THE_REVEALED = ("name", "role", "depth", "place", "motive", "scheme", "goal")
"""The fields that every clue's text may use. They are about the agent whom it reveals."""


def _with_fields(*more: str) -> AfterValidator:
    known = (*OF_THE_REVEALED, *more)

    def with_both_braces(found: re.Match[str]) -> str:
        """Turn `{depth` or `depth}` into `{depth}`. A lone brace beside any other word is just text."""
        word = found[1] or found[2]
        return f"{{{word}}}" if word in known else found[0]

    def checked(typed: list[str]) -> list[str]:
        lines = [_FIELD_OR_HALF.sub(with_both_braces, line) for line in typed]
        for line in lines:
            fields = FIELD.findall(line)
            if unknown := [field for field in fields if field not in known]:
                raise ValueError(f"has the field {{{unknown[0]}}}, which is none of {', '.join(known)}")
            if "name" not in fields:
                raise ValueError("must hold {name} in each text, since a clue reveals someone")
        return lines

    return AfterValidator(checked)


Phrase = Annotated[str, Field(min_length=1, max_length=200)]
_Lines = Annotated[
    list[Annotated[str, Field(max_length=600)]],
    Field(min_length=1, max_length=32, json_schema_extra={"x-lines": True}),
    ONE_OR_SEVERAL,
]
Hearsay = Annotated[_Lines, _with_fields()]
Evidence = Annotated[_Lines, _with_fields("holder")]
Denial = Annotated[_Lines, _with_fields("holder", "rumoured")]
Share = Annotated[float, Field(gt=0, le=10**6)]
ThingName = Annotated[Name, Field(json_schema_extra={"x-names": "things"})]


class Goal(Model):
    """Something that the villain may want."""

    id: LocalId
    text: Phrase = Field(description="Such as: to drown the town.")
    schemes: Names = Field(min_length=1, description="The ids of those that serve it.")
    count: Count = Field(default=(1, 2), description="How many of them a run has.")
    weight: Share = 10


class Scheme(Model):
    """Something that agents do for a goal, and that shows in the levels."""

    id: LocalId
    text: Phrase = Field(description="Such as: the raids on the stores.")
    roles: Names = Field(min_length=1, max_length=4, description="The one who runs it, and then its helpers.")
    scenes: Count = Field(default=(2, 3), description="On how many depths it shows, from its agent's down.")
    traces: Evidence = Field(
        default=["Among the traces of {scheme} lies an order from {name}, {role}, sent from depth {depth}."],
        description="The clue at a scene, which names someone above its agent.",
    )
    changes: Changes = Field(default=[], description="What is added, removed or changed at each scene.")
    weight: Share = 10


class Role(Model):
    """A part that an agent plays."""

    LEADING = ("id", "title", "thing", "motives")

    id: LocalId
    title: Phrase = Field(description="Such as: the paymaster.")
    thing: ThingName = Field(description="What stands for it in a level.")
    motives: Names = Field(default=[], description="The ids of those by which it can be won.")
    place: Phrase = Field(default="somewhere", description="Where it is said to be, such as: among the stores.")
    seats: Names = Field(default=[], description="It sits in an encounter with one of these tags, if one fits.")
    floors: Names = Field(
        default=[],
        description="It sits on one of these, if a depth can be that.",
        json_schema_extra={"x-names": "floors"},
    )
    depth: OpenSpan | None = Field(default=None, description="Where it may sit.")
    names: Names = Field(default=[], description="Whole names of its own, instead of the plot's.")
    props: Props = {}


class Motive(Model):
    """How an agent was won."""

    id: LocalId
    text: Phrase = Field(description="Such as: was bought with ore.")
    letters: Evidence = Field(
        default=["{holder} carries orders from {name}, {role}, on depth {depth}."],
        description="The clue that such an agent carries, which names its boss.",
    )


class Texts(Model):
    """The other clues. One of each list is taken."""

    rumours: Hearsay = Field(default=["They say that {name}, {role} on depth {depth}, has a hand in {scheme}."])
    lies: Hearsay = Field(default=["They say that {name} is on depth {depth}."], description="Its {depth} is wrong.")
    denials: Denial = Field(
        default=["A note of {holder}'s: {name} is on depth {depth}, and was never on depth {rumoured}."],
        description="What contradicts a lie.",
    )
    notes: Evidence = Field(
        default=["A note of {holder}'s mentions {name}, {role}, on depth {depth}."],
        description="What lies beside an agent, about another.",
    )
    informants: Hearsay = Field(default=["Look for {name}, {role}, {place} on depth {depth}."])
    warrants: Evidence = Field(
        default=["{holder} was sent after you by {name}, {role}, on depth {depth}."],
        description="What a hunter carries.",
    )


class Tokens(Model):
    """The things that stand for clues. They have no defaults, which a thing's renaming could not follow."""

    clue: ThingName
    rumour: ThingName
    informant: ThingName


class PlotFile(CandidateFile):
    """A villain, and the parts from which each run grows its network."""

    LEADING = ("name", "notes", "villain", "lieutenants", "hunter", "goals", "schemes", "roles", "motives")

    villain: LocalId = Field(description="The id of its role.")
    lieutenants: Names = Field(default=[], description="The roles through which agents may be recruited.")
    hunter: LocalId | None = Field(default=None, description="The role sent after a defeat; the loser's if left out.")
    goals: list[Goal] = Field(min_length=1, max_length=16)
    schemes: list[Scheme] = Field(min_length=1, max_length=32)
    roles: list[Role] = Field(min_length=2, max_length=32)
    motives: list[Motive] = Field(min_length=1, max_length=16)
    goals_per_run: Count = (1, 2)
    indirect: Percent = Field(default=60, description="The chance that an agent is recruited through a lieutenant.")
    chained: Percent = Field(default=20, description="The chance that a lieutenant answers to another.")
    reuse: Percent = Field(default=50, description="The chance that a role goes to someone who has it already.")
    succession: Percent = Field(default=50, description="The chance that a defeated agent's schemes get a successor.")
    false_rumours: int = Field(default=1, ge=0, le=4, description="How many a run has.")
    names: Names = Field(min_length=1, max_length=200)
    surnames: Names = Field(default=[], max_length=200)
    texts: Annotated[Texts, Help("manual/plots#clues")] = Texts()
    things: Tokens

    def role(self, role_id: str) -> Role:
        return next(role for role in self.roles if role.id == role_id)
