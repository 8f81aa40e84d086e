"""An edit changes what it shows, and nothing else."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.support.libraries import HOOK, encounter, recipe, write_library

NOOK, QUADRANT = "encounters/nook", "quadrants/hook"
RULES = """\
# About the file.
format = 1
category = "reward"  # On its line.
grid = '''
ab.x
.g*.
'''
legend.x = { thing = "sign", props = { facing = "east" } }

# About a.
[[vary]]
op = "subst"
glyphs = "a"
into = { "." = 1 }

# About b.
[[vary]]
op = "subst"
glyphs = "b"
into = { "," = 1 }
"""


def text_of(bench, ref):
    return (bench.folder / f"{ref}.toml").read_text(encoding="utf-8")


def test_a_comment_goes_with_a_rule_that_is_edited_and_moved(bench):
    write_library(bench.folder, {NOOK: RULES})
    bench.open(f"edit/{NOOK}")
    bench.tab("Vary")
    bench.page.get_by_label("Glyph value").first.fill("7")
    bench.button(re.compile("^Move .*up")).last.click()
    bench.save(NOOK)
    _, first, second = text_of(bench, NOOK).split("# About ")[1:]
    assert re.match(r'b\.\n.*glyphs = "b"', first, re.DOTALL)
    assert re.match(r'a\.\n.*glyphs = "a".*= 7', second, re.DOTALL)


def test_choosing_a_room_ends_the_selection(bench):
    bench.open(f"edit/{QUADRANT}")
    bench.keys("m")
    bench.drag((1, 10), (2, 11))
    bench.keys("ArrowLeft", "ArrowRight")
    bench.click("small")
    bench.keys("x")
    saved = bench.save(QUADRANT)
    assert saved["grid"].rstrip("\n") == HOOK["grid"]
    assert (saved["rooms"][2]["rect"], saved["rooms"][2]["links"][0]["at"]) == ([3, 14, 4, 4], 2)


def test_a_suggested_room_moves_with_the_arrows_after_a_selection(bench):
    write_library(bench.folder, {QUADRANT: HOOK | {"rooms": HOOK["rooms"][:1]}})
    bench.open(f"edit/{QUADRANT}")
    bench.keys("m")
    bench.drag((1, 10), (2, 11))
    bench.keys("ArrowLeft", "ArrowRight")
    bench.click("Suggest rooms")
    bench.click(re.compile(r"^\+ "))
    _, (x, y, *size) = (room["rect"] for room in bench.save(QUADRANT)["rooms"])
    bench.keys("ArrowUp")
    saved = bench.save(QUADRANT)
    assert (saved["grid"].rstrip("\n"), saved["rooms"][1]["rect"]) == (HOOK["grid"], [x, y - 1, *size])


def test_cells_of_the_shared_legend_keep_their_meaning_where_a_rule_has_their_glyph(bench):
    rule = {"op": "subst", "glyphs": "g", "into": {",": 1}}
    write_library(bench.folder, {NOOK: encounter("|gg"), "encounters/other": encounter("|\n|g.", vary=[rule])})
    bench.open(f"edit/{NOOK}")
    bench.keys("Control+c")
    bench.open("edit/encounters/other")
    bench.keys("Control+v")
    expect(bench.page.locator(".toast")).to_contain_text("g is now A")
    saved = bench.save("encounters/other")
    assert (saved["grid"], saved["legend"], saved["vary"]) == ("AA\ng.\n", {"A": {"thing": "guard"}}, [rule])


def test_a_glyph_retyped_in_the_legend_is_redrawn(bench):
    rule = {"op": "subst", "glyphs": "?", "into": {"x": 1}}
    write_library(bench.folder, {NOOK: encounter("|x?", legend={"x": {"thing": "gem"}}, vary=[rule])})
    bench.open(f"edit/{NOOK}")
    bench.tab("Legend")
    bench.type("Legend entry glyph", "q")
    bench.keys("Tab")
    saved = bench.save(NOOK)
    assert (saved["grid"].strip(), list(saved["legend"]), saved["vary"][0]["into"]) == ("q?", ["q"], {"q": 1})


def test_a_range_saves_what_it_shows_and_a_blank_end_is_open(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Depth", "3")
    expect(bench.field("Depth, highest")).to_have_attribute("placeholder", "the last")
    assert bench.save(NOOK)["depth"] == [3, 1000]
    bench.page.reload()
    expect(bench.field("Depth, highest")).to_have_value("")
    bench.type("Depth, highest", "3")
    assert bench.save(NOOK)["depth"] == 3

    bench.create("machine", "pump")
    bench.type("Size, highest", "")
    bench.type("Size", "6")
    shown = int(bench.field("Size, highest").get_attribute("placeholder"))
    saved = bench.save("machines/pump")["size"]
    assert (saved if isinstance(saved, list) else [saved] * 2) == [6, shown]


def test_a_forms_error_stands_at_its_field_in_the_forms_words(bench):
    write_library(bench.folder, {NOOK: RULES})
    bench.open(f"edit/{NOOK}")
    bench.tab("Vary")
    bench.type("Glyphs", "")
    bench.keys("Control+s")
    for place in (".field.error:visible >> nth=-1", ".toast", ".problems"):
        expect(bench.page.locator(place)).to_contain_text("“Glyphs” of rule 2")
    expect(bench.page.locator("body")).not_to_contain_text("vary.1")


def test_a_flip_turns_what_faces_a_way(bench):
    legend = {"x": {"thing": "sign", "props": {"facing": "east"}}}
    write_library(bench.folder, {NOOK: encounter("|x.", legend=legend)})
    bench.open(f"edit/{NOOK}")
    bench.keys("x")
    saved = bench.save(NOOK)
    assert (saved["grid"], saved["legend"]["x"]["props"]) == (".x\n", {"facing": "west"})


@pytest.mark.parametrize("tool", "mai")
def test_a_right_drag_erases_with_any_tool(bench, tool):
    bench.open(f"edit/{QUADRANT}")
    bench.keys(tool)
    bench.drag((4, 11), (6, 11), button="right")
    assert bench.save(QUADRANT)["grid"].split("\n")[11] == " ...   ...."


def random_action(bench, rng, size):
    def cells(count):
        return [(rng.randrange(size[0]), rng.randrange(size[1])) for _ in range(count)]

    def use_tool():
        bench.keys(rng.choice("belrogimmak"))
        bench.drag(*cells(rng.randint(1, 3)), button=rng.choice(["left"] * 5 + ["right"]))

    def press():
        keys = ["x", "y", "z", "Delete", "]", "[", "Escape", "2", "3", "ArrowLeft", "ArrowDown", "ArrowUp"]
        bench.keys(*rng.choices(keys, k=2))

    def paste():
        bench.keys(rng.choice(["Control+c", "Control+x"]))
        bench.page.mouse.move(*bench.position(*cells(1)))
        bench.keys("Control+v")

    def fill_in():
        bench.tab("Properties")
        bench.type(rng.choice(["Name", "Weight"]), str(rng.randint(1, 99)))
        bench.page.locator(".easel footer").click()

    def type_text():
        bench.tab("TOML")
        bench.settle()
        bench.field("TOML text").click()
        bench.keys("Control+Home")
        bench.page.keyboard.type(f"# {rng.randint(1, 99)}\n")
        bench.tab("Draw")
        bench.settle()
        bench.page.locator(".easel footer").click()

    def go_back_and_forth():
        bench.keys(*rng.choices(["Control+z", "Control+y", "Control+s"], k=2))

    rng.choices([use_tool, press, paste, fill_in, type_text, go_back_and_forth], [8, 6, 2, 1, 1, 2])[0]()


@pytest.mark.parametrize(("ref", "size", "seed"), [(NOOK, (6, 4), 1), (NOOK, (6, 4), 2), (QUADRANT, (20, 20), 3)])
def test_undoing_any_actions_gives_the_first_bytes_and_redoing_them_the_last(bench, ref, size, seed):
    quadrant = text_of(bench, QUADRANT).replace("[[rooms]]", "# A room.\n[[rooms]]")
    write_library(bench.folder, {NOOK: RULES, QUADRANT: quadrant})
    first, rng = text_of(bench, ref), random.Random(seed)
    bench.open(f"edit/{ref}")
    for _ in range(40):
        random_action(bench, rng, size)

    def repeat(name, key):
        steps = 0
        while bench.button(name).is_enabled():
            bench.keys(key)
            steps += 1
        bench.save(ref)
        return steps, text_of(bench, ref)

    _, last = repeat("Redo", "Control+y")
    steps, undone = repeat("Undo", "Control+z")
    assert (steps > 10, undone, last != first) == (True, first, True)
    assert repeat("Redo", "Control+y") == (steps, last)


def test_a_floor_can_be_resized_further_than_an_encounter(bench):
    write_library(bench.folder, {"floors/hall": {"grid": "@..", "legend": {"@": {"start": True}}}})
    for ref, most in (("floors/hall", "512"), ("encounters/nook", "256")):
        bench.open(f"edit/{ref}")
        bench.click("Resize")
        expect(bench.page.locator("dialog").get_by_label("Width")).to_have_attribute("max", most)


def test_unticking_the_last_choice_takes_its_key_out(bench):
    change = {"op": "add", "thing": "gem", "count": 1}
    write_library(bench.folder, recipe(changes=[change | {"place": ["room"]}]))
    bench.open("edit/recipes/keep")
    bench.field("room").uncheck()
    assert bench.save("recipes/keep")["changes"] == [change]


def test_filling_one_of_the_keys_that_exclude_each_other_clears_the_others(bench):
    bench.open("edit/recipes/keep")
    bench.unfold()
    bench.click("Add requirement")
    bench.type("Tag", "shrine")
    expect(bench.field("Encounter")).to_have_value("")
    bench.keys("Control+z")
    expect(bench.field("Encounter")).to_have_value("nook")
    bench.type("Room", "cell")
    bench.field("Once").check()
    bench.click("Add things")
    bench.type("Table", "loot")
    expect(bench.field("Thing")).to_have_value("")
    saved = bench.save("recipes/keep")
    assert saved["require"] == [{"room": "cell", "once": True}]
    assert saved["changes"] == [{"op": "add", "count": 1, "table": "loot"}]
