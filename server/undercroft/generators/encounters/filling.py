"""Fills the rest of the rooms: a category by the mix, an encounter by weight, then a room that holds it."""

from collections import Counter
from heapq import heapify, heappop, heappush
from typing import Any

from undercroft.core.chance import Chance, Entrant, key_of
from undercroft.core.problems import counted
from undercroft.core.trace import Decision, Rejection
from undercroft.generators.build import Build
from undercroft.generators.encounters.lots import Booking, Lots
from undercroft.generators.encounters.sites import needs_text
from undercroft.library.encounter import Encounter
from undercroft.library.fields import slide

Menu = dict[str, list[Entrant[Encounter]]]
_Arrival = tuple[float, str, float, Encounter]
"""A time in the race, the id that breaks a tie, the weight and the encounter."""


class Filler:
    def __init__(self, build: Build[Any], lots: Lots) -> None:
        self._build, self._lots = build, lots
        self._menu: Menu = build.plan.derived.get(("menu", build.depth, build.flags), self._gather_menu)
        self._race = build.chance.about("encounter")
        self._lines: dict[str, list[_Arrival]] = {}
        mix = build.params.mix
        weights = dict.fromkeys(self._menu, (1.0, 1.0)) if mix is None else mix
        self._categories = [
            (key_of(name), slide(weight, build.progress) * build.mix_factor(name), name)
            for name, weight in weights.items()
        ]

    def undrawable(self) -> list[Rejection]:
        """Encounters that may appear here, but that the mix and their weights never draw."""
        drawn = {name for _, weight, name in self._categories if weight > 0}
        return [
            Rejection(encounter.id, "weight", "has weight 0 here, so it appears only when required")
            if weight <= 0
            else Rejection(encounter.id, "mix", f"is of the category '{category}', which has no weight in the mix")
            for category, entrants in self._menu.items()
            for _, weight, encounter in entrants
            if weight <= 0 or category not in drawn
        ]

    def book(self, slot: int) -> Booking | list[Decision]:
        """The booking for one slot, or why nothing more can be placed.

        A candidate that fails leaves nothing behind, so the next in the race fares as if it had never run.
        Rooms and caps only ever run out, so it need not be tried again either.
        """
        build = self._build
        chance = build.chance.about("fill", slot)
        exhausted: list[Rejection] = []
        passed_over: list[Rejection] = []
        for category in chance.race(self._categories):
            line = self._line(category)
            while line:
                time, _, weight, encounter = heappop(line)
                if booking := self._try(encounter, chance):
                    again = self._race.about(build.caps.placed[encounter]).wait(encounter.race_key, weight)
                    heappush(line, (time + again, encounter.id, weight, encounter))
                    if build.tracing:
                        booking.decisions.extend([
                            Decision("category", category, _odds(self._categories, category), exhausted),
                            Decision("encounter", encounter.id, _odds(self._menu[category], encounter), passed_over),
                            *self._lots.room_decisions(encounter, booking.site),
                        ])  # fmt: skip
                    return booking
                if build.tracing:
                    passed_over.append(self._rejection(encounter))
            if runners := sum(weight > 0 for _, weight, _ in self._menu.get(category, ())):
                detail = f"each of its {counted(runners, 'encounter')} is at its cap or fits no free room"
                exhausted.append(Rejection(category, "exhausted", detail))
            else:
                exhausted.append(Rejection(category, "empty", "has no encounter here"))
        return [Decision("category", None, "", exhausted), Decision("encounter", None, "", passed_over)]

    def _line(self, category: str) -> list[_Arrival]:
        """One race serves the whole level: a placed encounter runs on from where it finished."""
        if category not in self._lines:
            wait = self._race.wait
            line = [(wait(key, weight), e.id, weight, e) for key, weight, e in self._menu.get(category, ()) if weight]
            heapify(line)
            self._lines[category] = line
        return self._lines[category]

    def _try(self, encounter: Encounter, chance: Chance) -> Booking | None:
        if self._build.caps.left(encounter) > 0:
            for site in self._lots.holding(encounter, chance):
                if roll := self._lots.roll(encounter, site):
                    return Booking(encounter, site, roll, False, [])
        return None

    def _rejection(self, encounter: Encounter) -> Rejection:
        if self._build.caps.left(encounter) <= 0:
            return self._build.caps.refusal(encounter)
        reasons = Counter(refusal.reason for refusal in self._lots.refusals(encounter))
        tally = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
        reason = "bad-roll" if "bad-roll" in reasons else "no-room"
        return Rejection(encounter.id, reason, f"needs {needs_text(encounter)}; of the free rooms: {tally}")

    def _gather_menu(self) -> Menu:
        menu: Menu = {}
        for entrant in self._build.plan.encounters(self._build.depth, self._build.flags).entrants:
            menu.setdefault(entrant[2].spec.category, []).append(entrant)
        return menu


def _odds(entrants: list[Entrant[Any]], chosen: object) -> str:
    weight = next(weight for _, weight, item in entrants if item == chosen)
    return f"weight {weight:.4g} of {sum(entrant[1] for entrant in entrants):.4g}"
