"""Answers from a traced level: why is this here, and why is that not?

An answer is a `title` and `reasons`. A reason has a `text`, and may name the `step` of the trace
(counted from 1) and the file (`ref`, and a `cell` of its grid) that it comes from.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from undercroft.analysis.overview import describe_entry
from undercroft.core.geometry import Point, Pose, Rect
from undercroft.core.level import Level
from undercroft.core.problems import RequestError, counted
from undercroft.generators.encounters.lots import rooms_of
from undercroft.generators.encounters.sites import fit, needs_text
from undercroft.generators.garrison.layout import lay_out
from undercroft.generators.recipes import plan_of_level
from undercroft.library.encounter import Encounter
from undercroft.library.ids import DRAWN_FOLDERS
from undercroft.library.quadrant import Quadrant
from undercroft.library.snapshot import Snapshot

Json = Mapping[str, Any]
Reason = dict[str, Any]


def explain_cell(library: Snapshot, level: Json, cell: Point) -> dict[str, Any]:
    x, y = cell
    if not Rect(0, 0, level["width"], level["height"]).holds(cell):
        raise RequestError("bad-cell", f"The cell {list(cell)} is outside the level.")
    things = [thing["id"] for thing in level["things"] if thing["at"] == [x, y]]
    tile = level["tiles"][level["rows"][y][x]]["id"]
    reasons = [*_origin(library, level, cell), *_steps_at(level, cell), *_states(level, cell)]
    reasons = reasons or [{"text": "No step touched it."}]
    return {"title": f"{', '.join(things)} on {tile}" if things else tile, "reasons": reasons}


def _origin(library: Snapshot, level: Json, cell: Point) -> Iterator[Reason]:
    yield from _machines_at(level, cell)
    drawn = (each for each in reversed(level["placements"]) if each["prefab"].partition("/")[0] in DRAWN_FOLDERS)
    placement = next((each for each in drawn if Rect(*each["rect"]).holds(cell)), None)
    if placement is None:
        return
    prefab = plan_of_level(library, level).compiled(library.source(placement["prefab"]))
    x, y, _, _ = placement["rect"]
    if isinstance(prefab, Quadrant):
        pose = lay_out(prefab, placement["id"], placement["mirrored"]).pose
    else:
        pose = Pose(prefab.box, placement["turns"], placement["mirrored"], (x, y))
    column, row = pose.source(cell)
    glyph = prefab.drawing.rows[row][column]
    how = f"{counted(placement['turns'], 'quarter turn')}{', mirrored' if placement['mirrored'] else ''}"
    left = "left as earth" if glyph == " " else f"drawn as '{glyph}'"
    text = f"This is cell [{column}, {row}] of {prefab.name} ({placement['id']}, {how}), {left}."
    yield {"text": text, "ref": prefab.ref, "cell": [column, row]}

    for _, decision in _decisions(level):
        if decision["question"] == "vary" and decision["at"] == list(cell):
            glyph = decision["chosen"]
    if glyph in prefab.spec.legend:
        yield {"text": f"In its legend, '{glyph}' is {describe_entry(prefab.spec.legend[glyph])}."}
    elif entry := library.require_manifest().legend.get(glyph):
        yield {"text": f"In the shared legend, '{glyph}' is {describe_entry(entry)}.", "ref": "library"}


def _machines_at(level: Json, cell: Point) -> Iterator[Reason]:
    for machine in level.get("machines", ()):
        for feature in (each for each in machine["features"] if list(cell) in each["cells"]):
            text = f"It is part of the feature '{feature['id']}' of the machine {machine['id']}."
            yield {"text": text, "ref": f"machines/{machine['id']}"}
    for trigger in level.get("triggers", ()):
        if list(cell) in trigger["source"]["cells"] + trigger["target"]["cells"]:
            source, target = trigger["source"]["id"], trigger["target"]["id"]
            yield {"text": f"A trigger: on `{trigger['on']}` of '{source}', `{trigger['effect']}` befalls '{target}'."}
    for quest in level.get("quests", ()):
        for part in (part for part in ("giver", "gate", "objective") if quest[part] == list(cell)):
            yield {"text": f"It is the {part} of the quest {quest['id']}.", "ref": f"quests/{quest['id']}"}
    for overlay in (each for each in level["overlays"] if each["id"] == "chokepoints"):
        for at, size in zip(overlay["data"], overlay["values"], strict=True):
            if at == list(cell):
                yield {"text": f"It is a chokepoint that closes off {counted(size, 'cell')}."}


def _decisions(level: Json) -> Iterator[tuple[int, Json]]:
    for number, step in enumerate(level["trace"], 1):
        for decision in step["decisions"]:
            yield number, decision


def _steps_at(level: Json, cell: Point) -> Iterator[Reason]:
    """Each step that changed the cell or rolled for it."""
    x, y = cell
    glyph = level["roles"]["earth"]
    for number, step in enumerate(level["trace"], 1):
        for decision in step["decisions"]:
            if decision.get("at") == [x, y]:
                outcome = f" It gave {decision['chosen'] or 'nothing'}." if decision["question"] == "thing" else ""
                yield {
                    "text": f"{decision['detail'][0].upper()}{decision['detail'][1:]}.{outcome}",
                    "step": number,
                }
        before = glyph
        for patch in step["patches"]:
            if Rect(patch["x"], patch["y"], len(patch["rows"][0]), len(patch["rows"])).holds(cell):
                glyph = patch["rows"][y - patch["y"]][x - patch["x"]]
        made = [level["tiles"][glyph]["id"]] if glyph != before else []
        made += [thing["id"] for thing in step["things"] if thing["at"] == [x, y]]
        if made:
            yield {"text": f"{step['label']}: {', '.join(made)}.", "step": number}


def _states(level: Json, cell: Point) -> Iterator[Reason]:
    for room in level.get("rooms", ()):
        tenant = room["encounter"]
        if tenant and Rect(*tenant["link"]["rect"]).holds(cell):
            text = (
                f"The link '{tenant['link']['id']}' to {room['id']} was dug here; its entrance is {tenant['entrance']}."
            )
            yield {"text": text, "ref": f"encounters/{tenant['id']}"}
        elif Rect(*room["rect"]).holds(cell):
            if tenant is None:
                yield {"text": f"The placeholder room {room['id']} was not used."}
            else:
                why = "is required" if tenant["required"] else f"was drawn as {tenant['category']}"
                yield {"text": f"The room {room['id']} holds '{tenant['id']}', which {why}."}
    for lock in level["locks"]:
        if list(cell) in lock["cells"]:
            yield {"text": f"It is locked until the key at {lock['key']} is reached."}
        if list(cell) == lock["key"]:
            yield {"text": f"It is the key to {lock['id']}."}
    if list(cell) in level["sealed"]:
        yield {"text": "It is sealed off on purpose."}


def explain_machine(library: Snapshot, level: Json, ref: str) -> dict[str, Any]:
    """Why a level has a machine or a quest, or has not."""
    source = library.source(ref)
    noun, reasons = source.folder.removesuffix("s"), []
    for number, decision in _decisions(level):
        if decision["question"] == noun and decision["chosen"] == source.id:
            reasons.append({"text": f"It was chosen: {decision['detail']}.", "step": number})
        for rejected in decision["rejected"] if decision["question"] in (noun, f"{noun} pool", "site") else ():
            if rejected["id"] == source.id:
                lead = "It cannot be drawn" if "pool" in decision["question"] else "It was drawn, and rolled back"
                reasons.append(
                    {"text": f"{lead}: {rejected['detail'].rstrip('.')}.", "step": number, "code": rejected["reason"]}
                )
    if any(each["id"] == source.id for each in level.get(source.folder, ())):
        return {"title": "It is here", "reasons": reasons or [{"text": "It holds another machine's key.", "ref": ref}]}
    unreached = "Others were ahead of it in the race." if source.folder in level else "This generator has none."
    return {"title": "It is not here", "reasons": reasons or [{"text": unreached, "ref": ref, "code": "outrun"}]}


def explain_absence(library: Snapshot, made: Level, encounter_id: str) -> dict[str, Any]:
    level = made.to_dict()
    source = library.source(f"encounters/{encounter_id}")
    rooms = [room["id"] for room in level["rooms"] if room["encounter"] and room["encounter"]["id"] == encounter_id]
    reasons: list[Reason] = []
    for number, decision in _decisions(level):
        if decision["question"] == "encounter" and decision["chosen"] == encounter_id:
            reasons.append({"text": f"It was chosen: {decision['detail']}.", "step": number})
        for rejected in decision["rejected"] if decision["question"] in ("pool", "encounter") else ():
            if rejected["id"] == encounter_id and not (rooms and decision["question"] == "pool"):
                lead = "It cannot be drawn" if decision["question"] == "pool" else "It was drawn, and turned down"
                text = f"{lead}: {rejected['detail'].rstrip('.')}."
                reasons.append({"text": text, "step": number, "code": rejected["reason"]})
    if rooms:
        return {"title": f"It is here, in {', '.join(rooms)}", "reasons": reasons}

    plan = plan_of_level(library, level)
    encounter = None if plan.unusable(source, any_tags=True) else plan.compiled(source)
    if isinstance(encounter, Encounter) and not reasons:
        reasons.append(_outrun(level, encounter))
    if isinstance(encounter, Encounter) and "chunks" not in level:
        sites = [room.site for room in rooms_of(made)]
        tally = Counter(fit(encounter, site).reason for site in sites)
        misfits = "".join(f"; {count} {reason}" for reason, count in tally.most_common() if reason)
        text = f"It needs {needs_text(encounter)}, and fits {tally['']} of this level's {len(sites)} rooms{misfits}."
        reasons.append({"text": text, "ref": source.ref})
    return {"title": "It is not here", "reasons": reasons}


def _outrun(level: Json, encounter: Encounter) -> Reason:
    category = encounter.spec.category
    winners = [
        room["encounter"]["id"]
        for room in level["rooms"]
        if room["encounter"] and room["encounter"]["category"] == category and not room["encounter"]["required"]
    ]
    if not winners:
        return {
            "text": f"It could have been drawn, but no room went to its category, {category}.",
            "code": "category",
        }
    text = f"It could have been drawn, but the {category} rooms went to those ahead in the race: {', '.join(winners)}."
    return {"text": text, "code": "outrun"}
