"""Links that were made earlier."""

import pytest
from playwright.sync_api import expect

from tests.support.bench import LEVEL, Bench
from tests.support.format_2 import ANSWERS, NAMES, copy_with_database
from tests.support.server import serving_forked


def test_revoking_a_link_that_was_sent_before_says_so_and_asks(bench):
    old_link = bench.page.get_by_text("This is an old link")
    bench.open("preview?recipe=keep&seed=7")
    bench.click("Share")
    link = bench.field("Link").input_value()
    expect(old_link).to_have_count(0)
    bench.open("preview?recipe=keep&seed=7")
    for answer, status in (("Cancel", 200), ("Revoke the link", 404)):
        bench.click("Share")
        expect(old_link).to_have_count(1)
        assert bench.field("Link").input_value() == link
        bench.click("Revoke")
        expect(bench.page.get_by_role("dialog", name="Revoke this link?")).to_contain_text("This is an old link")
        bench.click(answer)
        expect(bench.page.locator("dialog")).to_have_count(0)
        assert bench.context.request.get(link).status == status


@pytest.fixture
def old_bench(browser, tmp_path):
    folder = copy_with_database(tmp_path / "library")
    with serving_forked(folder) as url, Bench(browser, url, folder) as opened:
        yield opened


def test_what_an_earlier_version_shared_is_shown_as_it_was(old_bench):
    page, banner = old_bench.page, old_bench.page.locator(".banner")

    def shown(name, query=""):
        old_bench.open(f"s/{NAMES['shares'][name]}?{query}")
        page.wait_for_selector("[data-compared]")
        return ANSWERS[f"shares/{NAMES['shares'][name]}"]

    for name, words in (("level", "generator changed"), ("trailing space", "trimmed"), ("blank seed", "no longer")):
        level = shown(name, "step=999")["level"]
        expect(page.locator(LEVEL).first).to_have_attribute("data-digest", level["digest"])
        expect(banner).to_contain_text("This is the map as it was shared.")
        expect(banner).to_contain_text(words)
    level = shown("run", "view=map&depth=2")["levels"][1]
    expect(page.locator(LEVEL).first).to_have_attribute("data-digest", level["digest"])
    shown("play")
    expect(page.get_by_text("go-to 2,1 once")).to_be_visible()
    old_bench.open(f"survey?job={NAMES['survey']}")
    expect(page.get_by_text("Another version of Undercroft made this survey")).to_be_in_viewport()
