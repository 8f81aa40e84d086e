"""What the monastery promises, judged from a run's JSON."""

from pathlib import Path

from tests.support.branching import is_on_every_way, levels_by_place, places_with
from tests.support.plots import broken_plot_promises, misplaced
from tests.support.proof.judging.reading import refs_in
from tests.support.runs import things_of

MONASTERY = Path(__file__).parents[2] / "libraries/monastery"
FLOORS = {1: "floors/garth", 5: "floors/chapterhouse", 10: "floors/sanctum"}
CLOISTERS, CAVES = (2, 4, 6, 9), (3, 7, 8)
RELICS = ("bell", "psalter", "shroud")
WINGS = {"library": "boards", "flooded": "shallows"}


def _has_wing(level, zone, floor):
    cells = [cell for area in level["areas"] if area["zone"] == zone for cell in area["cells"]]
    tiles = {level["tiles"][level["rows"][y][x]]["id"] for x, y in cells}
    return floor in tiles and tiles.isdisjoint({"floor", *WINGS.values()} - {floor})


def broken_monastery(run):
    """The promises that a run does not keep. The proof's judges test what holds of any run."""
    levels, [ossuary], [plot] = levels_by_place(run), run["branches"], run["plots"]
    main = {depth: level for (branch, depth), level in levels.items() if branch is None}
    shops, last = places_with(run, "pedlar"), (None, 10)
    [abbot] = things_of(main[10], "abbot")
    held = {
        "ten depths": list(main) == list(range(1, 11)),
        "its three floors": all(ref in refs_in(main[depth]) for depth, ref in FLOORS.items()),
        "peace in the garth and the chapterhouse": not any(
            thing["kind"] in ("hostile", "trap") for depth in (1, 5) for thing in main[depth]["things"]
        ),
        "both wings in each cloister": all(
            _has_wing(main[depth], *wing) for depth in CLOISTERS for wing in WINGS.items()
        ),
        "caves between them": all(main[depth]["made_by"] == "caves" for depth in CAVES),
        "an ossuary behind a key that leads back": (ossuary["key"]["thing"], ossuary["rejoins"]) == ("bone-key", 1),
        "two shops": len(set(shops)) == len(shops) == 2 and all(is_on_every_way(run, each, last) for each in shops),
        "wares in each shop": all(any("price" in each["props"] for each in levels[at]["things"]) for at in shops),
        "each relic once": all(len(places_with(run, relic)) == 1 for relic in RELICS),
        "the abbot as the villain": abbot["uid"] == plot["agents"][0]["uid"] and not main[10]["exits"],
        "clues that lead to him": not broken_plot_promises(plot) and not misplaced(run),
    }
    return [promise for promise, is_kept in held.items() if not is_kept]
