import re

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import DRAWING, Bench
from tests.support.libraries import HOOK, encounter, grid, manifest, room, write_library

NOOK, QUADRANT = "encounters/nook", "quadrants/hook"


def rows(bench, ref=NOOK):
    return bench.save(ref)["grid"].rstrip("\n")


def start_with(bench, drawing, **keys):
    write_library(bench.folder, {NOOK: encounter(drawing, **keys)})
    bench.open(f"edit/{NOOK}")


def test_each_tool_paints_and_one_drag_is_one_undo(bench):
    start_with(bench, "|")
    stages = [""]

    def then(expected):
        stages.append(grid(expected))
        assert rows(bench) == stages[-1]

    bench.drag((0, 0), (3, 0), (3, 1))
    then("|....\n|   .")
    bench.keys("e")
    bench.drag((1, 0), (2, 0))
    then("|.  .\n|   .")
    bench.keys("l")
    bench.drag((0, 1), (9, 9), (2, 3))
    then("|.  .\n|.  .\n|..\n| ..")
    bench.keys("r")
    bench.page.get_by_label("Filled").uncheck()
    bench.pick("wall")
    bench.drag((0, 0), (4, 3))
    then("|#####\n|#  .#\n|#.  #\n|#####")
    bench.pick("moss")
    bench.keys("g")
    bench.drag((2, 1))
    then("|#####\n|#,,.#\n|#.,,#\n|#####")
    bench.keys("i")
    bench.drag((3, 1))
    bench.keys("o")
    bench.drag((5, 0), (9, 4))
    then("|##### ...\n|#,,.#.. ..\n|#.,,#.   .\n|#####.. ..\n|      ...")
    bench.drag((5, 0), (9, 4), button="right")
    then("|#####\n|#,,.#\n|#.,,#\n|#####")

    bench.drag((0, 6), (9, 9), release=False)
    bench.keys("Escape")
    bench.page.mouse.up()
    for expected in reversed(stages[:-1]):
        bench.keys("Control+z")
        assert rows(bench) == expected
    expect(bench.button("Undo")).to_be_disabled()
    bench.keys("Control+y", "Control+Shift+z")
    assert rows(bench) == stages[2]


def test_a_selection_moves_turns_flips_and_uncovers_what_it_passed_over(bench):
    start_with(bench, "|g.  ,,\n|.#  ,,\n|*.")
    bench.keys("m")
    bench.drag((0, 0), (1, 2))
    bench.drag((0, 0), (4, 0))
    assert rows(bench) == grid("|    g.\n|    .#\n|    *.")
    bench.keys("ArrowLeft", "ArrowLeft", "x")
    assert rows(bench) == grid("|  .g,,\n|  #.,,\n|  .*")
    bench.keys("y", "z")
    assert rows(bench) == grid("|  .#.,\n|  g.*,")
    bench.keys("Delete")
    assert rows(bench) == grid("|    ,,\n|    ,,")


def test_copy_and_paste_as_text_and_between_prefabs(bench):
    start_with(bench, "|x.\n|.#", legend={"x": {"thing": "gem"}})
    bench.keys("Control+a", "Control+x")
    assert (bench.page.evaluate("navigator.clipboard.readText()"), rows(bench)) == ("x.\n.#\n", "")
    write_library(bench.folder, {"encounters/other": encounter("|")})
    bench.open("edit/encounters/other")
    bench.keys("Control+v")
    assert bench.save("encounters/other")["legend"] == {"x": {"thing": "gem"}}
    bench.page.evaluate(r"navigator.clipboard.writeText('g\t\t,\r\n.\t.\t.\r\n')")
    bench.page.mouse.move(*bench.position((2, 1)))
    bench.keys("Control+v")
    assert rows(bench, "encounters/other") == grid("|x.\n|.#g ,\n|  ...")


def test_resizing_and_turning_keep_grid_rooms_and_links_together(bench):
    bench.open(f"edit/{QUADRANT}")
    bench.click("Resize")
    bench.page.keyboard.type("23")
    expect(bench.page.locator("dialog")).to_contain_text("Nothing is cut off")
    bench.keys("Enter")
    saved = bench.save(QUADRANT)
    assert (saved["size"], saved["rooms"][0]["rect"]) == (23, [4, 1, 7, 7])
    bench.open(f"edit/{QUADRANT}")
    bench.keys("x", "z")
    assert bench.save(QUADRANT)["rooms"][0]["rect"] == [15, 12, 7, 7]
    assert [problem.code for problem in undercroft.load(bench.folder).check() if problem.severity == "error"] == []
    bench.keys("z", "z", "z", "x")
    assert bench.save(QUADRANT) == saved


def test_rooms_and_links_are_moved_resized_judged_and_suggested(bench):
    page = bench.page
    bench.open(f"edit/{QUADRANT}")
    bench.keys("a")
    bench.drag((4, 15), (5, 16))
    bench.drag((7.5, 18.5), (8.5, 17.5))
    assert bench.save(QUADRANT)["rooms"][2]["rect"] == [4, 15, 5, 3]
    bench.drag((3, 16), (2, 16))
    expect(page.locator(".rooms .complaint")).to_contain_text("leads nowhere")
    red, green, _ = bench.color((1, 16))
    assert red > 2 * green
    bench.keys("Delete")
    bench.drag((5, 13), (6, 13))
    bench.keys("]")
    assert bench.save(QUADRANT)["rooms"][2]["links"] == [{"id": "north", "side": "north", "at": 2, "width": 2}]
    bench.click("Suggest links")
    bench.click(re.compile(r"\+ north at \d, 3 wide"))
    assert len(bench.save(QUADRANT)["rooms"][2]["links"]) == 2
    expect(page.locator(".problems")).to_have_text("No problems.")


def test_a_chosen_room_lists_what_fits_and_why_the_rest_does_not(bench):
    write_library(
        bench.folder, {"encounters/hall": encounter("|......"), "encounters/wide": encounter("|..", link_width=2)}
    )
    bench.open(f"edit/{QUADRANT}")
    bench.click("small")
    expect(bench.page.locator(".fits button")).to_have_text(["nook3×2"])
    expect(bench.page.locator(".misfit small")).to_have_text(["needs 6×1, has 4×4", "needs a link 2 wide, has 1"])


def test_undo_brings_back_the_document_and_the_preview_exactly(bench):
    bench.open(f"edit/{QUADRANT}")
    original, preview = (bench.folder / f"{QUADRANT}.toml").read_bytes(), bench.digest()
    bench.tab("Properties")
    bench.type("Weight", "250")
    bench.page.locator(".easel footer").click()
    bench.keys("m")
    bench.drag((2, 13), (7, 18))
    bench.drag((4, 15), (5, 15))
    bench.keys("a")
    bench.drag((3, 3))
    bench.keys("Delete")
    saved = bench.save(QUADRANT)
    assert (saved["weight"], [room["rect"] for room in saved["rooms"]]) == (250, [[13, 5, 5, 9], [4, 14, 4, 4]])
    assert bench.digest() != preview
    bench.keys("Control+z", "Control+z", "Control+z")
    expect(bench.button("Undo")).to_be_disabled()
    assert (bench.digest(), bench.save(QUADRANT)["rooms"]) == (preview, HOOK["rooms"])
    assert (bench.folder / f"{QUADRANT}.toml").read_bytes() == original


def test_walls_and_problems_show_on_their_cells_as_one_paints(bench):
    start_with(bench, "|\n| ..\n| ..")
    earth, wall = bench.color((8, 1)), bench.color((3, 1))
    assert earth < wall < (0x77, 0x77, 0x77)
    bench.drag((3, 0))
    expect(bench.page.locator(".problems")).to_contain_text("only diagonally")
    red, green, _ = bench.color((3, 0))
    assert red > 1.5 * green
    expect(bench.page.locator(".veil")).to_contain_text("errors")
    bench.drag((3, 1))
    expect(bench.page.locator(".problems")).to_have_text("No problems.")
    expect(bench.page.locator(".veil")).to_be_hidden()


def test_a_vary_rule_is_made_in_its_form_and_its_bad_roll_is_shown(bench):
    start_with(bench, "|.\n|.\n|.")
    bench.click("Edit rules…")
    bench.click("Add subst")
    bench.page.keyboard.type("?")
    for glyph in "#0":
        bench.click("Add glyph")
        bench.page.keyboard.type(glyph)
    bench.type("Glyph value", "0")
    bench.pick("rule 1, subst")
    bench.drag((0, 1))
    bench.page.get_by_text("show that roll").click()
    red, green, blue = bench.color((0, 1))
    assert min(red, green, blue) > 90
    assert list(bench.save(NOOK)["vary"][0]["into"].items()) == [(".", 1), ("#", 1), ("0", 0)]
    bench.open(f"edit/{NOOK}")
    bench.drag((1, 2))
    assert list(bench.save(NOOK)["vary"][0]["into"]) == [".", "#", "0"]


def test_painting_never_waits_and_a_late_answer_never_wins(bench):
    start_with(bench, "|...")
    held = []
    bench.page.route("**/drafts/preview", lambda route: held.append(route) if not held else route.continue_())
    bench.pick("moss")
    for x in range(3):
        bench.drag((x, 1))
    bench.page.evaluate("new Promise(requestAnimationFrame)")
    assert (rows(bench), len(held)) == ("...\n,,,", 1)
    held[0].continue_()
    arguments = {"options": {"usage": 0, "require": [], "events_per_run": []}, "force": {"prefab": NOOK}}
    assert bench.digest() == undercroft.load(bench.folder).generate("keep", 1, **arguments).digest


def test_the_camera_zooms_at_the_cursor_pans_and_is_sharp(browser, bench):
    with Bench(browser, bench.url, bench.folder, device_scale_factor=2) as dense:
        page = dense.page
        dense.open(f"edit/{QUADRANT}")
        canvas = page.locator(DRAWING)
        assert canvas.evaluate("canvas => canvas.width") == round(2 * canvas.bounding_box()["width"])
        spot, neighbour = dense.position((1, 10)), dense.position((2, 10))
        page.mouse.move(*spot)
        expect(page.locator(".status")).to_have_text("1, 10 · exit")
        page.mouse.wheel(0, -200)
        dense.settle()
        assert dense.position((1, 10)) == pytest.approx(spot, abs=1)
        assert dense.position((2, 10))[0] > neighbour[0] + 5
        page.keyboard.down("Space")
        dense.drag((3, 10), (5, 11))
        page.keyboard.up("Space")
        assert dense.position((1, 10))[0] > spot[0] + 40
        dense.keys("f")
        assert dense.position((1, 10)) == pytest.approx(spot, abs=1)
        expect(dense.button("Undo")).to_be_disabled()
        dense.keys("?")
        expect(page.locator("dialog")).to_contain_text("Ellipse")


def test_keys_wait_for_a_drag_and_act_on_the_chosen_room(bench):
    bench.open(f"edit/{QUADRANT}")
    bench.keys("a")
    bench.drag((3, 3), (3, 2), (3, 3), release=False)
    bench.keys("Delete", "Control+z")
    bench.page.mouse.up()
    bench.drag((4, 15))
    bench.keys("Control+c")
    bench.page.mouse.move(*bench.position((9, 14)))
    bench.keys("Control+v", "Escape", "a")
    bench.drag((10, 15))
    bench.keys("x")
    rooms = bench.save(QUADRANT)["rooms"]
    assert rooms[:3] == HOOK["rooms"]
    assert rooms[3:] == [{"id": "small-2", "rect": [9, 14, 4, 4], "links": [{**HOOK["rooms"][2]["links"][0], "at": 2}]}]


def test_moving_and_flipping_lose_nothing_and_add_no_margin(bench):
    start_with(bench, "|g.\n|.,")
    bench.keys("Control+a", "ArrowLeft", "ArrowUp", "ArrowRight", "Escape", "y")
    assert rows(bench) == " .,\n g."


def test_glyphs_keep_their_meaning_through_a_paste_and_a_change_of_glyph(bench):
    rule = {"op": "subst", "glyphs": "?", "into": {"y": 1}}
    start_with(bench, "|x?", legend={"x": {"thing": "gem"}, "y": {"thing": "coin"}}, vary=[rule])
    bench.keys("Control+c")
    write_library(bench.folder, {"encounters/other": encounter("|\n|x.", legend={"x": {"thing": "lever"}})})
    bench.open("edit/encounters/other")
    bench.keys("Control+v")
    expect(bench.page.locator(".toast")).to_contain_text("x is now A")
    bench.page.locator(".swatch", has_text="coin").dblclick()
    bench.type("Glyph", ".\n")
    expect(bench.page.locator("dialog")).to_contain_text("is taken")
    bench.type("Glyph", "c\n")
    saved = bench.save("encounters/other")
    assert (saved["legend"], saved["vary"]) == (
        {"x": {"thing": "lever"}, "A": {"thing": "gem"}, "c": {"thing": "coin"}},
        [{**rule, "into": {"c": 1}}],
    )


def test_keys_stay_with_an_open_menu_the_side_tabs_and_selected_text(bench):
    page = bench.page
    bench.open(f"edit/{QUADRANT}")
    bench.keys("a")
    bench.drag((4, 15))
    bench.click("File actions")
    bench.keys("ArrowDown", "x", "Delete")
    expect(page.get_by_role("menuitem", name="Duplicate…")).to_be_focused()
    bench.keys("Escape")
    bench.tab("Rooms")
    bench.keys("ArrowRight", "ArrowDown", "Delete")
    expect(page.get_by_role("tab", name="Properties")).to_have_attribute("aria-selected", "true")
    page.locator(".easel footer .hint").select_text()
    bench.keys("Control+c", "Control+v")
    assert page.evaluate("navigator.clipboard.readText()").startswith("This is the south-west quarter")
    expect(bench.button("Undo")).to_be_disabled()

    bench.keys("m")
    bench.drag((1, 10), (3, 10))
    bench.keys("Control+c")
    assert page.evaluate("navigator.clipboard.readText()").strip() == "0.."


def test_a_pattern_has_a_canvas_while_its_form_is_drawing(bench):
    canvas = bench.page.locator(DRAWING)
    bench.create("pattern", "bar")
    expect(canvas).to_be_hidden()
    bench.field("Form").select_option("drawing")
    expect(bench.field("Thickness")).to_have_count(0)
    bench.settle()
    bench.drag((1, 1), (3, 1))
    assert rows(bench, "patterns/bar") == "\n 222"
    bench.field("Form").select_option("veins")
    expect(canvas).to_be_hidden()
    expect(bench.field("Thickness")).to_be_visible()
    bench.keys("Control+z")
    expect(canvas).to_be_visible()


def test_things_on_marks_turn_and_each_kind_takes_what_it_can_hold_of_a_paste(bench):
    pinned, on_mark = {"thing": "coin", "at": [2, 0]}, {"thing": "bench", "on": "seat"}
    floor = {"grid": "s..\n..1", "legend": {"s": {"marks": "seat"}}, "things": [pinned, on_mark]}
    files = {
        "floors/from": floor | {"rooms": [room("den", (5, 1, 2, 2))]},
        "floors/to": {"grid": ""},
        "patterns/to": {"form": "drawing"},
    }
    write_library(bench.folder, files | manifest({"bench": {"size": [2, 1]}}))
    bench.open("edit/floors/from")
    bench.keys("Control+c", "m")
    bench.drag((0, 0), (2, 2))
    bench.keys("z")
    saved = bench.save("floors/from")
    assert saved["grid"].rstrip() == grid("| .s\n| ..\n| 1.")
    assert saved["things"] == [pinned | {"at": [2, 2]}, on_mark | {"turned": True}]

    bench.page.mouse.move(0, 0)
    bench.open("edit/floors/to")
    bench.keys("Control+v")
    saved = bench.save("floors/to")
    assert (saved["things"], saved["rooms"]) == ([on_mark, pinned], files["floors/from"]["rooms"])
    bench.page.mouse.move(*bench.position((0, 6)))
    bench.keys("Control+v", "z")
    saved = bench.save("floors/to")
    assert [each for each in saved["things"] if "on" in each] == [on_mark, on_mark | {"on": "seat-2", "turned": True}]
    assert [entry["marks"] for glyph, entry in saved["legend"].items() if glyph in saved["grid"]] == [
        "seat",
        ["seat-2"],
    ]
    bench.page.mouse.move(0, 0)
    bench.open("edit/patterns/to")
    bench.keys("Control+v")
    expect(bench.page.locator(".toast")).to_contain_text("5 cells, 1 room and 2 things")
    assert bench.save("patterns/to") == {"format": 1, "form": "drawing", "grid": "\n  1\n"}


def test_rooms_are_suggested_on_all_of_a_floors_canvas(bench):
    write_library(bench.folder, {"floors/hall": {"grid": "\n .@.......0.", "legend": {"@": {"start": True}}}})
    bench.open("edit/floors/hall")
    bench.click("Suggest rooms")
    bench.click(re.compile(r"\+ 1:"))
    saved = bench.save("floors/hall")
    assert (len(saved["rooms"]), "width" in saved) == (1, False)
    assert [problem.code for problem in undercroft.load(bench.folder).check() if problem.severity == "error"] == []
