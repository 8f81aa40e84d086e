"""The manual as the workbench serves it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.manual import BASE, is_alive, served
from undercroft.web.manual.book import all_pages, contents
from undercroft.web.manual.files import files
from undercroft.web.manual.rendering import render

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_no_link_is_dead_and_nothing_comes_from_the_network(site):
    pages = {address: served(site, BASE + address) for address in files()}
    assert len([link for page in pages.values() for link in page.links if "#" in link]) > 300
    dead = [
        (address, link)
        for address, page in pages.items()
        for link in {*page.links, *page.pictures}
        if link.startswith("http://localhost/") and not is_alive(site, link)
    ]
    assert dead == []
    assert [each for page in pages.values() for each in page.pictures if not each.startswith(BASE)] == []
    assert [each for page in pages.values() for each in page.links if ":8000" in each] == []
    assert [address for address, page in pages.items() if len(page.ids) != len(set(page.ids))] == []


def test_a_dead_link_is_noticed(site):
    links = ["manual/runs#stairs", "manual/runs#no-such-heading", "manual/no-such-page", "manual/pictures/none.png"]
    assert [is_alive(site, link) for link in links] == [True, False, False, False]


def test_the_navigation_has_every_page_in_the_order_of_the_readme(site):
    listed = (ROOT / "README.md").read_text(encoding="utf-8").partition("\n## Manual\n")[2]
    titles = re.findall(r"^\| \[(.*?)]", listed, re.MULTILINE)
    assert [entry.title for entry in contents()] == ["Overview", *titles]
    assert {entry.address for entry in contents()} == {page.address for page in all_pages()}
    first, second, third = contents()[:3]
    turns = re.findall(r'rel="(prev|next)" href="(.*?)"', site.get(BASE + second.address).text)
    assert turns == [("prev", first.address), ("next", third.address)]


def test_anchors_are_those_of_github_and_html_stays_text():
    text = (
        "# A\n## What `check` finds\n## 1. Draw, then LÖVE!\n## a\n## max_per_run\n<script>x</script> [a](javascript:x)"
    )
    page = render(text, "docs/page.md")
    anchors = [section.anchor for section in page.sections]
    assert anchors == ["a", "what-check-finds", "1-draw-then-löve", "a-1", "max_per_run"]
    assert "<script" not in page.html and "href" not in page.html


def test_an_example_is_shown_as_text(site):
    shown = site.get(f"{BASE}manual/examples/browser/index.html").text
    assert "&lt;canvas" in shown and "<canvas" not in shown


@pytest.mark.parametrize("path", ["none", "%2e%2e/pyproject.toml", "pictures/..%2f..%2fpyproject.toml", "a%00", "-"])
def test_what_is_not_of_the_manual_is_not_found(site, path):
    reply = site.get(f"{BASE}manual/{path}")
    assert (reply.status_code, "The manual has no page" in reply.text) == (404, True)


@pytest.mark.slow
def test_the_server_starts_without_the_markdown_library():
    script = "import sys, undercroft.cli, undercroft.web.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "undercroft.web.routes.manual" in loaded and "markdown_it" not in loaded
