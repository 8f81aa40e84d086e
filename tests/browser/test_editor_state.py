"""The editor shows what its address says, after Back, a reload and an edit in between."""

from playwright.sync_api import expect

from tests.support.libraries import BASE, write_library

SHOWN = """() => ({
    levels: [...document.querySelectorAll(".live canvas")].map(canvas => canvas.dataset.digest),
    choices: [...document.querySelectorAll(".live select")].map(select => select.value),
    chosen: [...document.querySelectorAll("[aria-selected=true], .inspector [aria-pressed=true]")]
        .map(button => button.innerText),
})"""


def shown(bench):
    bench.settle()
    return bench.page.evaluate(SHOWN)


def reloaded(bench):
    bench.page.reload()
    bench.page.wait_for_selector('.live[aria-busy="false"]')
    return shown(bench)


def test_back_and_a_reload_show_the_recipe_depth_and_seed_that_were_shown(bench):
    write_library(bench.folder, {"recipes/tower": BASE["recipes/keep"] | {"depths": 2}})
    bench.open("edit/encounters/nook")
    states = [shown(bench)]
    for act in (
        lambda: bench.field("Preview depth").select_option("4"),
        lambda: bench.click("Roll again"),
        lambda: bench.field("Recipe").select_option("tower"),
    ):
        act()
        states.append(shown(bench))
    assert [state["choices"] for state in states] == [["keep", "1"], ["keep", "4"], ["keep", "4"], ["tower", "2"]]
    assert len({digest for state in states[1:3] for digest in state["levels"]}) == 8
    assert reloaded(bench) == states.pop()
    bench.tab("Legend")
    while states:
        bench.page.go_back()
        assert shown(bench) == states.pop()


def test_an_encounter_that_is_tried_in_a_room_outlasts_a_reload_and_goes_with_the_room(bench):
    bench.open("edit/quadrants/hook")
    whole = shown(bench)
    bench.click("tall")
    bench.page.locator(".inspector button", has_text="nook").click()
    expect(bench.page.locator(".panes figcaption")).to_contain_text("hook / tall")
    bench.page.wait_for_url("**encounter=nook*")
    assert shown(bench) == reloaded(bench) != whole
    bench.page.locator(".easel canvas").focus()
    bench.keys("Delete")
    expect(bench.page.locator(".panes figcaption")).to_be_empty()
    bench.keys("Control+z")
    assert shown(bench) == whole


def test_the_depths_on_offer_follow_a_recipes_draft(bench):
    bench.open("edit/recipes/keep?depth=5")
    bench.type("Depths", "3")
    assert shown(bench)["choices"] == ["keep", "3"]
    expect(bench.page.locator(".veil")).to_be_empty()
    bench.keys("Control+z")
    assert shown(bench)["choices"] == ["keep", "5"]
