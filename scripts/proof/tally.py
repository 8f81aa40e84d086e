"""What a part of the proof exercised, and what it found."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any

Json = Mapping[str, Any]
MOST_LIBRARIES, MOST_OF_A_LIBRARY = 20, 4
"""How many faults are listed. Each starts with the name of its library and a comma."""


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    """Each name is a heading and an item, such as "judged/levels"."""
    faults: list[str] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)
    """For each code of an error that a library may rightly get, its first example."""
    seconds: float = 0

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.faults += other.faults
        self.refusals = other.refusals | self.refusals
        self.seconds += other.seconds

    def count(self, heading: str, items: Mapping[str, int] | Iterable[str]) -> None:
        self.counts.update({f"{heading}/{item}": number for item, number in Counter(items).items()})

    def blame(self, where: str, faults: Iterable[str]) -> None:
        self.faults += [f"{where}: {fault}" for fault in faults]

    def count_level(self, level: Json) -> None:
        parts = {"locks": level["locks"], "passages of flows": level.get("passages", ())}
        self.count("judged", {"levels": 1} | {name: len(part) for name, part in parts.items()})
        kinds = {
            ref.partition("/")[0]
            for ref in (*(each["prefab"] for each in level["placements"]), *level.get("files", ()))
        }
        features = {
            "events": level["events"],
            "flows": "flow" in level,
            "flows on a grid": level.get("flow", {}).get("layout") == "grid",
            "grown rooms": any(each["id"].startswith("path.") for each in level.get("areas", ())),
            "zones": any(each.get("zone") for each in level.get("areas", ())),
            "budgets": level["budgets"],
            "big things": any("size" in each for each in level["things"]),
            "eight-way moves": level["moves"] == 8,
        }
        self.count("levels with", kinds | {name for name, is_there in features.items() if is_there})

    def count_run(self, run: Json) -> None:
        keys = sum(bool(each["key"]) for each in run["branches"])
        self.count("judged", {"runs": 1, "branches": len(run["branches"]), "keys of branches": keys})
        self.count("dealt", (f"{each['kind']}s" for each in run["dealt"]))

    def lines(self) -> Iterator[str]:
        headings: dict[str, list[str]] = {}
        for name, number in sorted((+self.counts).items()):
            heading, _, item = name.partition("/")
            headings.setdefault(heading, []).append(f"{item} {number:,}")
        yield from (f"  {heading}: {', '.join(items)}" for heading, items in headings.items())
        yield from (f"  refused, such as {example}" for _, example in sorted(self.refusals.items()))
        for _, faults in islice(groupby(self.faults, lambda fault: fault.partition(",")[0]), MOST_LIBRARIES):
            yield from (f"  FAULT {fault}" for fault in islice(faults, MOST_OF_A_LIBRARY))
