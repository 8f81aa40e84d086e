"""The editor of flows. Its commands and its arrangement are tested in Node, by `tests/web/graph.test.mjs`."""

from playwright.sync_api import expect

from tests.support.bench import LEVEL, PREVIEW
from tests.support.flows import THINGS, TILES, flow_of, plain_room
from tests.support.libraries import MANIFEST, write_library

ABBEY = """format = 1
nodes = [
  { id = "gate", start = true },  # The pilgrims wait here.
  { id = "hall", count = 2, zone = "wing" },
  { id = "crypt", exit = true },
]
edges = [
  { from = "gate", to = "hall" },
  # This one is to be locked.
  { from = "gate", to = "crypt" },
]
zones = [{ id = "wing" }]
"""


def write_abbey(bench):
    rooms = {"rooms/cell": plain_room(5, 5, tags=["small"]), "rooms/nave": plain_room(9, 7)}
    write_library(bench.folder, {"library": MANIFEST | {"tiles": TILES, "things": THINGS}, **rooms})
    (bench.folder / "flows").mkdir(exist_ok=True)
    (bench.folder / "flows/abbey.toml").write_text(ABBEY, encoding="utf-8")


def node(bench, node_id):
    return bench.page.get_by_role("option", name=f"Node {node_id}:")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(bench, start, end):
    mouse = bench.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=3)
    mouse.up()
    bench.settle()


def test_a_flow_is_edited_with_the_pointer(bench):
    write_abbey(bench)
    bench.open("edit/flows/abbey")
    page, first_level = bench.page, bench.digest()
    x, y = middle(node(bench, "hall"))
    drag(bench, (x, y), (x - 110, y))
    assert abs(middle(node(bench, "hall"))[0] - (x - 110)) < 12
    assert bench.digest() == first_level

    # Each room lights its node, and the node lights both rooms of its chain.
    level = bench.api("POST", "drafts/preview", ref="flows/abbey", draft=ABBEY)["level"]
    cells = {area["id"]: area["cells"][0] for area in level["areas"]}
    bench.keys("Escape")
    page.mouse.move(0, 0)
    unlit = {area: bench.color(cell, PREVIEW) for area, cell in cells.items()}
    page.mouse.move(*bench.position(cells["hall#2"], PREVIEW))
    expect(node(bench, "hall")).to_have_attribute("data-lit", "true")
    node(bench, "hall").hover()
    assert {area for area, cell in cells.items() if bench.color(cell, PREVIEW) != unlit[area]} == {"hall", "hall#2"}

    x, y = middle(node(bench, "hall").locator(".dot").nth(1))
    drag(bench, (x, y), (x + 200, y))
    bench.type("Id", "study")
    bench.click("Tag small")
    page.mouse.click(*middle(page.get_by_role("option", name="Edge from gate to crypt")))
    bench.click("Locked")
    expect(bench.field("Key lies in")).to_have_value("study")
    drag(bench, middle(page.locator("[data-key]")), middle(node(bench, "crypt")))
    expect(page.locator("[data-problem=error]")).to_have_accessible_name(
        "Edge from gate to crypt: locked by the iron-key in crypt"
    )
    bench.keys("Control+z")

    page.reload()
    expect(bench.field("Key lies in")).to_have_value("study")
    saved = bench.save("flows/abbey")
    assert saved["edges"][1:] == [
        {"from": "gate", "to": "crypt", "lock": {"key": "iron-key", "at": "study"}},
        {"from": "hall", "to": "study"},
    ]
    assert saved["nodes"][3].items() >= {"id": "study", "zone": "wing", "rooms": "small"}.items()
    path = bench.folder / "flows/abbey.toml"
    text = path.read_text(encoding="utf-8")
    assert "# The pilgrims wait here." in text
    assert "# This one is to be locked." in text

    node(bench, "crypt").click()
    path.write_text(text.replace("nodes = [", 'nodes = [{ id = "porch" },'), encoding="utf-8")
    expect(node(bench, "porch")).to_have_attribute("data-problem", "error")
    expect(node(bench, "crypt")).to_have_attribute("aria-selected", "true")


def test_a_new_flow_is_edited_with_the_keyboard_alone(bench):
    bench.create("flow", "warren")
    assert bench.digest()
    bench.keys("ArrowDown", "ArrowDown", "ArrowDown", "n", "Enter")
    bench.page.keyboard.type("nook")
    bench.keys("Enter", "j", "Home", "Enter", "h", "Home", "Shift+ArrowLeft", "Shift+ArrowLeft", "Control+z")
    saved = bench.save("flows/warren")
    assert saved["edges"][2:] == [{"from": "hall", "to": "nook"}, {"from": "nook", "to": "entrance", "hidden": True}]
    assert saved["nodes"][0]["position"] == [0, 0]
    bench.keys("PageDown", "Delete")
    expect(bench.page.locator(".graph [role=option]")).to_have_count(4)
    bench.open("?folder=flows")
    expect(bench.page.locator(".miniature rect")).to_have_count(4)


def test_the_map_shows_a_flows_zones_and_leads_from_a_room_to_its_node(bench):
    write_library(bench.folder, {"recipes/abbey": {"generator": "flow"}})
    write_abbey(bench)
    areas = bench.api("POST", "generate", recipe="abbey", seed="1")["areas"]
    cells = {area["id"]: area["cells"][0] for area in areas}
    bench.open("preview?recipe=abbey&seed=1")
    plain = {area: bench.color(cell, LEVEL) for area, cell in cells.items()}
    bench.field("Zones").check()
    assert {area for area, cell in cells.items() if bench.color(cell, LEVEL) != plain[area]} == {"hall", "hall#2"}
    bench.drag(cells["hall#2"], canvas=LEVEL)
    bench.page.get_by_role("link", name="Open flows/abbey at this node").first.click()
    expect(node(bench, "hall")).to_have_attribute("aria-selected", "true")


def test_a_seed_that_cannot_be_laid_out_lights_its_node_until_it_can(bench):
    write_abbey(bench)
    write_library(bench.folder, {"recipes/abbey": {"generator": "flow", "width": 20, "height": 20}})
    write_library(bench.folder, {"flows/abbey": flow_of("gate-hall", {"hall": {"rooms": "nave", "count": 9}})})
    bench.open("edit/flows/abbey?picked=nodes.1")
    expect(node(bench, "hall")).to_have_attribute("data-problem", "error")
    expect(bench.page.locator(".easel .complaint")).to_contain_text("the node 'hall")
    bench.keys("Delete")
    expect(bench.page.locator(".graph [data-problem=error]")).to_have_count(0)


def test_a_flow_that_is_only_grown_shows_the_graph_of_its_seed(bench):
    grow = {"path": 5, "branches": 2, "branch_length": 1, "locks": 1, "loops": 1}
    write_library(bench.folder, {"recipes/abbey": {"generator": "flow"}, "flows/wild": {"grow": grow}})
    write_abbey(bench)
    (bench.folder / "flows/abbey.toml").unlink()
    level, page = bench.api("POST", "generate", recipe="abbey", seed="1"), bench.page
    bench.open("edit/flows/wild?seed=1")
    expect(page.locator(".grown .node")).to_have_count(len(level["areas"]))
    expect(page.locator(".grown .edge")).to_have_count(len(level["passages"]))
    expect(page.locator(".grown :is(.pill.start, .pill.exit, [data-key])")).to_have_count(3)
    page.locator(".graph").dblclick(position={"x": 30, "y": 30})
    expect(page.locator(".graph .node")).to_have_count(1)


def test_the_caret_stays_where_it_is_in_the_inspectors_forms(bench):
    write_abbey(bench)
    bench.open("edit/flows/abbey?side=zones")
    bench.click("Add things")
    bench.type("Thing", "-key")
    bench.keys("Home")
    bench.page.keyboard.type("iron")
    assert bench.save("flows/abbey")["zones"][0]["changes"][0]["thing"] == "iron-key"


def test_a_recipes_form_sets_the_cell_of_a_grid_and_takes_it_out_again(bench):
    write_library(bench.folder, {"recipes/abbey": {"generator": "flow"}})
    write_abbey(bench)
    bench.open("edit/recipes/abbey")
    bench.type("width", "13")
    bench.type("height", "9")
    assert bench.save("recipes/abbey")["cell"] == [13, 9]
    bench.type("width", "")
    bench.type("height", "")
    assert "cell" not in bench.save("recipes/abbey")


def test_a_zones_panel_says_why_a_tile_is_no_floor(bench):
    write_abbey(bench)
    bench.open("edit/flows/abbey?side=zones")
    bench.page.get_by_text("must be Passable").get_by_role("link").click()
    bench.page.wait_for_url("**/edit/library")


def test_a_new_node_goes_where_its_edge_crosses_no_node_and_it_covers_no_edge(bench):
    write_abbey(bench)
    places = {"walk": [0, 0], "south": [0, 160], "north": [0, -160], "west": [-200, 0], "east": [400, 0]}
    nodes = {name: {"position": place} for name, place in places.items()}
    write_library(bench.folder, {"flows/abbey": flow_of("walk-south walk-north walk-west walk-east", nodes)})
    bench.open("edit/flows/abbey")
    node(bench, "walk").click()
    bench.keys("n")
    assert bench.save("flows/abbey")["nodes"][-1]["position"] == [200, 120]


def test_the_zones_tab_opens_on_the_zone_of_the_picked_node(bench):
    write_abbey(bench)
    bench.open("edit/flows/abbey?picked=nodes.0")
    bench.click("Put it in a new zone")
    bench.tab("Zones")
    expect(bench.field("Id")).to_have_value("zone-1")
    node(bench, "hall").click()
    bench.tab("Zones")
    expect(bench.field("Id")).to_have_value("wing")
