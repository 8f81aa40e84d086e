"""The encounters that a recipe requires, or a caller forces."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from undercroft.core.chance import Chance
from undercroft.core.memo import kept
from undercroft.core.problems import ContentError, RequestError, counted, did_you_mean, quoted
from undercroft.core.trace import Decision, Rejection
from undercroft.engine.build.level_build import Build
from undercroft.engine.placing.encounters.inquiry import note_booking, note_requirements, subject_of
from undercroft.engine.placing.encounters.occupancy import Booking, Occupancy
from undercroft.engine.placing.requirements import note_once, once_requirements
from undercroft.engine.recipe.candidates import candidates_for
from undercroft.engine.recipe.encounter_params import EncounterParams
from undercroft.engine.recipe.matching import cap_slots, crowded, match, rooms_of
from undercroft.engine.recipe.placeholders import Placeholder, fit, needs_text, offer_text
from undercroft.engine.recipe.plan import Plan
from undercroft.engine.run.run_map import DealtOnce
from undercroft.library.kinds.encounters import Encounter
from undercroft.library.models.places import KeyPath


class Need(NamedTuple):
    """One requirement that holds for this level."""

    label: str
    key: KeyPath
    """Where a recipe asks for it. It is empty for a forced encounter."""
    chance: Chance
    candidates: list[Encounter]
    excluded: list[Rejection]
    by_name: bool = True
    once: DealtOnce | None = None
    """How it was dealt to this level, if it comes once a run."""

    @property
    def reason(self) -> str:
        """Why the level must hold it, as the trace says it."""
        if self.once and self.once.opens:
            return f"it is the entrance of the branch '{self.once.opens.id}'"
        return f"the recipe requires {self.label}{' once a run' if self.once else ''}" if self.key else "forced"

    def failure(self, build: Build[EncounterParams], message: str, fix: str) -> ContentError:
        code = "unmet-requirement" if self.key else "does-not-fit"
        return build.failure(code, message, fix, self.key, self.once.asker if self.once else None)


def forced_encounter(build: Build[EncounterParams]) -> Encounter | None:
    source = build.forced("encounters")
    prefab = source and build.plan.compiled(source)
    return prefab if isinstance(prefab, Encounter) else None


def needs_of(build: Build[EncounterParams]) -> tuple[list[Need], list[Decision]]:
    """What this level must hold, and the rolls that decided it."""
    needs: list[Need] = []
    decisions: list[Decision] = []
    if forced := forced_encounter(build):
        needs.append(Need(f"'{forced.id}'", (), build.chance.about("force"), [forced], []))
    rolled = list(build.params.rolled_requirements(build.plan.library, build.chance, build.difficulty))
    note_requirements(build, rolled)
    once = _needs_once(build, decisions)
    for roll in rolled:
        index, requirement, chance, holds = roll
        if not requirement.is_for_encounter or not requirement.applies(build.difficulty, build.flags):
            continue
        decisions += roll.decisions()
        count, key = requirement.count if holds else 0, ("require", index)
        if count and forced and requirement.names(forced):
            needs[0], forced, count = needs[0]._replace(key=key), None, count - 1
        if count:
            candidates, excluded = candidates_for(build.plan, requirement, build.difficulty, build.flags)
            if rationed := [each for each in candidates if each in build.caps.once]:
                candidates = [each for each in candidates if each not in rationed]
                excluded = [*excluded, *map(build.caps.refusal_once, rationed)]
            for own in _chances(chance, count):
                ordered = by_weight(build, candidates, own)
                needs.append(Need(requirement.label, key, own, ordered, excluded, requirement.tag is None))
    if forced and (met := next((need for need in once if forced in need.candidates), None)):
        once.remove(met)
    return needs + once, decisions


def _needs_once(build: Build[EncounterParams], decisions: list[Decision]) -> list[Need]:
    """The needs that `once` requirements give this level. It raises an error for one that no level can hold.

    It also keeps the encounters that they name from being placed for any other reason, and adds to `decisions`.
    """
    needs: list[Need] = []
    plan = build.plan
    for once in once_requirements(build, "encounters"):
        dealt, requirement = once.dealt, once.dealt.requirement
        named = [each for each in _usable(plan) if requirement.names(each)]
        build.caps.ration(named, requirement.label, once.fate, due=requirement.count if once.is_due else 0)
        decisions += once.decisions
        if once.is_due:
            chance = build.chance.about("once", requirement.subject(plan.library), len(needs))
            candidates, excluded = candidates_for(plan, requirement, build.difficulty, build.flags)
            for own in _chances(chance, requirement.count):
                ordered = by_weight(build, candidates, own)
                needs.append(Need(requirement.label, dealt.key, own, ordered, excluded, requirement.tag is None, dealt))
        elif (subject := subject_of(build)) and requirement.names(subject):
            note_once(build, once)
    return needs


def _chances(chance: Chance, count: int) -> list[Chance]:
    """The chance of each copy that a requirement asks for. Raising the `count` leaves the earlier ones as they are."""
    return [chance, *(chance.about("copy", number) for number in range(1, count))]


@kept()
def _usable(plan: Plan[EncounterParams]) -> list[Encounter]:
    """The encounters that the recipe could use, whatever their tags."""
    return plan.usable("encounters", Encounter, any_tags=True)


def book_required(build: Build[EncounterParams], occupancy: Occupancy, needs: Sequence[Need]) -> Iterator[Booking]:
    """Book a room for each need. It yields lazily, so that each trace tells of the rooms that are free by then."""
    forced = forced_encounter(build)
    choices = [{each: occupancy.holding(each, need.chance) for each in need.candidates} for need in needs]
    if forced:
        choices[0][forced] = _forced_rooms(build, occupancy, forced, choices[0][forced])
    allowed = {each: build.caps.left(each) for need in needs for each in need.candidates}
    if forced:
        allowed[forced] = max(allowed[forced], 1)

    # Rolls are made only for the rooms that a matching picks; one that fails is struck out.
    while (matched := match(choices, allowed.__getitem__)) is not None:
        unsound = [(encounter, room) for encounter, room in matched if occupancy.roll(encounter, room) is None]
        if not unsound:
            break
        for each in choices:
            for encounter, room in unsound:
                if room in each.get(encounter, ()):
                    each[encounter].remove(room)
    if matched is None:
        raise _unmatched(build, occupancy, needs, choices, allowed)

    for number, (need, (encounter, room)) in enumerate(zip(needs, matched, strict=True)):
        roll = occupancy.roll(encounter, room)
        assert roll is not None
        link = build.force.link if build.force and forced and not number else None
        decisions = _explained(build, occupancy, need, choices[number], matched[number:]) if build.tracing else []
        booking = Booking(encounter, room, roll, bool(need.key), decisions, link)
        note_booking(build, booking, need.candidates)
        yield booking


def by_weight(build: Build[EncounterParams], candidates: list[Encounter], chance: Chance) -> list[Encounter]:
    """The candidates in the order of a race by weight. Those of weight 0 come last, shuffled."""
    if len(candidates) < 2:
        return candidates
    entrants = build.plan.encounters(build.difficulty, build.flags).entrants
    weighted = chance.about("encounter").race(entrant for entrant in entrants if entrant[2] in candidates)
    return weighted + chance.about("spare").shuffled((e.race_key, e) for e in candidates if e not in weighted)


def _forced_rooms(
    build: Build[EncounterParams], occupancy: Occupancy, encounter: Encounter, holding: list[Placeholder]
) -> list[Placeholder]:
    """The rooms for a forced encounter: the one that the caller named, or those of `holding` that suit a forced link.

    With neither a room nor a link named, any of `holding` will do. A named room that is missing or unfit is an error.
    """
    assert build.force is not None
    room_id, link = build.force.room, build.force.link
    if room_id:
        rooms = {room.id: room for room in occupancy.rooms}
        room_id = room_id if room_id in rooms else build.params.full_room_id(room_id)
        if (room := rooms.get(room_id)) is None:
            hint = did_you_mean(room_id, list(rooms))
            raise RequestError("bad-force", f"This level has no room {quoted(room_id)}. {hint}")
        links = [approach.id for approach in room.approaches]
        if link and link not in links:
            raise RequestError("bad-force", f"{room_id} has no link {quoted(link)}. {did_you_mean(link, links)}")
        found = fit(encounter, room)
        refusal = next((each.detail for each in found.rejected_links if each.id == link), found.detail)
        if refusal:
            message = f"'{encounter.id}' does not fit {room_id}: {refusal}."
            raise build.failure("does-not-fit", message, "Try another room or link.")
        return [room]
    return [s for s in holding if any(link in (None, s.approaches[f.approach].id) for f in fit(encounter, s).links)]


def _explained(
    build: Build[EncounterParams],
    occupancy: Occupancy,
    need: Need,
    choices: dict[Encounter, list[Placeholder]],
    matched: Sequence[tuple[Encounter, Placeholder]],
) -> list[Decision]:
    """Tell the trace why a need got its encounter and room. `matched` has its pair, then later needs' pairs."""
    encounter, room = matched[0]
    rejected = list(need.excluded)
    for other in need.candidates[: need.candidates.index(encounter)]:
        if build.caps.left(other) <= 0:
            rejected.append(build.caps.refusal(other))
        elif not choices[other]:
            rejected.append(Rejection(other.id, "no-room", f"needs {needs_text(other)}"))
        else:
            rejected.append(Rejection(other.id, "crowds-out", "would leave another requirement unmet"))
    reserved = [
        Rejection(taken.id, "reserved", f"is kept for the required '{other.id}'")
        for other, taken in matched[1:]
        if taken in choices[encounter]
    ]
    chosen = Decision("encounter", encounter.id, need.reason, rejected)
    return [chosen, *occupancy.room_decisions(encounter, room, reserved)]


def _unmatched(
    build: Build[EncounterParams],
    occupancy: Occupancy,
    needs: Sequence[Need],
    choices: Sequence[dict[Encounter, list[Placeholder]]],
    allowed: dict[Encounter, int],
) -> ContentError:
    """The error to raise when the needs cannot all be given rooms. It names the needs at fault, and a remedy."""

    def failure(culprits: Sequence[int], message: str, fix: str) -> ContentError:
        return needs[culprits[-1]].failure(build, message, fix)

    for number, need in enumerate(needs):
        subject = f"The {'required' if need.key else 'forced'} encounter, {need.label},"
        capped = [build.caps.refusal(each) for each in need.candidates if allowed[each] <= 0]
        if len(capped) == len(need.candidates):
            reasons = [each.named_clause for each in need.excluded + capped]
            message = f"{subject} cannot appear: {'; '.join(reasons[:4]) or 'no encounter has that tag'}."
            return failure([number], message, "Change the encounter, or narrow the requirement.")
        if not rooms_of(choices[number]):
            wants = "; ".join(f"'{each.id}' needs {needs_text(each)}" for each in need.candidates[:4])
            odd = [r for r in occupancy.refusals(need.candidates[0]) if r.reason in ("no-way-in", "bad-roll")]
            nearest = f" In {odd[0].id}, {odd[0].detail.rstrip('.')}." if odd else ""
            message = f"{subject} fits no room: {wants}, and {offer_text(occupancy.rooms)}.{nearest}"
            return failure([number], message, "Shrink it, or draw a room that holds it.")

    def names(culprits: Sequence[int]) -> str:
        return f"The required encounters {', '.join(needs[number].label for number in culprits)}"

    if culprits := crowded([rooms_of(each) for each in choices]):
        rooms = sorted({room.id for number in culprits for room in rooms_of(choices[number])})
        message = f"{names(culprits)} fit only {counted(len(rooms), 'room')} between them: {', '.join(rooms)}."
        return failure(culprits, message, "Draw more rooms that hold them, or require fewer.")
    culprits = crowded(cap_slots(choices, allowed.__getitem__)) or list(range(len(needs)))
    message = f"{names(culprits)} cannot all be placed within their caps and groups."
    return failure(culprits, message, "Raise a `max_per_map` or `max_per_run`, change a `group`, or require fewer.")
