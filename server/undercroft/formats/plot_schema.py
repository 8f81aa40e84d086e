"""The plots of a run, as the published level format describes them."""

from typing import Literal

from pydantic import BaseModel, Field

from undercroft.engine.run.network import ClueKind


class Agent(BaseModel):
    id: str = Field(description="A game passes the flag `defeated-ID` once the player has stopped it.")
    name: str
    role: str
    title: str
    motive: str | None
    boss: str | None = Field(description="The id of the agent whom it serves, or null for the villain.")
    depth: int
    uid: str = Field(description="Its thing in the level of that depth.")
    kind: Literal["agent", "successor", "hunter"]
    after: str | None = Field(description="The agent whose defeat brought it in.")
    plot: str | None = Field(default=None, description="In a level's list, the id of its plot.")


class Lead(BaseModel):
    """What a clue tells of the agent whom it reveals."""

    name: str
    title: str
    depth: int = Field(description="The depth that the clue names, which is wrong if it is not truthful.")
    villain: bool


class Clue(BaseModel):
    id: str
    kind: ClueKind
    holder: str | None = Field(alias="from", description="The agent with whom, or at whose scene, it is found.")
    reveals: str
    truthful: bool
    depth: int
    uid: str
    text: str
    lead: Lead
    contradicts: str | None = Field(description="The id of a false rumour.")
    scheme: str | None = Field(description="The scheme at whose scene it lies.")
    plot: str | None = Field(default=None, description="In a level's list, the id of its plot.")


class Goal(BaseModel):
    id: str
    text: str


class Scheme(BaseModel):
    id: str
    text: str
    goal: str = Field(description="The first of its `goals`.")
    goals: list[str]
    agent: str
    helpers: list[str]
    depths: list[int] = Field(description="The depths on which the scheme shows.")


class Plot(BaseModel):
    id: str
    name: str
    villain: str
    goals: list[Goal]
    agents: list[Agent]
    schemes: list[Scheme]
    clues: list[Clue]
    defeated: list[str] = Field(description="The agents whose flags were passed.")
