"""One plot as one run has it."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from undercroft.library.kinds.plots.schema import Goal, Motive, PlotFile, Role, Scheme
from undercroft.library.source import Source

ClueKind = Literal["rumour", "informant", "letter", "note", "scene", "denial", "warrant"]
CARRIED: tuple[ClueKind, ...] = ("letter", "warrant")


def uid_for(part_id: str) -> str:
    return f"plot/{part_id}"


class Agent(NamedTuple):
    id: str
    name: str
    role: Role
    motive: Motive | None
    boss: "Agent | None"
    depth: int
    floor: str | None = None
    """The id of the floor that its depth is to be."""
    kind: Literal["agent", "successor", "hunter"] = "agent"
    after: str | None = None
    """The agent whose defeat brings it in."""

    def superiors(self) -> Iterator["Agent"]:
        """The agent's chain of command, from its boss up to the villain."""
        boss = self.boss
        while boss:
            yield boss
            boss = boss.boss

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "role": self.role.id,
            "title": self.role.title,
            "motive": self.motive and self.motive.id,
            "boss": self.boss and self.boss.id,
            "depth": self.depth,
            "uid": uid_for(self.id),
            "kind": self.kind,
            "after": self.after,
        }


class ActiveScheme(NamedTuple):
    """A plot's scheme as one run has it, with its agents and the depths of its scenes."""

    id: str
    spec: Scheme
    goals: Sequence[Goal]
    agent: Agent
    helpers: Sequence[Agent]
    depths: Sequence[int]

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "text": self.spec.text,
            "goal": self.goals[0].id,
            "goals": [goal.id for goal in self.goals],
            "agent": self.agent.id,
            "helpers": [each.id for each in self.helpers],
            "depths": list(self.depths),
        }


class Clue(NamedTuple):
    id: str
    kind: ClueKind
    holder: Agent | None
    reveals: Agent
    depth: int
    text: str
    told: int
    """The depth that the clue gives for the agent whom it reveals, which is wrong if it is a lie."""
    contradicts: str | None = None
    scheme: str | None = None
    """The id of the scheme at whose scene the clue lies, if it does."""

    @property
    def is_truthful(self) -> bool:
        return self.told == self.reveals.depth

    def to_dict(self) -> dict[str, Any]:
        agent = self.reveals
        return {
            "id": self.id,
            "kind": self.kind,
            "from": self.holder and self.holder.id,
            "reveals": agent.id,
            "truthful": self.is_truthful,
            "depth": self.depth,
            "uid": uid_for(self.id),
            "text": self.text,
            "lead": {"name": agent.name, "title": agent.role.title, "depth": self.told, "villain": not agent.boss},
            "contradicts": self.contradicts,
            "scheme": self.scheme,
        }


class Network(NamedTuple):
    source: Source
    spec: PlotFile
    key: str
    """The plot's key, with which the ids of its agents, schemes and clues start."""
    agents: Sequence[Agent]
    """The agents who are in the run, with the villain first."""
    reserves: Sequence[Agent]
    """The successors and hunters who are not in the run, each after the one whose defeat would bring it in."""
    schemes: Sequence[ActiveScheme]
    clues: Sequence[Clue] = ()
    defeated: Sequence[str] = ()

    def to_dict(self) -> dict[str, Any]:
        goals = {goal.id: goal.text for scheme in self.schemes for goal in scheme.goals}
        return {
            "id": self.source.id,
            "name": self.spec.name or self.source.id,
            "villain": self.agents[0].id,
            "goals": [{"id": name, "text": text} for name, text in goals.items()],
            "agents": [agent.to_dict() for agent in self.agents],
            "schemes": [scheme.to_dict() for scheme in self.schemes],
            "clues": [clue.to_dict() for clue in self.clues],
            "defeated": list(self.defeated),
        }


class Listed(NamedTuple):
    """An agent or a clue as a level lists it."""

    part: Agent | Clue
    plot: str

    def to_dict(self) -> dict[str, Any]:
        return self.part.to_dict() | {"plot": self.plot}
