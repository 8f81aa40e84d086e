"""The manual in a browser, and the links to it from where the work is."""

import re

import pytest
from playwright.sync_api import expect


def followed(bench, link):
    """Follows a link into its new tab, and gives the heading or the row that it leads to."""
    with bench.context.expect_page() as opened:
        link.click()
    target = opened.value.locator(":target")
    expect(target).to_be_in_viewport()
    text = target.inner_text()
    opened.value.close()
    return text


def test_a_search_by_keyboard_is_in_the_address_and_back_returns_to_it(bench):
    bench.open("")
    bench.page.get_by_role("link", name="Manual", exact=True).click()
    bench.page.get_by_role("button", name="Copy").first.wait_for()
    bench.page.keyboard.type("/bad-roll\n")
    expect(bench.page).to_have_url(re.compile(r"/manual\?q=bad-roll$"))
    expect(bench.page.locator(".hits mark").first).to_have_text("bad-roll")
    bench.page.locator(".hits a").first.press("Enter")
    expect(bench.page.locator("tr:has(:target)")).to_be_in_viewport()
    bench.page.go_back()
    expect(bench.field("Search the manual")).to_have_value("bad-roll")


def test_on_a_phone_pages_unfold_and_code_is_copied(bench):
    bench.page.set_viewport_size({"width": 390, "height": 844})
    bench.open("manual")
    link = bench.page.locator("#Pages").get_by_role("link", name="Workbench")
    expect(link).to_be_hidden()
    bench.click("Pages")
    link.click()
    bench.button("Copy").first.click()
    expect(bench.button("Copied")).to_be_visible()
    assert bench.page.evaluate("navigator.clipboard.readText()").startswith("undercroft serve")


def test_help_from_a_form_a_problem_and_a_dialog_leaves_unsaved_work_alone(bench):
    bench.open("edit/recipes/keep")
    bench.unfold()
    bench.type("Usage", "250")
    assert followed(bench, bench.page.get_by_title("Help: Budgets")) == "Budgets"
    assert followed(bench, bench.page.locator(".problems .error .help").first) == "bad-value"
    expect(bench.field("Usage")).to_have_value("250")
    expect(bench.page.get_by_text("Unsaved changes", exact=True)).to_be_visible()
    bench.open("?new=tables")
    bench.page.keyboard.type("loot")
    assert followed(bench, bench.page.locator("dialog .help")) == "Tables"
    expect(bench.field("Id")).to_have_value("loot")


def test_the_help_beside_tabs_follows_the_tab(bench):
    bench.open("survey")
    bench.tab("Compare")
    assert followed(bench, bench.page.locator(".tab-row .help")) == "Comparing"


@pytest.mark.parametrize(("path", "code"), [("preview?recipe=none", "unknown-recipe"), ("s/none", "unknown-share")])
def test_an_empty_page_links_to_its_code(bench, path, code):
    bench.page.goto(bench.url + path)
    assert followed(bench, bench.page.locator(".read-more:visible")) == code
