import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import KEYS, LEVEL, PREVIEW, WALK
from tests.support.libraries import encounter, manifest, recipe, write_library
from tests.support.walker import Walker
from undercroft.analysis.measures.routes import route_figures

CLOCK = {"grace": 10, "ramp": 20, "gentle": 0.1, "steady": 1}
WALL, SECRET, EARTH = (0x77, 0x77, 0x77), (0x99, 0x66, 0xFF), (0, 0, 0)


class Player:
    def __init__(self, bench, drawing, legend, fixture=None, entrance="secret"):
        scene = encounter(drawing, legend=legend, weight=0, entrance={entrance: 1}, link_width=1, min_from_start=14)
        fixtures = [{"thing": "sign", "props": fixture}] if fixture else []
        keys = recipe(usage=0, require=[{"encounter": "nook"}], fixtures=fixtures, clock=CLOCK)
        write_library(bench.folder, {"encounters/nook": scene, **keys})
        self.bench, self.level = bench, undercroft.load(bench.folder).generate("keep", 1).to_dict()
        self.walker = Walker(self.level, through_hidden=True)
        self.things = {thing["id"]: thing["at"] for thing in self.level["things"]}
        cells = [(x, y) for y, row in enumerate(self.level["rows"]) for x, glyph in enumerate(row) if glyph == "="]
        self.secret = cells[0] if cells else None
        self.log = bench.page.locator(".walk-log")

    def walk_beside(self, cell, onto=False):
        before = len(self.walker.path) - 1
        self.walker.go({self.walker.index(cell)} if onto else self.walker.reach(cell))
        path = self.walker.cells()[before:]
        self.bench.keys(*(KEYS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(path)))

    def bump(self, cell):
        x, y = self.walker.cells()[-1]
        self.bench.keys(KEYS[cell[0] - x, cell[1] - y])

    def figures(self):
        turn, alert = re.findall(r"[\d.]+", self.bench.page.locator(".walk-figures").text_content())
        return int(turn), float(alert)


def test_sight_memory_hidden_tiles_pings_and_the_clock(bench):
    player = Player(bench, "|x\n|.", {"x": {"thing": "gem", "props": {"radius": 6}}})
    bench.open("preview?seed=1&view=walk&set=clock.carried=5")
    assert player.figures() == (0, 5)
    assert bench.color((19, 19), WALK) == EARTH
    expect(player.log).to_be_empty()
    player.walk_beside(player.secret)
    expect(player.log).to_contain_text("You notice the ping of the gem")
    assert bench.color(player.secret, WALK) == WALL
    turns = player.walker.turns
    assert player.figures() == (turns, pytest.approx(5 + 1 + 11 + (turns - 30), abs=0.06))
    player.bump(player.secret)
    assert bench.color(player.secret, WALK) == SECRET
    expect(player.log).to_contain_text("You find the secret")
    player.walk_beside(player.level["start"], onto=True)
    bench.page.mouse.move(*bench.position(player.level["start"], WALK))
    for _ in range(2):
        bench.page.mouse.wheel(0, 200)
    assert EARTH < bench.color(player.secret, WALK) < SECRET


@pytest.mark.parametrize(
    ("props", "words", "seen"),
    [
        ({"reveals": "hidden", "alert": 20}, "1 hidden tile revealed, and alert rises by 20", True),
        ({"reveals": "all"}, "the whole map is revealed", True),
        ({"dissolves": "secret"}, "1 secret open", False),
    ],
)
def test_things_reveal_and_dissolve(bench, props, words, seen):
    player = Player(bench, "|.", {}, fixture=props)
    bench.open("preview?seed=1&view=walk")
    player.walk_beside(player.things["sign"])
    _, alert = player.figures()
    player.bump(player.things["sign"])
    expect(player.log).to_contain_text(words)
    assert 0 < player.figures()[1] - alert - props.get("alert", 0) <= 1.05
    bench.keys("e")
    expect(player.log).to_contain_text("nothing here to use")
    player.walk_beside(player.secret)
    assert bench.color(player.secret, WALK) == (SECRET if seen else (0x22, 0x22, 0x22))


def test_a_lock_holds_until_its_key_and_a_loop_leads_to_the_next_visit(bench):
    legend = {
        "D": {"tile": "door", "lock": "cell"},
        "K": {"thing": "lever", "opens": "cell"},
        "x": {"thing": "gem", "props": {"leads": "loop"}},
        "W": {"way_in": True},
    }
    player = Player(bench, "|x##K\n|D##.\n|W...", legend, entrance="floor")
    bench.open("preview?seed=1&view=walk")
    door = player.level["locks"][0]["cells"][0]
    player.walk_beside(door)
    player.bump(door)
    expect(player.log).to_contain_text("It is locked")
    player.walk_beside(player.things["gem"], onto=True)
    turn, alert = player.figures()
    assert turn == player.walker.turns
    bench.click("Loop back to this depth")
    expect(bench.field("Visit")).to_have_value("1")
    expect(bench.field("Depth")).to_have_value("1")
    bench.settle()
    assert player.figures() == (0, alert)


def test_a_share_can_be_walked_and_shows_its_clock(bench):
    player = Player(bench, "|.", {})
    bench.open("preview?seed=1")
    bench.click("Share")
    bench.open(bench.field("Link").input_value())
    bench.tab("Clock")
    turns = [str(route["turns"]) for route in route_figures(player.level)["routes"]]
    expect(bench.page.locator(".clock td:nth-child(2)")).to_have_text(turns)
    expect(bench.page.locator(".clock .mark")).to_have_count(3)
    bench.tab("Walk")
    bench.click("Search")
    player.walk_beside(player.level["exits"][0], onto=True)
    assert player.figures()[0] == player.walker.turns + 1
    expect(bench.page.get_by_text("You are at a way out")).to_be_visible()


def test_radii_patrols_and_routes_are_overlays(bench):
    legend = {str(n): {"thing": "guard", "props": {"route": "r", "stop": n, "radius": 3}} for n in (1, 2)}
    Player(bench, "|1..2", legend)
    bench.open("preview?seed=1")
    pictures = {bench.page.locator(LEVEL).screenshot()}
    for overlay in ("Radii", "Patrols", "Dash", "Required", "Full clear"):
        bench.field(overlay).check()
        bench.settle()
        pictures.add(bench.page.locator(LEVEL).screenshot())
    assert len(pictures) == 6


def test_an_event_is_made_in_its_form_forced_and_seen_in_the_run(bench):
    page = bench.page
    write_library(bench.folder, recipe(events_per_run=[0, 100]))
    bench.create("event", "damp")
    plain = bench.digest(PREVIEW)
    bench.click("Change tiles")
    page.keyboard.type("floor")
    bench.type("Into", "moss")
    assert bench.save("events/damp")["changes"] == [{"op": "retile", "tiles": ["floor"], "into": "moss"}]
    library = undercroft.load(bench.folder)
    forced = library.generate("keep", 1, force={"prefab": "events/damp"}).digest
    assert bench.digest(PREVIEW) == forced != plain

    bench.open("preview?seed=1")
    bench.field("Event").select_option("damp")
    assert bench.digest(LEVEL) == forced
    page.goto(f"{bench.url}run?seed=1")
    run = library.run("keep", 1)
    expect(page.locator(".run canvas")).to_have_count(5)
    assert [each.get_attribute("data-digest") for each in page.locator(".run canvas").all()] == [
        x.digest for x in run.levels
    ]
    expect(page.locator(".run .badge")).to_have_text(["damp"])
    bench.click(re.compile("Depth 4"))
    expect(page.locator(LEVEL)).to_have_attribute("data-digest", run.levels[3].digest)


def test_a_big_thing_is_used_from_beside_any_of_its_cells(bench):
    organ = {"kind": "terminal", "glyph": "O", "color": "#ff00ff", "size": [3, 3], "props": {"alert": 20}}
    nook = encounter("O..\n...\n...\n...", legend={"O": {"thing": "organ"}})
    scene = manifest({"organ": organ}) | {"encounters/nook": nook}
    level = undercroft.load(write_library(bench.folder, scene)).generate("keep", 1).to_dict()
    (x, y), walker = level["things"][0]["at"], Walker(level, through_hidden=True)
    walker.go({walker.index((x + 2, y + 2))})
    bench.open("preview?seed=1&view=walk")
    bench.keys(*(KEYS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(walker.cells())), "e")
    expect(bench.page.locator(".walk-log")).to_contain_text("alert rises by 20")
