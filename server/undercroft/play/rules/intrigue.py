"""The agents and clues of a level's plots, as a walker meets them."""

from typing import Literal

from undercroft.play.rules.board import Json

_CARRIED = ("letter", "warrant")


class Intrigue:
    def __init__(self, level: Json) -> None:
        self.agents: dict[str, Json] = {agent["uid"]: agent for agent in level.get("agents", ())}
        self.clues: dict[str, Json] = {clue["uid"]: clue for clue in level.get("clues", ())}
        self.learnt: list[Json] = []
        """The clues that have been read. A walker who comes down from above brings its own."""
        self.defeated: list[str] = []
        """The ids of the plot agents who have been stopped."""

    @property
    def villains(self) -> list[Json]:
        return [agent for agent in self.agents.values() if not agent["boss"]]

    def name_of(self, uid: str) -> str | None:
        """Of all things, only a plot's agents have names."""
        return self.agents[uid]["name"] if uid in self.agents else None

    def has(self, uid: str) -> bool:
        return uid in self.agents or uid in self.clues

    def verb_for(self, uid: str) -> Literal["confront", "read"] | None:
        """What can be done with a plot's agent or clue. A carried clue has no verb: its agent must be defeated."""
        if uid in self.agents:
            return "confront"
        return None if self.clues[uid]["kind"] in _CARRIED else "read"

    def carried_by(self, agent: Json) -> list[Json]:
        return [clue for clue in self.clues.values() if clue["kind"] in _CARRIED and clue["from"] == agent["id"]]
