import re

from playwright.sync_api import expect

from tests.support.libraries import encounter, recipe, write_library

NOOK = "encounters/nook"


def test_a_draft_survives_a_reload_and_a_closed_tab(bench):
    bench.open(f"edit/{NOOK}")
    bench.drag((3, 0))
    bench.type("Name", "Niche")
    bench.page.reload()
    expect(bench.field("Name")).to_have_value("Niche")
    bench.page.close(run_before_unload=False)
    bench.page = bench.context.new_page()
    bench.open("")
    expect(bench.page.locator(f'[data-ref="{NOOK}"]')).to_contain_text("unsaved")
    bench.open(f"edit/{NOOK}")
    assert "name" not in bench.file(NOOK)
    saved = bench.save(NOOK)
    assert (saved["name"], saved["grid"]) == ("Niche", "*...\n...\n")


def test_fifty_quick_saves_leave_the_last_on_disk(bench):
    bench.open(f"edit/{NOOK}")
    bench.field("Name").click()
    for number in range(50):
        bench.keys(str(number % 10), "Control+s")
    expect(bench.page.locator(".state")).to_have_text("Saved")
    assert bench.file(NOOK)["name"] == "0123456789" * 5
    expect(bench.page.locator("dialog, .banner:not(:empty)")).to_have_count(0)


def test_an_outside_change_appears_and_a_stale_save_offers_both(bench):
    page = bench.page
    bench.open(f"edit/{NOOK}")
    write_library(bench.folder, {NOOK: encounter("|...", name="Pulled")})
    expect(bench.field("Name")).to_have_value("Pulled")

    bench.type("Name", "Mine")
    write_library(bench.folder, {NOOK: encounter("|g..", name="Theirs")})
    expect(page.locator(".banner:not(:empty)")).to_contain_text("changed on disk")
    bench.keys("Control+s")
    expect(page.locator("dialog .removed").first).to_contain_text("g..")
    expect(page.locator("dialog .added").last).to_contain_text("Mine")
    expect(page.locator("dialog img")).to_be_visible()
    assert bench.file(NOOK)["name"] == "Theirs"
    bench.click("Use the one on disk")
    expect(bench.field("Name")).to_have_value("Theirs")
    bench.keys("Control+z")
    expect(bench.field("Name")).to_have_value("Mine")

    write_library(bench.folder, {NOOK: encounter("|gg.", name="Theirs again")})
    bench.keys("Control+s")
    bench.click("Save mine over it")
    expect(page.locator(".state")).to_have_text("Saved")
    assert bench.file(NOOK)["name"] == "Mine"

    bench.tab("History")
    expect(page.locator(".revisions button")).to_contain_text(["Saved here", *["Changed outside"] * 3, "First seen"])
    page.locator(".revisions button").nth(1).click()
    expect(page.locator(".revision .added").first).to_contain_text("gg.")
    expect(page.locator(".revision img")).to_be_visible()
    bench.click("Restore")
    expect(page.locator(".revisions button").first).to_contain_text("Restored")
    assert bench.file(NOOK)["name"] == "Theirs again"


def test_text_and_canvas_edit_one_draft_and_keep_its_comments(bench):
    page, path = bench.page, bench.folder / f"{NOOK}.toml"
    path.write_text("# Keep me.\nformat = 1\ncategory = 'reward'\ngrid = '''\n..\n", encoding="utf-8")
    bench.open(f"edit/{NOOK}")
    expect(page.locator(".gutter .error")).to_have_text("5")
    bench.keys("Control+s")
    bench.field("TOML text").click()
    bench.keys("Control+End")
    page.keyboard.type("'''\nweight = 3  # And me.\n")
    expect(page.locator(".problems")).to_have_text("No problems.")
    bench.tab("Draw")
    expect(bench.field("Weight")).to_have_value("3")
    bench.drag((2, 0))
    bench.tab("TOML")
    expected = "# Keep me.\nformat = 1\ncategory = 'reward'\ngrid = '''\n...\n'''\nweight = 3  # And me.\n"
    expect(bench.field("TOML text")).to_have_value(expected)
    bench.save(NOOK)
    assert path.read_text(encoding="utf-8") == expected


def test_a_malformed_value_is_marked_and_kept_but_not_saved(bench):
    bench.open("edit/recipes/keep")
    bench.type("Usage", "lots")
    expect(bench.page.locator(".field.error")).to_contain_text("Usage")
    bench.keys("Control+s")
    expect(bench.page.locator(".toast")).to_contain_text("Not saved")
    expect(bench.field("Usage")).to_have_value("lots")
    bench.type("Usage", "10")
    bench.type("Usage, at the last depth", "90")
    bench.click("Add category")
    bench.page.keyboard.type("reward")
    bench.click("Add requirement")
    bench.page.keyboard.type("nook")
    saved = bench.save("recipes/keep")
    assert (saved["usage"], saved["mix"], saved["require"]) == ([10, 90], {"reward": 1}, [{"encounter": "nook"}])


def test_the_library_page_searches_filters_and_acts_on_files(bench):
    page = bench.page
    write_library(
        bench.folder, {"encounters/ruin": encounter("|.Q", category="risk", tags=["old"], notes="A collapsed hall")}
    )
    bench.open("")
    cards = page.locator(".card h3")
    expect(page.locator('[data-ref="encounters/ruin"] .badge')).to_have_text("1 error")
    expect(page.locator('[data-ref="quadrants/hook"] img')).to_have_js_property("naturalWidth", 140)
    bench.type("Search", "collapsed")
    expect(cards).to_have_text(["ruin"])
    bench.type("Search", "")
    bench.field("category").select_option("reward")
    expect(cards).to_have_text(["nook"])
    page.go_back()
    expect(cards).to_have_count(5)

    bench.act_on("ruin", "Disable")
    expect(page.locator('[data-ref="encounters/ruin"] .badge')).to_have_text("disabled")
    bench.act_on("loot", "Rename")
    expect(page.locator("dialog")).to_contain_text("also renamed in 1 other file. No level changes.")
    page.keyboard.type("Big Loot\n")
    expect(page.locator("dialog")).to_contain_text("Try 'big-loot'")
    bench.type("Id", "spoils\n")
    bench.act_on("spoils", "Delete")
    expect(page.locator("dialog li")).to_contain_text(["library"])
    bench.click("Delete")
    expect(cards).to_have_count(4)
    bench.click(re.compile("^Deleted"))
    page.locator(".deleted").get_by_role("button").click()
    expect(page.get_by_text("Nothing is deleted")).to_be_visible()
    assert (bench.file("tables/spoils")["key"], bench.file("library")["legend"]["*"]) == ("loot", {"table": "spoils"})
    bench.click(re.compile("^Everything"))
    bench.act_on("nook", "Duplicate")
    bench.keys("Enter")
    page.wait_for_url("**/edit/encounters/nook-copy")


def test_names_and_notes_stay_text(bench):
    markup = "<img src=x id=injected>"
    write_library(bench.folder, {NOOK: encounter("|...", name=markup, notes=markup, category=markup, tags=[markup])})
    for path in ("", "preview?seed=1&step=8&overlays=rooms", "edit/quadrants/hook"):
        bench.open(path)
        if path.startswith("edit"):
            bench.click("big")
        expect(bench.page.get_by_text(markup).locator("visible=true").first).to_be_visible()
        expect(bench.page.locator("#injected")).to_have_count(0)


def test_with_every_file_deleted_each_page_says_what_to_do(bench):
    for path in bench.folder.glob("*/*.toml"):
        path.unlink()
    for path, words in (("", "New recipe"), ("preview", "New recipe"), ("edit/library", "Add one in the library")):
        bench.open(path)
        expect(bench.page.get_by_text(words).first).to_be_visible()
    bench.page.goto(f"{bench.url}edit/{NOOK}")
    bench.click("Restore it")
    expect(bench.page.locator("dialog")).to_contain_text("draws from 'loot', and there is no such table")
    bench.click("Restore")
    expect(bench.field("Category")).to_have_value("reward")


def test_two_tabs_keep_their_own_drafts(bench):
    first = bench.page
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "First")
    bench.page = bench.context.new_page()
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Second")
    bench.save(NOOK)
    bench.page = first
    first.reload()
    expect(bench.field("Name")).to_have_value("First")


def test_untouched_values_and_comments_outlive_painting_and_undo(bench):
    path = bench.folder / f"{NOOK}.toml"
    text = (
        "format = 1\ncategory = 'a'\ngrid = '''\nx?\n'''\nlegend.x.props = { id = 5313719195296785585, f = 1.0 }\n"
        "\n# Why.\n[[vary]]\nop = 'subst'\nglyphs = '?'\ninto = { x = 1 }\n"
    )
    path.write_text(text, encoding="utf-8")
    bench.open(f"edit/{NOOK}")
    bench.drag((2, 0))
    bench.tab("Vary")
    bench.page.locator(".key-vary > .collection > .item > .icon").click()
    assert "vary" not in bench.save(NOOK)
    bench.keys("Control+z")
    bench.save(NOOK)
    assert path.read_text(encoding="utf-8") == text.replace("x?", "x?.")


def test_a_name_that_is_taken_swallows_nothing(bench):
    bench.open("edit/library")
    bench.click("Add thing")
    bench.page.keyboard.type("coin")
    bench.keys("Tab")
    expect(bench.field("Thing name")).to_have_value("coin-2")
    things = bench.save("library")["things"]
    assert (things["coin"]["glyph"], list(things["coin-2"])) == ("$", ["color"])


def test_a_saved_branch_is_renamed_from_the_form_and_its_rules_follow(bench):
    rule = {"changes": [{"op": "add", "thing": "coin", "count": 1, "branch": "side"}]}
    game = bench.file("recipes/keep") | rule | {"branches": [{"id": "side", "recipe": "keep", "depths": 1}]}
    write_library(bench.folder, {"recipes/game": game, "events/spill": rule})
    bench.open("edit/recipes/game")
    branch_id = bench.page.locator(".key-branches .key-id input")
    branch_id.click()
    expect(bench.page.locator("dialog")).to_contain_text(re.compile("also renamed in 1 other file.*its levels change"))
    bench.type("New name", "cellar\n")
    expect(branch_id).to_have_value("cellar")
    assert [bench.file(ref)["changes"][0]["branch"] for ref in ("recipes/game", "events/spill")] == ["cellar"] * 2


def test_a_thing_is_renamed_from_the_form_and_unsaved_changes_follow(bench):
    page = bench.page
    bench.open("edit/library")
    bench.field("Moves").select_option("8")
    bench.click("Rename coin")
    expect(page.locator("dialog")).to_contain_text(re.compile("also renamed in 1 other file.*those levels change"))
    bench.type("New name", "penny\n")
    expect(bench.button("Rename penny")).to_be_visible()
    assert (bench.file("tables/loot")["entries"][0]["thing"], "moves" in bench.file("library")) == ("penny", False)

    page.get_by_label("Glyph", exact=True).nth(3).click()
    expect(page.locator("dialog")).to_contain_text("levels that have it may change")
    bench.type("New glyph", "_\n")
    expect(page.get_by_label("Glyph", exact=True).nth(3)).to_have_value("_")
    assert bench.file(NOOK)["grid"] == "*__\n___\n"
    expect(page.locator(".banner:not(:empty)")).to_have_count(0)
    saved = bench.save("library")
    assert (saved["moves"], list(saved["things"])[1], saved["tiles"]["floor"]["glyph"]) == (8, "penny", "_")
    bench.keys("Control+z")
    saved = bench.save("library")
    assert ("moves" in saved, list(saved["things"])[1]) == (False, "penny")


def test_saving_over_another_tabs_thing_says_what_breaks_and_renames_nothing(bench):
    bench.open("edit/library")
    bench.click("Add thing")
    bench.page.keyboard.type("wolf")
    theirs = bench.file("library")
    theirs["things"]["bat"] = {}
    write_library(bench.folder, {"library": theirs, "tables/loot": {"entries": [{"thing": "bat"}]}})
    bench.keys("Control+s")
    expect(bench.page.locator("dialog li")).to_contain_text([re.compile("tables/loot.*'bat'")])
    bench.click("Save mine over it")
    expect(bench.page.locator(".state")).to_have_text("Saved")
    assert bench.file("tables/loot")["entries"] == [{"thing": "bat"}]


def test_a_version_from_before_a_rename_is_restored_as_it_was_or_with_todays_names(bench):
    path = bench.folder / "tables/loot.toml"
    first = path.read_bytes()
    bench.api("POST", "library/rename", sort="things", name="coin", to="penny")
    bench.open("edit/tables/loot?view=history")
    for choice, wanted in (("as it was", first), ("with today's names", first.replace(b"coin", b"penny"))):
        path.write_bytes(first.replace(b"coin", b"penny") + b"# Later.\n")
        expect(bench.page.locator(".revisions button").first).to_contain_text("Changed outside")
        bench.click(re.compile("^First seen"))
        bench.settle()
        bench.click("Restore")
        expect(bench.page.locator("dialog")).to_contain_text(re.compile("penny.*As it was, 1 file would have"))
        bench.click(f"Restore {choice}")
        expect(bench.page.locator(".revisions button").first).to_contain_text("Restored")
        assert path.read_bytes() == wanted


def test_a_resize_through_a_room_says_so(bench):
    write_library(bench.folder, recipe(require=[{"encounter": "nook"}]))
    bench.open("edit/quadrants/hook")
    bench.click(re.compile("^Resize"))
    bench.type("Size", "19")
    expect(bench.page.locator("dialog")).to_contain_text(
        re.compile("cuts the room 'big' from 7×7 to 6×7.*recipes/keep")
    )
