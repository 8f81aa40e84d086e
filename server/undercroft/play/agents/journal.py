"""What a hero has learnt of a run's plots."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from undercroft.play.rules.board import Json


class Journal(NamedTuple):
    clues: Sequence[Json] = ()
    defeated: Sequence[str] = ()
    """The ids of the plot agents whom the hero has stopped."""

    def leads_to(self, depth: int) -> set[str]:
        """The ids of the plot agents whom the clues place on `depth`. A false rumour counts until contradicted."""
        refuted = {clue["contradicts"] for clue in self.clues}
        believed = (clue for clue in self.clues if clue["id"] not in refuted and clue["lead"]["depth"] == depth)
        return {clue["reveals"] for clue in believed} - set(self.defeated)

    def findings(self, plots: Iterable[str], last_depth: int, *, got_out: bool) -> list[dict[str, Any]]:
        """Reports for each plot the depth on which its villain was `traced`, or where and why the trail `broke`."""
        found = []
        for plot in plots:
            true = [clue for clue in self.clues if clue["plot"] == plot and clue["truthful"]]
            to_villain = next((clue for clue in true if clue["lead"]["villain"]), None)
            finding: dict[str, Any] = {"id": plot, "traced": to_villain and to_villain["depth"], "broke": None}
            finding["stopped"] = to_villain is not None and to_villain["reveals"] in self.defeated
            if not to_villain:
                lead = max((clue["lead"] for clue in true), key=lambda lead: lead["depth"], default=None)
                if lead and (got_out or lead["depth"] < last_depth):
                    finding["broke"] = {"depth": lead["depth"], "why": "went-cold", "at": lead["title"]}
                elif got_out:
                    finding["broke"] = {"depth": None, "why": "no-lead", "at": None}
                else:
                    finding["broke"] = {"depth": last_depth, "why": "run-ended", "at": None}
            found.append(finding)
        return found
