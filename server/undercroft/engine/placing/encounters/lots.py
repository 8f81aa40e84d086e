"""The placeholder rooms of one level, and what each has been given."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from undercroft.core.chance import Chance
from undercroft.core.level import Level, contents_of
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Rect
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.sites import Approach, Site, fit, misfits_text, needs_text, sites_holding
from undercroft.library.drawings.prefab import Roll, bad_roll_rejection, redraw_decisions
from undercroft.library.kinds.encounters import Encounter


class Tenant(NamedTuple):
    encounter: Encounter
    required: bool
    rect: Rect
    entrance: str
    approach: Approach

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.encounter.id,
            "category": self.encounter.spec.category,
            "required": self.required,
            "rect": [*self.rect],
            "entrance": self.entrance,
            "link": {"id": self.approach.id, "rect": [*self.approach.tunnel]},
        }


class RoomRecord(NamedTuple):
    site: Site
    tenant: Tenant | None

    def to_dict(self) -> dict[str, Any]:
        site, tenant = self
        return {
            "id": site.id,
            "rect": [*site.rect],
            "links": [{"id": approach.id, "rect": [*approach.tunnel]} for approach in site.approaches],
            "encounter": tenant.to_dict() if tenant else None,
        }


def rooms_of(level: Level) -> list[RoomRecord]:
    return cast("list[RoomRecord]", contents_of(level).sections.get("rooms", []))


class Booking(NamedTuple):
    """An encounter that is sure to go into a room."""

    encounter: Encounter
    site: Site
    roll: Roll
    required: bool
    decisions: list[Decision]
    link: str | None = None
    """The link to open, if it is forced."""


class Lots:
    def __init__(self, build: Build[EncounterParams], sites: Sequence[Site]) -> None:
        self._build, self.sites = build, sites
        self.free = list(sites)
        self._tenants: dict[Site, Tenant] = {}
        self._rolls: dict[tuple[Encounter, Site], tuple[Roll | None, list[Rejection]]] = {}

    def occupy(self, site: Site, tenant: Tenant) -> None:
        self.free.remove(site)
        self._tenants[site] = tenant

    def records(self) -> list[RoomRecord]:
        return [RoomRecord(site, self._tenants.get(site)) for site in self.sites]

    def holding(self, encounter: Encounter, chance: Chance) -> list[Site]:
        """The free rooms that it fits, in the order in which to try them."""
        sites = sites_holding(encounter, self.free)
        if distance := encounter.spec.min_from_start:
            sites = [site for site in sites if not site.is_within(distance, self._build.canvas.start)]
        return chance.about("room", encounter.key).shuffled([(site.key, site) for site in sites])

    def roll(self, encounter: Encounter, site: Site) -> Roll | None:
        """The roll it gets in that room; None if every attempt would break a rule."""
        if (encounter, site) not in self._rolls:
            chance = self._build.chance.about("roll", site.id)
            self._rolls[encounter, site] = encounter.sound_roll(chance, self._build.progress)
        return self._rolls[encounter, site][0]

    def refusals(self, encounter: Encounter) -> list[Rejection]:
        """Why each free room that does not hold it does not."""
        rejections = []
        distance = encounter.spec.min_from_start
        start, fitting = self._build.canvas.start, set(sites_holding(encounter, self.free))
        for site in self.free:
            if site not in fitting:
                found = fit(encounter, site)
                rejections.append(Rejection(site.id, found.reason, found.detail))
            elif distance and site.is_within(distance, start):
                detail = f"needs {distance} cells from the start, has {int(site.distance_to(start))}"
                rejections.append(Rejection(site.id, "near-start", detail))
            elif (tried := self._rolls.get((encounter, site))) and tried[0] is None:
                rejections.append(bad_roll_rejection(site.id, tried[1]))
        return rejections

    def rejection(self, encounter: Encounter) -> Rejection:
        """Why no free room takes it."""
        refusals = self.refusals(encounter)
        reason = "bad-roll" if any(each.reason == "bad-roll" for each in refusals) else "no-room"
        rooms = f"of the {counted(len(self.free), 'room')} still free, {misfits_text(refusals)}"
        return Rejection(encounter.id, reason, f"needs {needs_text(encounter)}; {rooms}")

    def room_decisions(self, encounter: Encounter, site: Site, also: Sequence[Rejection] = ()) -> list[Decision]:
        rejected = [*self.refusals(encounter), *also]
        detail = f"{len(self.free) - len(rejected)} of {len(self.free)} free rooms hold it"
        return [Decision("room", site.id, detail, rejected), *redraw_decisions(self._rolls[encounter, site][1])]
