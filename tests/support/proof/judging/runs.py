"""What holds of a whole run: its map, keys before locks, its caps, and what comes once and in order."""

from collections import Counter

from tests.support.branching import broken_run_promises, is_on_every_way, levels_by_place, places_with
from tests.support.proof.judging.reading import flags_of, is_as_drawn, is_within, listed, refs_in, required_ref, suits
from tests.support.rules import cells_of, cells_where, on_or_beside, reachable


def broken_run(run, files):
    """It does not judge each level by itself. `broken_level` does."""
    recipe = files[f"recipes/{run['levels'][0]['recipe']}"]
    broken = [*broken_run_promises(run), *_wrong_branches(run, recipe, files), *_late_keys(run)]
    broken += [*_over_caps(run, files), *_wrong_once_requirements(run, recipe), *_wrong_once_changes(run, recipe)]
    return [*broken, *_lost_parts_of_plots(run)]


def _lost_parts_of_plots(run):
    for part in (each for plot in run.get("plots", ()) for each in (*plot["agents"], *plot["clues"])):
        level = run["levels"][part["depth"] - 1]
        reached = reachable(level, cells_where(level, lambda tile: tile["passable"]))
        cells = [cell for thing in level["things"] if thing["uid"] == part["uid"] for cell in cells_of(thing)]
        if not any(on_or_beside(level, reached, cell) for cell in cells):
            yield f"{part['id']} of a plot cannot be reached on depth {part['depth']}"


def _wrong_branches(run, recipe, files):
    made, flags = {each["id"]: each for each in run["branches"]}, flags_of(run["levels"][0])
    waiting, groups = [(None, each) for each in recipe.get("branches", ())], Counter()
    for parent, wanted in waiting:
        name, own = wanted["id"], files[f"recipes/{wanted['recipe']}"]
        if not (branch := made.pop(name, None)):
            if (
                wanted.get("chance", 100) == 100
                and "group" not in wanted
                and suits(wanted, flags)
                and _has_a_depth(run, parent, wanted, files)
            ):
                yield f"the branch {name} is missing"
            continue
        waiting += [(name, each) for each in own.get("branches", ())]
        groups.update(listed(wanted.get("group", [])))
        stairs = [each for each in levels_by_place(run)[parent, branch["from"]]["stairs"] if each["branch"] == name]
        held = {
            "flags": suits(wanted, flags),
            "place": branch["parent"] == parent and is_within(wanted.get("from"), branch["from"]),
            "length": is_within(wanted.get("depths", own.get("depths", 10)), len(branch["levels"])),
            "way out": branch["rejoins"] == wanted.get("rejoins"),
            "lock": {each["key"] for each in stairs if each["direction"] == "down"} == {wanted.get("key")},
        }
        yield from (f"the branch {name} has the wrong {what}" for what, is_kept in held.items() if not is_kept)
    yield from (f"no recipe asks for the branch {name}" for name in made)
    yield from (f"{count} branches are of the group {name}" for name, count in groups.items() if count > 1)


def _has_a_depth(run, parent, branch, files):
    """Whether some level of its parent can take a branch's stairs, and leaves it room to rejoin."""
    line = [level for (name, _), level in levels_by_place(run).items() if name == parent]
    early = [
        each for each in line[: len(line) - branch.get("rejoins", 0)] if is_within(branch.get("from"), each["depth"])
    ]
    return any("chunks" not in each and not is_as_drawn(each, files) for each in early)


def _late_keys(run):
    """Each locked branch has a key of its own on the level that the run names, where it needs no secret."""
    levels, wanted = levels_by_place(run), Counter()
    for branch in (each for each in run["branches"] if each["key"]):
        place = branch["key"]["branch"], branch["key"]["depth"]
        wanted[place, branch["key"]["thing"]] += 1
        if not is_on_every_way(run, place, (branch["parent"], branch["from"])):
            yield f"a way to the branch {branch['id']} goes round its key"
    for (place, key), count in wanted.items():
        level = levels[place]
        ways = cells_where(level, lambda tile: (tile["passable"] and not tile["hidden"]) or tile.get("diggable"))
        reached = reachable(level, ways)
        if sum(each["id"] == key and on_or_beside(level, reached, each["at"]) for each in level["things"]) < count:
            yield f"{place} lacks a {key} that needs no secret"


def _over_caps(run, files):
    """A key of a branch comes whatever its cap, and an overworld's caps count for each chunk."""
    keys = Counter(each["key"]["thing"] for each in run["branches"] if each["key"])
    for name, thing in files["library"]["things"].items():
        if "max_per_run" in thing and len(places := places_with(run, name)) > max(thing["max_per_run"], keys[name]):
            yield f"the unique {name} comes on {places}"
    placed = Counter(ref for level in levels_by_place(run).values() if "chunks" not in level for ref in refs_in(level))
    yield from (f"{ref} comes {n} times" for ref, n in placed.items() if 0 < files[ref].get("max_per_run", 0) < n)


def _suits_level(rule, level):
    lines = listed(rule.get("branch", level["branch"] or "main"))
    return is_within(rule.get("depth"), level["difficulty"]) and (level["branch"] or "main") in lines


def _wrong_once_requirements(run, recipe):
    levels, found = levels_by_place(run), {}
    rules = [each for each in recipe.get("require", ()) if each.get("once") and required_ref(each)]
    for rule in rules:
        ref = required_ref(rule)
        found[ref.partition("/")[2]] = places = [place for place, level in levels.items() if ref in refs_in(level)]
        is_sure = rule.get("chance", 100) == 100 and not {"when", "unless"} & {*rule}
        if len(places) > 1 or (is_sure and not places and _cannot_lapse(rule, run)):
            yield f"{ref} should come once, and comes on {places}"
        yield from (f"{ref} may not come on {place}" for place in places if not _suits_level(rule, levels[place]))
    for rule in (each for each in rules if each.get("after") in found):
        earlier, name = found[rule["after"]], required_ref(rule).partition("/")[2]
        for place in found[name]:
            if not any(each != place and is_on_every_way(run, each, place) for each in earlier):
                yield f"{name} on {place} is not after {rule['after']} on {earlier}, on every way"


def _cannot_lapse(rule, run):
    """What comes once lapses in a run that has none of its branches, or whose flags call its branch off."""
    lines = {"main", *(each["id"] for each in run["branches"])}
    return not flags_of(run["levels"][0]) and lines.intersection(listed(rule.get("branch", "main")))


def _wrong_once_changes(run, recipe):
    """The things that a `once` change names lie on the one level that it was dealt to."""
    levels = levels_by_place(run)
    for change in (each for each in recipe.get("changes", ()) if each.get("once") and each["op"] == "add"):
        name = change.get("thing")
        dealt = [(each["branch"], each["depth"]) for each in run["dealt"] if each["id"] == f"add {name}"]
        if len(dealt) > 1 or any(not _suits_level(change, levels[place]) for place in dealt):
            yield f"the change that adds {name} once is dealt to {dealt}"
        yield from (f"{place} lacks its {name}" for place in dealt if place not in places_with(run, name))
