"""The search of the manual."""

import pytest

from tests.support.manual import BASE, Served, is_alive
from undercroft.web.manual.search import MAX_QUERY_LENGTH, search


def marks(hit):
    return [text.lower() for text, is_marked in (*hit.title, *hit.excerpt) if is_marked]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("max_per_run", "manual/library-format#max_per_run"),
        ("bad-roll", "manual/problems#bad-roll"),
        ("link-grazes", "manual/problems#link-off-side"),
        ("UNDERCROFT_TOKEN", "manual/deployment#UNDERCROFT_TOKEN"),
        ("how do I vary a prefab?", "manual/library-format#vary-rules"),
        ("how do I add a branch", "manual/runs#branches"),
        ("add a relic", "manual/monastery#change-it"),
        ("walking mode", "manual/workbench#walk-mode"),
        ("backup", "manual/deployment#backup-and-restore"),
        ("godo", "manual/games#which-engine-do-you-use"),
    ],
)
def test_the_first_hit_is_the_place_that_answers(query, wanted):
    assert search(query)[0].address == wanted


def test_a_key_is_marked_whole_and_words_in_any_form():
    assert set(marks(search("max_per_run")[0])) == {"max_per_run"}
    assert {"lock", "locks", "locked"} <= {word for hit in search("locking") for word in marks(hit)}


def test_every_hit_has_a_short_excerpt_with_a_mark_and_leads_somewhere(site):
    hits = [hit for query in ("seed", "key door", "sprite") for hit in search(query)]
    assert len(hits) > 30
    assert [hit.address for hit in hits if not marks(hit) or not is_alive(site, hit.address)] == []
    assert max(sum(len(text) for text, _ in hit.excerpt) for hit in hits) < 400


@pytest.mark.parametrize("query", ['"><script>alert(1)</script> seed', "{{ 7 * 7 }} %s \\ ( [", "…", "\0", "ß İ 洞"])
def test_a_query_stays_text(site, query):
    reply, plain = (site.get(f"{BASE}manual", params={"q": each}) for each in (query, "qqqq"))
    assert (reply.status_code, reply.text.count("<script")) == (200, plain.text.count("<script"))
    assert Served(reply).ids == Served(plain).ids and "Nothing matches “qqqq”" in plain.text


def test_a_long_query_is_refused(site):
    replies = [site.get(f"{BASE}manual", params={"q": "a" * (MAX_QUERY_LENGTH + more)}) for more in (0, 1)]
    assert [reply.status_code for reply in replies] == [200, 400]
    assert f"at most {MAX_QUERY_LENGTH} characters" in replies[1].text
