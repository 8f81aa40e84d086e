"""The promise about edits: a level changes only if it has the file, or if the run deals it something else."""

from tests.support.branching import levels_by_place
from tests.support.proof.judging.reading import listed, refs_in, required_ref

UNEXPLAINED = "for no reason"


def changed_levels(old_run, new_run, ref, old_files, new_files):
    """Returns why each level that an edit of `ref` changed was allowed to, by its place, or else `UNEXPLAINED`."""
    old, new = levels_by_place(old_run), levels_by_place(new_run)
    edit = _Edit(ref, (old_run, new_run), (old_files, new_files))
    return {
        place: edit.reason(place, [each[place] for each in (old, new) if place in each]) or UNEXPLAINED
        for place in old | new
        if old.get(place, {}).get("fingerprint") != new.get(place, {}).get("fingerprint")
    }


class _Edit:
    """Each reason is a row of "What an edit changes": the edit must be one that it names, and the level too."""

    def __init__(self, ref, runs, libraries):
        self.ref, self.runs, self.libraries = ref, runs, libraries
        self.folder, _, self.name = ref.partition("/")
        self.recipes = [file for files in libraries for each, file in files.items() if each.startswith("recipes/")]
        self.has_rooms = self.folder in ("quadrants", "floors")

    def reason(self, place, levels):
        reasons = {
            "it has the file": lambda: any(self.ref in refs_in(each) for each in levels),
            "a requirement moved": lambda: self._may_move_once() and self._differs(_dealt_once, place),
            "a unique moved": lambda: any(self._has_unique_of_file(each) for each in levels),
            "a plot moved": lambda: self._is_a_seat() and self._differs(_plot_parts, place),
            "fresh quadrants": lambda: self._deals_quadrants(place, levels),
            "an entrance moved": self._moves_an_entrance,
        }
        return next((words for words, holds in reasons.items() if holds()), None)

    def _differs(self, part, place):
        return part(self.runs[0], place) != part(self.runs[1], place)

    def _may_move_once(self):
        required = (each for recipe in self.recipes for each in recipe.get("require", ()))
        return self.has_rooms or any(required_ref(each) in (self.ref, None) for each in required)

    def _has_unique_of_file(self, level):
        things = self.libraries[0]["library"]["things"]
        names = {name for files in self.libraries for name in _names_reached(files, self.ref)}
        held = {thing["id"].removesuffix("-double") for thing in level["things"]}
        return any("max_per_run" in things.get(name, ()) for name in (held if self.has_rooms else names & held))

    def _is_a_seat(self):
        plots = (file for ref, file in self.libraries[0].items() if ref.startswith("plots/"))
        seats = (name for plot in plots for role in plot["roles"] for name in listed(role.get("floors", [])))
        return self.folder == "floors" and self.name in seats

    def _deals_quadrants(self, place, levels):
        if self.folder != "quadrants" or not any(each.get("fresh_quadrants") for each in self.recipes):
            return False
        above = (level for run in self.runs for level in run["levels"][: place[1] - 1])
        return "quadrants" in levels[0] and bool(place[0] or any(self.ref in refs_in(each) for each in above))

    def _moves_an_entrance(self):
        branches = [each for recipe in self.recipes for each in recipe.get("branches", ()) if "entrance" in each]
        names = {each["id"] for each in branches if self.has_rooms or self.ref == f"encounters/{each['entrance']}"}
        old, new = (
            {(each["id"], each["from"]) for each in run["branches"] if each["id"] in names} for run in self.runs
        )
        return old != new


def _dealt_once(run, place):
    return [each for each in run["dealt"] if each["kind"] == "requirement" and (each["branch"], each["depth"]) == place]


def _plot_parts(run, place):
    level = levels_by_place(run).get(place, {})
    scenes = [each["id"] for plot in run.get("plots", ()) for each in plot["schemes"] if place[1] in each["depths"]]
    return level.get("agents"), level.get("clues"), scenes


def _names_reached(files, ref):
    """Every word of a file, and of the tables and pieces that it names, its glyphs of the shared legend included."""
    file, shared = files.get(ref, {}), files["library"].get("legend", {})
    drawn = file.get("grid", "") + str(file.get("vary", ""))
    names = {*_words(file), *_words([entry for glyph, entry in shared.items() if glyph in drawn])}
    rest = {each: data for each, data in files.items() if each != ref}
    for other, data in rest.items():
        folder, _, name = other.partition("/")
        if folder in ("tables", "pieces") and names & {name, *listed(data.get("tags", []))}:
            names = names | _names_reached(rest, other)
    return names


def _words(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _words(each)
    elif isinstance(value, str):
        yield value
