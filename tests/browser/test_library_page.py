import re

from playwright.sync_api import expect

from tests.support.layout import faults_on_screen
from tests.support.libraries import encounter, recipe, write_library
from undercroft.store.disk.creation import create_library

NOOK = "encounters/nook"


def test_a_copy_is_told_from_its_original_by_its_name_and_id(bench):
    write_library(bench.folder, {NOOK: encounter("|...", name="Niche")})
    bench.open("?folder=encounters")
    bench.api("POST", f"prefabs/{NOOK}/duplicate", id="twin")
    expect(bench.page.locator(".card")).to_contain_text(
        [re.compile("Niche.*nook"), re.compile(r"Niche \(copy\).*twin")]
    )


def test_folders_with_files_come_before_the_empty_ones(bench):
    bench.open("")
    sections = bench.page.locator(".results section")
    expect(sections.last.locator(".invitation")).to_be_visible()
    are_empty = sections.evaluate_all("all => all.map(each => Boolean(each.querySelector('.invitation')))")
    assert are_empty == sorted(are_empty) != [True] * len(are_empty)


def test_a_deleted_file_whose_id_is_taken_comes_back_under_another(bench):
    bench.open("")
    bench.api("POST", f"prefabs/{NOOK}/duplicate", id="twin")
    bench.act_on("nook", "Delete")
    bench.click("Delete")
    bench.act_on("twin", "Rename")
    bench.type("Id", "nook\n")
    bench.click(re.compile("^Deleted"))
    bench.click("Restore as…")
    bench.keys("Enter")
    bench.click("Restore with today's names")
    expect(bench.page.get_by_text("Nothing is deleted")).to_be_visible()
    bench.open("edit/encounters/nook-old?view=history")
    expect(bench.page.locator(".revisions button")).to_contain_text(["Restored", "Deleted", "First seen"])


def test_a_double_click_restores_once(bench):
    bench.open("?folder=deleted")
    (bench.folder / f"{NOOK}.toml").unlink()
    bench.button("Restore").dblclick()
    expect(bench.page.get_by_text("Nothing is deleted")).to_be_visible()
    expect(bench.page.locator(".toast")).to_have_text([re.compile("Restored")])


def test_a_restore_shows_though_no_poll_saw_the_file_missing(bench):
    state = bench.api("GET", "state")
    bench.page.route("**/api/v1/state", lambda route: route.fulfill(json=state))
    (bench.folder / f"{NOOK}.toml").unlink()
    bench.open("?folder=deleted")
    bench.click("Restore")
    expect(bench.page.get_by_text("Nothing is deleted")).to_be_visible()


def test_disabling_a_file_with_conflict_markers_names_them(bench):
    write_library(bench.folder, {NOOK: "format = 1\n<<<<<<< ours\nweight = 1\n=======\nweight = 2\n>>>>>>> theirs\n"})
    bench.open("")
    bench.act_on("nook", "Disable")
    expect(bench.page.locator(".toast")).to_contain_text(re.compile("cannot be disabled.*conflict"))


def test_a_bulk_import_has_one_undo(bench):
    bench.open("")
    files = [{"name": f"{name}.txt", "mimeType": "text/plain", "buffer": b"...\n...\n"} for name in "abc"]
    with bench.page.expect_file_chooser() as chooser:
        bench.click("Import…")
    chooser.value.set_files(files)
    bench.page.locator("dialog").get_by_role("button", name=re.compile("^Import")).click()
    expect(bench.page.get_by_role("dialog", name="Imported 3 of 3")).to_be_visible()
    bench.open("?folder=imports")
    bench.click("Undo")
    expect(bench.page.locator(".toast")).to_contain_text("3 files deleted")
    assert [path.stem for path in bench.folder.glob("encounters/*")] == ["nook"]


def test_an_undo_and_a_delete_say_first_what_they_break(bench):
    bench.api("POST", "import", files=[{"name": "den.txt", "text": "...\n...\n"}])
    holder = encounter("|PP.\n|PP.\n|...", legend={"P": {"piece": "altar"}})
    shrine = {"grid": "..\n..", "tags": ["altar"]}
    write_library(bench.folder, {NOOK: holder, "pieces/shrine": shrine} | recipe(require=[{"encounter": "den"}]))
    bench.open("")
    bench.act_on("shrine", "Delete")
    expect(bench.page.locator("dialog li")).to_contain_text([re.compile(f"{NOOK}.*'altar'")])
    bench.open("?folder=imports")
    bench.click("Undo")
    expect(bench.page.locator("dialog li")).to_contain_text([re.compile("recipes/keep.*'den'")])
    assert (bench.folder / "encounters/den.toml").exists()
    bench.click("Undo the import")
    expect(bench.page.locator(".toast")).to_contain_text("1 file deleted")


def test_an_empty_library_offers_the_monastery_and_takes_it_back(warm_pages, tmp_path):
    create_library(tmp_path / "blank", empty=True)
    with warm_pages.serving(tmp_path / "blank") as bench:
        bench.open("")
        expect(bench.button("Start from the starter")).to_be_visible()
        assert faults_on_screen(bench) == []
        bench.button("Start from the monastery").dblclick()
        expect(bench.page.locator(".sample canvas")).to_be_visible()
        expect(bench.page.get_by_text("This library is empty")).to_have_count(0)
        expect(bench.page.locator(".toast.failed")).to_have_count(0)
        assert bench.file("recipes/monastery")["depths"] == 10
        bench.click(re.compile("^Imports"))
        bench.page.locator(".results").get_by_role("button", name="Undo").click()
        bench.page.go_back()
        expect(bench.button("Start from the starter")).to_be_visible()
