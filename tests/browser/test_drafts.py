"""Unsaved work outlives other tabs, and the page follows its file."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.bench import OWN_CONNECTION
from tests.support.libraries import encounter, write_library
from tests.support.server import eventually

NOOK = "encounters/nook"


def delete(bench, ref):
    (bench.folder / f"{ref}.toml").unlink()


def banners(bench):
    return bench.page.locator(".banner:not(:empty)")


def test_the_draft_of_a_closed_tab_outlives_another_tabs_save(bench):
    first = bench.new_tab(f"edit/{NOOK}")
    bench.drag((3, 0))
    bench.new_tab(f"edit/{NOOK}")
    bench.drag((3, 1))
    first.close(run_before_unload=False)
    assert bench.save(NOOK)["grid"] == "*..\n....\n"

    bench.page.reload()
    expect(banners(bench)).to_contain_text("changed on disk")
    bench.click("Compare")
    bench.click("Save mine over it")
    expect(bench.page.locator(".state")).to_have_text("Saved")
    assert bench.file(NOOK)["grid"] == "*...\n...\n"


def test_a_draft_given_up_for_the_disk_is_offered_after_a_reload(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Mine")
    write_library(bench.folder, {NOOK: encounter("|g..", name="Theirs")})
    bench.click("Compare")
    bench.click("Use the one on disk")
    bench.page.reload()
    expect(bench.field("Name")).to_have_value("Theirs")
    bench.click("Show drafts")
    expect(bench.page.locator(".kept-draft")).to_contain_text("Replaced by the version on disk")
    bench.click("Use this draft")
    expect(bench.field("Name")).to_have_value("Mine")
    assert bench.save(NOOK)["name"] == "Mine"
    expect(banners(bench)).to_have_count(0)


def test_a_draft_that_another_tab_saved_is_no_draft(bench):
    first = bench.new_tab(f"edit/{NOOK}")
    bench.type("Name", "Niche")
    bench.new_tab(f"edit/{NOOK}")
    bench.click("Show drafts")
    bench.click("Use this draft")
    expect(bench.field("Name")).to_have_value("Niche")
    bench.save(NOOK)
    expect(first.locator(".state")).to_have_text("Saved")
    bench.open("?folder=drafts")
    expect(bench.page.get_by_text("No unsaved drafts")).to_be_visible()


def test_a_new_file_does_not_open_with_the_draft_of_a_deleted_one(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Old")
    bench.open("")
    bench.act_on("nook", "Delete")
    bench.click("Delete")
    expect(bench.page.locator(f'[data-ref="{NOOK}"]')).to_have_count(0)
    bench.create("encounter", "nook")
    expect(bench.field("Name")).to_have_value("")
    expect(bench.page.locator(".state")).to_have_text("Saved")
    expect(banners(bench)).to_contain_text("1 other draft")


def test_a_file_deleted_from_outside_comes_back_only_when_asked(bench):
    bench.open(f"edit/{NOOK}")
    delete(bench, NOOK)
    expect(bench.page.locator(".state")).to_have_text("Deleted")
    bench.type("Name", "Niche")
    bench.keys("Control+s")
    expect(bench.page.locator("dialog")).to_contain_text("has been deleted")
    assert not (bench.folder / f"{NOOK}.toml").exists()
    bench.page.locator("dialog").get_by_role("button", name="Bring it back").click()
    expect(bench.page.locator(".state")).to_have_text("Saved")
    assert bench.file(NOOK)["name"] == "Niche"
    bench.tab("History")
    expect(bench.page.locator(".revisions button").last).to_contain_text("First seen")


def test_the_page_and_its_draft_follow_a_rename(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Niche")
    bench.api("POST", f"prefabs/{NOOK}/rename", id="alcove")
    bench.page.wait_for_url("**/edit/encounters/alcove")
    expect(bench.field("Name")).to_have_value("Niche")

    (bench.folder / "encounters/alcove.toml").rename(bench.folder / "encounters/bay.toml")
    bench.page.wait_for_url("**/edit/encounters/bay")
    expect(bench.field("Name")).to_have_value("Niche")
    saved = bench.save("encounters/bay")
    assert (saved["name"], saved["key"]) == ("Niche", "nook")
    assert [path.name for path in bench.folder.glob("encounters/*")] == ["bay.toml"]


def test_each_tab_keeps_its_own_draft_through_a_rename(bench):
    slow = bench.new_tab(f"edit/{NOOK}")
    bench.type("Name", "Niche")
    quick = bench.new_tab(f"edit/{NOOK}")
    held = []
    slow.route("**/schemas/*", lambda route: held.append(route))
    quick.route("**/schemas/*", lambda route: held.append(route))
    bench.api("POST", f"prefabs/{NOOK}/rename", id="alcove")
    eventually(lambda: quick.wait_for_timeout(50) or len(held) == 2)
    for page, name, state in ((quick, "", "Saved"), (slow, "Niche", "Unsaved changes")):
        next(route for route in held if route.request.frame.page is page).continue_()
        bench.page = page
        expect(page.locator(".state")).to_have_text(state)
        expect(bench.field("Name")).to_have_value(name)


def test_a_draft_follows_the_rename_of_what_it_uses(bench):
    write_library(bench.folder, {NOOK: encounter("|x.", legend={"x": {"table": "loot"}})})
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Niche")
    bench.open("")
    bench.api("POST", "prefabs/tables/loot/rename", id="spoils")
    bench.open(f"edit/{NOOK}")
    expect(bench.page.locator(".swatch", has_text="spoils").first).to_be_visible()
    expect(banners(bench)).to_have_count(0)
    saved = bench.save(NOOK)
    assert (saved["name"], saved["legend"]) == ("Niche", {"x": {"table": "spoils"}})


def discard(bench):
    bench.click("File actions")
    bench.page.get_by_role("menuitem", name="Discard unsaved changes").click()


def test_undo_takes_back_an_edit_and_not_a_rename_from_elsewhere(bench):
    write_library(bench.folder, {NOOK: encounter("|x.", legend={"x": {"table": "loot"}})})
    bench.open(f"edit/{NOOK}")
    bench.drag((2, 0))
    for table, new_id in (("loot", "spoils"), ("spoils", "hoard")):
        bench.api("POST", f"prefabs/tables/{table}/rename", id=new_id)
        expect(bench.page.locator(".swatch", has_text=new_id)).to_have_count(2)
        if bench.button("Undo").is_enabled():
            bench.keys("Control+z")
        expect(bench.page.locator(".state")).to_have_text("Saved")
        expect(bench.button("Undo")).to_be_disabled()
    bench.keys("Control+y")
    saved = bench.save(NOOK)
    assert (saved["grid"], saved["legend"]) == ("x..\n", {"x": {"table": "hoard"}})


def test_a_discarded_draft_does_not_come_back_with_its_deleted_file(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Bad idea")
    discard(bench)
    bench.type("Weight", "77")
    saved = bench.save(NOOK)
    bench.open("")
    delete(bench, NOOK)
    bench.page.goto(f"{bench.url}edit/{NOOK}")
    bench.click("Restore it")
    expect(banners(bench)).to_contain_text("1 other draft")
    assert bench.file(NOOK) == saved


def test_the_one_on_disk_is_the_one_that_is_there_now(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Mine")
    write_library(bench.folder, {NOOK: encounter("|...", name="One")})
    bench.click("Compare")
    with bench.page.expect_response("**/drafts/follow"):
        write_library(bench.folder, {NOOK: encounter("|...", name="Two")})
    bench.click("Use the one on disk")
    expect(bench.field("Name")).to_have_value("Two")


def test_a_kept_draft_is_listed_under_its_files_new_id(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Bad idea")
    discard(bench)
    bench.open("?folder=drafts")
    bench.api("POST", f"prefabs/{NOOK}/rename", id="alcove")
    expect(bench.page.locator(".deleted a")).to_have_text(["encounters/alcove"])
    bench.create("encounter", "nook")
    expect(banners(bench)).to_have_count(0)


def test_keys_work_in_the_very_frame_in_which_a_dialog_closes(bench):
    bench.open(f"edit/{NOOK}")
    bench.type("Name", "Niche")
    bench.click("Shortcuts")
    bench.page.evaluate("""() => {
        const dialog = document.querySelector("dialog");
        dialog.close();
        for (const press of [{ key: "s", ctrlKey: true }, { key: "l" }])
            dialog.dispatchEvent(new KeyboardEvent("keydown", { ...press, bubbles: true }));
    }""")
    expect(bench.page.locator(".state")).to_have_text("Saved")
    expect(bench.button("Line")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("release", ["bcbcaef", "8bf0434"])
def test_a_draft_that_a_release_left_in_the_browser_opens_and_saves(bench, release):
    """The first release kept one draft under each file's ref. The second gave each draft an id."""
    text, data = (bench.folder / f"{NOOK}.toml").read_text(encoding="utf-8"), bench.file(NOOK)
    etag = bench.context.request.get(f"{bench.url}api/v1/prefabs/{NOOK}", headers=OWN_CONNECTION).headers["etag"]
    saved = {"etag": etag, "text": text, "data": data}
    key, draft = NOOK, {"saved": saved, "now": {"data": data | {"name": "Mine"}, "text": text, "typed": False}}
    if release == "8bf0434":
        key, draft = "draft-1-2", draft | {"ref": NOOK, "saved": saved | {"ref": NOOK}, "since": 0, "at": 1}
    bench.open("")
    store = "([key, text]) => localStorage.setItem(`undercroft:${document.body.dataset.workspace}:${key}`, text)"
    bench.page.evaluate(store, [key, json.dumps(draft)])
    bench.open(f"edit/{NOOK}")
    expect(bench.field("Name")).to_have_value("Mine")
    assert bench.save(NOOK) == data | {"name": "Mine"}
