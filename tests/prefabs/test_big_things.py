"""Things of more than one cell."""

import json
from collections import Counter
from xml.etree import ElementTree

import pytest
import tcod
from PIL import Image

import undercroft
from tests.support.dungeons import caves, dungeon_files, machine
from tests.support.foreign import imported
from tests.support.libraries import codes, encounter, levels, make_library, manifest, recipe, write_library
from tests.support.rules import broken_rules, cells_of, cells_where, replay
from tests.support.runs import things_of, tile_at
from undercroft.core.canvas import Canvas

WYRM = {"wyrm": {"kind": "hostile", "glyph": "W", "color": "#ff00ff", "size": [3, 2]}}
ON_MOSS = {"W": {"thing": "wyrm", "tile": "moss"}}
DEN = "W,,.\n,,,.\n...."


def files(drawing=DEN, legend=ON_MOSS, **keys):
    nook = encounter(drawing, legend=legend, max_per_map=0)
    return manifest(WYRM) | recipe(usage=100, **keys) | {"encounters/nook": nook}


def wyrms(made):
    """Each has open cells to itself."""
    found = []
    for level in made:
        assert broken_rules(level) == []
        opened = cells_where(level, lambda tile: tile["passable"])
        taken = Counter([*map(tuple, [level["start"], *level["exits"]])])
        taken.update(cell for thing in level["things"] for cell in cells_of(thing))
        for wyrm in things_of(level, "wyrm"):
            assert sorted(wyrm["size"]) == [2, 3]
            assert all(opened[y, x] and taken[x, y] == 1 for x, y in cells_of(wyrm))
            found.append(wyrm)
    return found


def test_it_turns_and_mirrors_with_its_prefab():
    made = levels(make_library(files()), 15, trace=True)
    assert {tuple(wyrm["size"]) for wyrm in wyrms(made)} == {(3, 2), (2, 3)}
    for level in made:
        assert {tile_at(level, cell) for wyrm in things_of(level, "wyrm") for cell in cells_of(wyrm)} == {"moss"}
        assert replay(level) == (level["rows"], level["things"])


@pytest.mark.parametrize("drawing", ["W..\n.#.\n...", ".W.\n...\n...", "...\nW..", "W. \n...\n..."])
def test_drawn_over_a_wall_or_the_edge_it_is_an_error(drawing):
    assert codes(make_library(files(drawing))) == ["thing-too-big"]


def test_turned_swaps_its_sides():
    assert codes(make_library(files("W.\n..\n.."))) == ["thing-too-big"]
    assert wyrms(levels(make_library(files("W.\n..\n..", {"W": {"thing": "wyrm", "turned": True}})), 3))


def test_a_roll_that_walls_it_in_is_redrawn():
    every = files("W.?.\n....\n....")
    every["encounters/nook"]["vary"] = [{"op": "subst", "glyphs": "?", "into": {"#": 1, ".": 1}}]
    assert len(wyrms(levels(make_library(every), 10))) > 20


@pytest.mark.parametrize(("drawing", "fits"), [("B..\n...\n...", True), ("..B\n...\n...", False)])
def test_a_table_gives_it_only_where_there_is_room(drawing, fits):
    beasts = {"tables/beasts": {"entries": [{"thing": "wyrm", "weight": 90}, {"thing": "guard"}]}}
    made = levels(make_library(files(drawing, {"B": {"table": "beasts"}}) | beasts), 10)
    assert bool(wyrms(made)) == fits
    for level in made:
        filled = sum(bool(room["encounter"]) for room in level["rooms"])
        assert len(things_of(level, "wyrm") + things_of(level, "guard")) == filled


def test_a_change_adds_it_where_there_is_room():
    changes = [{"op": "add", "thing": "wyrm", "count": 6}]
    assert len(wyrms(levels(make_library(files("...", changes=changes)), 10))) == 60


def test_a_swap_leaves_what_has_no_room_round_it():
    changes = [{"op": "swap", "which": ["guard"], "thing": "wyrm"}]
    made = levels(make_library(files("g#g..\n.#...\n.....", changes=changes)), 10)
    assert wyrms(made)
    assert all(things_of(level, "guard") for level in made)


def test_swapping_many_things_into_big_ones_goes_through_the_things_once(monkeypatch):
    passes = []

    class Watched(list):
        def __iter__(self):
            passes.append(len(self))
            return super().__iter__()

    def watched_init(canvas, *arguments, init=Canvas.__init__):
        init(canvas, *arguments)
        canvas._things = Watched()

    monkeypatch.setattr(Canvas, "__init__", watched_init)
    legend = {"@": {"start": True}, "g": {"table": "guards"}}
    hall = {"grid": "\n".join(["@" + "." * 58 + "0", *["g.." * 20, "." * 60] * 10]), "legend": legend}
    swap = {"op": "swap", "which": ["guard"], "thing": "wyrm", "min_from_start": 0}
    lair = {"generator": "drawn", "floors": ["hall"], "changes": [swap]}
    own = {"floors/hall": hall, "recipes/lair": lair, "tables/guards": {"entries": [{"thing": "guard"}]}}
    library = make_library(manifest(WYRM) | own)
    level = library.generate("lair", 1, trace=True).to_dict()
    assert len(wyrms([level])) == 200
    assert replay(level) == (level["rows"], level["things"])
    assert 0 < len(passes) < 50


def test_a_machine_places_it_where_there_is_room():
    every = dungeon_files({"machines/den": machine({"thing": "wyrm", "count": 2})}, machines=2, usage=0)
    every["library"] = every["library"] | {"things": every["library"]["things"] | WYRM}
    assert len(wyrms(caves(make_library(every), 10, 2))) >= 10


@pytest.mark.parametrize("size", [[0, 1], [2], [2, 17], 2, [1.5, 2]])
def test_a_bad_size_is_refused(size):
    problems = make_library(manifest({"wyrm": WYRM["wyrm"] | {"size": size}})).check()
    assert any("size" in problem.key for problem in problems)


def test_it_has_its_size_in_every_picture_and_export(cli, tmp_path):
    folder = write_library(tmp_path / "library", files())
    found = things_of(undercroft.load(folder).generate("keep", 1).to_dict(), "wyrm")
    rects = sorted([*each["at"], *each["size"]] for each in found)
    cells = {cell for wyrm in found for cell in cells_of(wyrm)}
    for suffix in ("txt", "tmx", "ldtk", "png", "xp", "gif"):
        assert cli("generate", "keep", "--seed", 1, "--library", folder, "-o", f"level.{suffix}")[0] == 0

    rows = (tmp_path / "level.txt").read_text(encoding="utf-8").splitlines()
    assert {(x, y) for y, row in enumerate(rows) for x, glyph in enumerate(row) if glyph == "W"} == cells
    objects = ElementTree.parse(tmp_path / "level.tmx").iterfind("objectgroup/object")
    boxes = [
        [float(each.get(key, 0)) / 16 for key in ("x", "y", "width", "height")] for each in objects if each.get("gid")
    ]
    assert sorted([x, y - height, width, height] for x, y, width, height in boxes if width > 1) == rects
    layers = json.loads((tmp_path / "level.ldtk").read_bytes())["levels"][0]["layerInstances"]
    entities = [each for layer in layers for each in layer["entityInstances"] if each["__identifier"] == "wyrm"]
    assert sorted([*each["__grid"], each["width"] / 16, each["height"] / 16] for each in entities) == rects
    on_top = tcod.console.load_xp(tmp_path / "level.xp", order="C")[1].ch.tolist()
    assert {(x, y) for y, row in enumerate(on_top) for x, code in enumerate(row) if code == ord("W")} == cells
    with Image.open(tmp_path / "level.gif") as film:
        film.seek(film.n_frames - 1)
        side, last = 8, film.convert("RGB")
    # A GIF has a palette, so its colours are only near.
    for x, y, width, height in rects:
        assert last.getpixel(((x + width) * side - 1, (y + height) * side - 1)) == pytest.approx((255, 0, 255), abs=8)
    with Image.open(tmp_path / "level.png") as image:
        side, pixels = image.width // 40, image.convert("RGB").load()
        inked = {
            (x // side, y // side)
            for x in range(image.width)
            for y in range(image.height)
            if pixels[x, y] == (255, 0, 255)
        }
    assert inked <= cells
    assert all(len(inked & {*cells_of(wyrm)}) > 1 for wyrm in found)


@pytest.mark.parametrize("way", ["freeze", "tmx"])
def test_it_comes_back_in_a_floor(cli, tmp_path, way):
    folder = write_library(tmp_path / "library", files() | {"recipes/kept": {"generator": "drawn"}})
    asked = ("keep", "--seed", 1, "--library", folder)
    if way == "freeze":
        assert cli("freeze", *asked, "--id", "kept")[0] == 0
    else:
        assert (
            cli("generate", *asked, "-o", f"kept.{way}")[0] == cli("import", f"kept.{way}", "--library", folder)[0] == 0
        )
    library = undercroft.load(folder)
    made = library.generate("keep", 1), library.generate("kept", 1, force={"prefab": "floors/kept"})
    before, after = (sorted(map(cells_of, things_of(level.to_dict(), "wyrm"))) for level in made)
    assert before == after != []


@pytest.mark.parametrize(("drawing", "lying"), [("WWW.\nWWW.\n....", {}), ("WW.\nWW.\nWW.\n...", {"turned": True})])
def test_its_cells_in_a_text_file_are_one_thing(drawing, lying):
    outcome, data = imported("den.txt", drawing, make_library(manifest(WYRM)))
    ((glyph, entry),) = data["legend"].items()
    assert (outcome.reason, entry, data["grid"].count(glyph)) == (None, {"thing": "wyrm"} | lying, 1)
