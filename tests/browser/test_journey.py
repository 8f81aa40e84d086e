"""The tutorial, from an empty library to a shared map, in Chromium and in Firefox."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, Bench
from tests.support.server import UNDERCROFT, launch_chromium, launch_firefox, serving
from tests.support.tutorial import add_a_thing_and_a_table, draw_encounter, draw_quadrant
from undercroft.store.disk.creation import create_library


@pytest.fixture(params=[launch_chromium, launch_firefox])
def browser(request, driver):
    with closing(request.param(driver)) as launched:
        yield launched


def test_from_an_empty_library_to_a_link_that_outlives_edits(browser, tmp_path):
    create_library(tmp_path, empty=True)
    with serving(tmp_path, command=UNDERCROFT) as url, Bench(browser, url, tmp_path) as bench:
        page = bench.page
        bench.open("")
        expect(bench.button("New quadrant")).to_be_visible()
        bench.open("preview")
        expect(page.get_by_role("link", name="Draw a quadrant")).to_be_visible()
        draw_quadrant(bench)
        add_a_thing_and_a_table(bench)
        draw_encounter(bench)

        bench.open("edit/quadrants/elbow")
        bench.click("room-1")
        bench.click("south · 2")
        bench.click(re.compile("^hoard"))
        expect(page.locator(".panes figcaption")).to_have_text(re.compile("^0°.*elbow / room-1"))
        bench.click("east · 1")
        expect(page.locator(".panes figcaption")).to_have_text(re.compile("^270°.*elbow / room-1"))

        library = undercroft.load(tmp_path)
        old = library.generate("garrison", "5").to_dict()
        assert (library.check(), [thing["id"] for thing in old["things"]]) == ([], ["gem", "gem"])
        bench.open("preview?seed=5")
        assert bench.digest(LEVEL) == old["digest"]
        bench.click("Share")
        link = bench.field("Link").input_value()
        assert page.evaluate("navigator.clipboard.readText()") == link

        bench.open("edit/encounters/hoard")
        bench.pick("wall")
        bench.drag((3, 2), (4, 2))
        bench.save("encounters/hoard")
        bench.open("preview?seed=5")
        assert bench.digest(LEVEL) != old["digest"]

    with serving(tmp_path) as url, Bench(browser, url, tmp_path) as bench:
        bench.open("s/" + link.rpartition("/")[2])
        bench.click("Show the difference")
        expect(bench.page.locator(".banner")).to_contain_text("Differences are marked")
        assert bench.digest(LEVEL) == old["digest"]
        bench.tab("Today")
        assert bench.digest(LEVEL) == undercroft.load(tmp_path).generate("garrison", "5").digest
