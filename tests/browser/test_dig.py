import pytest
from playwright.sync_api import expect

import undercroft
from tests.support.bench import LEVEL, PREVIEW
from tests.support.catalogue import copy_with_every_generator


@pytest.fixture
def folder(tmp_path):
    return copy_with_every_generator(tmp_path / "library")


def test_a_site_shows_its_hardness_its_planet_and_the_haul(bench):
    page, level = bench.page, undercroft.load(bench.folder).generate("dig", 1, 6).to_dict()
    bench.open("preview?recipe=dig&seed=1&depth=6")
    plain = bench.color((1, 38), LEVEL)
    page.get_by_role("checkbox", name="Hardness").click()
    page.reload()
    bench.settle()
    assert bench.color((1, 38), LEVEL) != plain
    page.mouse.move(*bench.position((1, 38), LEVEL))
    expect(page.locator(".readout").first).to_contain_text(f"hardness {level['layers']['hardness'][38][1]}")

    bench.tab("Walk")
    bench.keys("ArrowDown", "ArrowUp", "ArrowDown")
    turns = level["layers"]["hardness"][1][level["start"][0]] + 2
    expect(page.locator(".walk-figures")).to_contain_text(f"Turn {turns} Alert 0.0 Dug 1")

    bench.tab("Gallery")
    expect(page.locator(".gallery .planet")).to_have_count(24)
    expect(page.locator(".gallery .planet").first).to_contain_text(f"density {level['planet']['density']:g}")
    page.go_back()
    expect(page.locator(".walk-figures")).to_contain_text("Dug 1")


def test_a_pattern_is_painted_with_ranks_and_shows_on_four_planets(bench):
    page = bench.page
    bench.create("drawn-pattern", "bar")
    bench.drag((1, 1), (6, 1))
    page.get_by_role("button", name="rank 3").click()
    bench.drag((1, 2), (6, 2))
    bench.settle()
    before = bench.digest()
    bench.save("patterns/bar")
    assert bench.file("patterns/bar")["grid"].split() == ["222222", "333333"]
    page.reload()
    expect(page.locator(PREVIEW).first).to_have_attribute("data-digest", before)
    expect(page.locator(".live figure:visible")).to_have_count(4)


def test_a_survey_plots_yield_against_density(bench):
    bench.open("survey?recipe=dig&seeds=1..6&depth=1..2")
    bench.survey()
    bench.page.get_by_role("button", name="effort", exact=True).click()
    expect(bench.page.get_by_text("The turns that it takes to dig one cell of every row.")).to_be_visible()
    bench.tab("Pictures")
    expect(bench.page.get_by_label("Across")).to_have_value("dig.density")
    expect(bench.page.get_by_label("Up", exact=True)).to_have_value("dig.yield")
