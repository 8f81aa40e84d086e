import json
from itertools import pairwise

from playwright.sync_api import expect

import undercroft
from tests.support.bench import KEYS
from tests.support.layout import assert_readable
from tests.support.libraries import write_library
from tests.support.plots import COUP, plot_files
from tests.support.walker import Walker

LETTER = (
    "A pay slip, much folded, is in the boot of {holder}. It is made out for a year's work by {name}, {role}, "
    "on depth {depth}."
)


def first_run(bench):
    coup = COUP | {"motives": [COUP["motives"][0] | {"letters": LETTER}]}
    library = undercroft.load(write_library(bench.folder, plot_files({"plots/coup": coup})))
    return library, library.run("crypt", 1).to_dict()


def test_the_run_tab_draws_the_network_repairs_it_and_opens_a_clue(bench):
    page, (_, run) = bench.page, first_run(bench)
    (plot,) = run["plots"]
    raider = next(agent for agent in plot["agents"] if agent["role"] == "raider")
    bench.open("preview?recipe=crypt&seed=1&view=run")
    expect(page.locator(".plot circle")).to_have_count(len(plot["agents"]))
    page.get_by_role("checkbox", name=f"{raider['name']}, a raider").click()
    expect(page.locator(".plot circle:is(.hunter, .successor)")).to_have_count(2)
    page.reload()
    expect(page.locator(".plot circle.defeated")).to_have_count(1)
    page.go_back()
    expect(page.locator(".plot circle")).to_have_count(len(plot["agents"]))
    lie = next(clue for clue in plot["clues"] if not clue["truthful"])
    page.locator(".plot .clue.false path:last-of-type").click()
    expect(page.locator(".why:visible")).to_contain_text(lie["text"])


def test_a_plots_form_has_its_network_as_a_live_preview(bench):
    first_run(bench)
    bench.open("edit/plots/coup")
    bench.page.get_by_label("Title", exact=True).first.fill("the usurper")
    expect(bench.page.locator(".plot .names")).to_contain_text("the usurper")
    bench.unfold()
    bench.field("Informants").fill("Go, at once, to {name}.")
    expect(bench.page.locator(".story")).to_contain_text("Go, at once, to ")
    assert bench.save("plots/coup")["texts"] == {"informants": ["Go, at once, to {name}."]}
    bench.create("plot", "fresh")
    expect(bench.page.locator(".plot circle")).to_have_count(2)


def test_walk_mode_keeps_a_journal_and_carries_a_defeat_down(bench):
    page, (library, run) = bench.page, first_run(bench)
    agent = min(run["plots"][0]["agents"], key=lambda each: each["depth"])
    level = run["levels"][agent["depth"] - 1]
    letter = next(clue for clue in level["clues"] if clue["kind"] == "letter" and clue["from"] == agent["id"])
    thing = next(each for each in level["things"] if each["uid"] == agent["uid"])
    walker = Walker(level, through_hidden=False)

    def go(goals):
        before = len(walker.path) - 1
        assert walker.go(goals)
        bench.keys(*(KEYS[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(walker.cells()[before:])))

    bench.open(f"preview?recipe=crypt&seed=1&view=walk&depth={level['depth']}")
    go(walker.reach(thing["at"]))
    bench.button(f"confront {thing['id']}").dblclick()
    expect(page.locator(".walk-log")).to_contain_text(letter["text"])
    assert_readable(bench, ".journal, .walk-log", 390)
    page.get_by_text("Journal (").click()
    assert_readable(bench, ".journal, .walk-log", 960, 1280)
    page.get_by_text("Journal (").click()
    go({walker.index(level["exits"][0])})
    bench.click(f"Go on to depth {level['depth'] + 1}")
    bench.settle()
    flags = [f"defeated-{agent['id']}"]
    assert [each.get("defeated") for each in json.loads(bench.query("walk")[0])["levels"]] == [[agent["id"]], None]
    page.get_by_text("Journal (").click()
    expect(page.locator(".journal")).to_contain_text(letter["text"])
    bench.tab("Map")
    below = library.generate("crypt", 1, level["depth"] + 1, {"flags": flags})
    assert bench.digest('canvas[aria-label="The level"]') == below.digest != run["levels"][level["depth"]]["digest"]
