"""Each kind of problem, form, dialog and empty page links to a place in the manual that explains it."""

import re
from collections import Counter
from pathlib import Path

import pytest

from tests.support.manual import BASE, is_alive
from tests.support.problem_codes import problem_codes
from undercroft.core.extensions.registry import Extension
from undercroft.engine.finish.keys import shared_keys
from undercroft.engine.generator import generators, help_on
from undercroft.formats.schemas import json_schema
from undercroft.library.kind import kinds
from undercroft.library.manifest import MANIFEST_KIND
from undercroft.web.manual.book import page_at

ROOT = Path(__file__).parents[2]
FOR_PLUGINS = Extension(name="any").help


def sources(*patterns):
    return {path: path.read_text(encoding="utf-8") for pattern in patterns for path in ROOT.glob(pattern)}


def calls_of(name):
    """The place and the text of each call of a function in the workbench's scripts. Bundles have no manual."""
    for path, text in sources("static/**/*.js").items():
        for call in re.finditer(rf"(?<![\w.])(?<!function ){name}\(", text) if path.parent.name != "bundle" else ():
            depth, end = 1, call.end()
            while depth:
                depth += {"(": 1, ")": -1}.get(text[end], 0)
                end += 1
            yield path.name, text[call.start() : end]


def words_at(topic):
    address, _, anchor = topic.partition("#")
    page = page_at(address)
    sections = page.under(anchor) if anchor else page.sections
    texts = [text for each in sections for text in (each.title, *(passage.text for passage in each.passages))]
    return set(re.findall(r"\w+", " ".join(texts).lower()))


def is_section(schema, root):
    """Whether a form shows a key under a heading of its own."""
    if "$ref" in schema:
        return is_section(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    choices = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
    if len(choices) == 1:
        return is_section(choices[0], root)
    return schema.get("type") == "object" or not {"$ref", "oneOf"}.isdisjoint(schema.get("items", ()))


def test_no_help_link_is_dead(site):
    texts = sources("server/**/*.py", "static/**/*.js", "templates/**/*.html").values()
    topics = {topic for text in texts for topic in re.findall(r'"(manual/[\w/#-]+)"', text)}
    assert len(topics) > 50
    assert [topic for topic in sorted(topics) if not is_alive(site, topic)] == []


@pytest.mark.slow
def test_each_code_has_one_row_that_says_what_it_means_and_what_to_do(site):
    rows = [row for section in page_at("manual/problems").sections for row in section.passages if row.anchor]
    listed, codes = Counter(code for row in rows for code in row.defines), problem_codes()
    assert sorted(codes - set(listed)) == [], "docs/problems.md lacks these codes"
    assert sorted(set(listed) - codes) == [], "docs/problems.md has these codes, and the source does not"
    assert [code for code in codes if listed[code] > 1 or not is_alive(site, f"manual/problems#{code}")] == []
    assert [row.anchor for row in rows if row.text.count(" · ") != 2] == []


@pytest.mark.parametrize("path", ["generate?recipe=none", "generate?recipe=garrison&depth=x", "none", "state?odd=1"])
def test_a_problem_document_links_to_its_code(site, path):
    problem = site.get(f"{BASE}api/v1/{path}").json()
    assert (problem["type"], problem["help"]) == ("about:blank", f"/maps/manual/problems#{problem['code']}")
    assert is_alive(site, problem["help"])


def test_each_kind_generator_and_shared_key_names_a_place_that_speaks_of_it(site):
    declared = [(kind.name, help_on(kind)) for kind in (MANIFEST_KIND, *kinds().values())]
    declared += [(each.name, each.help) for each in (*generators().values(), *shared_keys())]
    assert [name for name, topic in declared if topic == FOR_PLUGINS] == []
    assert [name for name, topic in declared if words_at(topic).isdisjoint({name, name.rstrip("s"), f"{name}s"})] == []
    assert is_alive(site, FOR_PLUGINS)


def test_each_section_of_a_form_links_to_a_place_that_speaks_of_its_key():
    schemas = [json_schema(kind.noun) for kind in (MANIFEST_KIND, *kinds().values()) if kind.noun != "recipe"]
    schemas += [json_schema("recipe", name) for name in generators()]
    links = {
        (key, each.get("x-help", schema["x-help"]))
        for schema in schemas
        for key, each in schema["properties"].items()
        if is_section(each, schema)
    }
    assert len(links) > 30
    assert sorted((key, topic) for key, topic in links if key not in words_at(topic)) == []


@pytest.mark.parametrize(("name", "link"), [("emptyState", r"readMore\("), ("dialog", r"\bhelp\b")])
def test_each_empty_state_and_each_dialog_has_a_link(name, link):
    calls = list(calls_of(name))
    assert len(calls) > 10
    assert [(file, call[:60]) for file, call in calls if not re.search(link, call)] == []


def test_each_empty_page_that_is_laid_out_by_hand_has_a_link():
    pages = [text for text in sources("templates/**/*.html").values() if 'class="empty' in text]
    lines = [line for text in sources("static/**/*.js").values() for line in re.findall(r'class: "empty[^;]*', text)]
    assert [text for text in pages if "read-more" not in text] == [] and pages
    assert [line for line in lines if "readMore(" not in line and "...children" not in line] == []
