"""What holds of every level: the five rules, its locks, its caps, its safe start, and for a flow its graph."""

from collections import Counter
from math import dist

from tests.support.proof.judging.graphs import broken_graph
from tests.support.proof.judging.reading import flags_of, is_as_drawn, is_within, refs_in, required_ref, suits
from tests.support.rules import broken_rules, cells_of

_SAFE_DISTANCE = 5


def broken_level(level, files, exits=None):
    """`exits` is their number, if it is known."""
    broken = broken_rules(level, exits=len(level["exits"]) if exits is None else exits)
    broken += [*_lost_keys(level), *_unmet_requirements(level, files), *_broken_caps(level, files)]
    broken += _dangers_at_the_start(level, files)
    return broken or (broken_graph(level, files) if "flow" in level else [])


def _lost_keys(level):
    things = {thing["uid"]: thing for thing in level["things"]}
    if len(things) < len(level["things"]):
        yield "two things have one uid"
    for lock in (each for each in level["locks"] if "uid" in each):
        if lock["uid"] not in things or tuple(lock["key"]) not in cells_of(things[lock["uid"]]):
            yield f"the key of the lock {lock['id']} is not where the lock says"


def _unmet_requirements(level, files):
    """A depth that is handed to a floor has the requirements of no recipe."""
    recipe, placed = files.get(f"recipes/{level['made_by']}", {}), Counter(refs_in(level))
    if is_as_drawn(level, files) or any(f"floors/{each.get('floor')}" in placed for each in recipe.get("handoff", ())):
        return
    for each in recipe.get("require", ()):
        ref, is_sure = required_ref(each), each.get("chance", 100) == 100 and not each.get("once")
        applies = is_within(each.get("depth"), level["difficulty"]) and suits(each, flags_of(level))
        if ref and is_sure and applies and placed[ref] < each.get("count", 1):
            yield f"the required {ref} is missing"


def _broken_caps(level, files):
    """An overworld's caps count for each chunk, and its files are drawn by tier. Each branch gets its entrance."""
    if "chunks" in level:
        return
    branches = (each for file in files.values() for each in file.get("branches", ()))
    entrances = {f"encounters/{each.get('entrance')}" for each in branches}
    for ref, count in Counter(ref for ref in refs_in(level) if ref not in entrances).items():
        file, folder = files[ref], ref.partition("/")[0]
        if folder in ("encounters", "pieces", "machines", "rooms"):
            is_free = folder == "pieces" or (folder == "rooms" and "flow" in level)
            if 0 < file.get("max_per_map", 0 if is_free else 1) < count:
                yield f"{ref} comes {count} times, over its cap"
            if not is_within(file.get("depth"), level["difficulty"]) or not suits(file, flags_of(level)):
                yield f"{ref} comes outside its depths or its flags"


def _dangers_at_the_start(level, files):
    """Only libraries that leave the safe distance as it is are judged."""
    rules = [file for ref, file in files.items() if ref.startswith(("recipes/", "events/", "flows/", "plots/"))]
    if any("min_from_start" in str(each) or each.get("safe_distance", 5) < _SAFE_DISTANCE for each in rules):
        return []
    return [
        f"the {thing['id']} {thing['uid']} is beside the start"
        for thing in level["things"]
        if thing["kind"] in ("hostile", "trap")
        and thing["uid"].startswith(("change/", "budget/", "event/", "machine/", "zone/"))
        and any(dist(cell, level["start"]) < _SAFE_DISTANCE for cell in cells_of(thing))
    ]
