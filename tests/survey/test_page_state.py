import json
import subprocess
from pathlib import Path

from undercroft.survey.query import Query

DERIVED = Path(__file__).parents[2] / "static/survey/derived.js"


def node(*arguments):
    done = subprocess.run(["node", *arguments], capture_output=True, encoding="utf-8")
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


def test_the_pages_transitions_and_what_is_derived_from_its_state():
    node(Path(__file__).with_name("page-state.mjs"))


def test_the_server_reads_the_pages_query_for_a_bar_whatever_the_name():
    names = ["thing.gem-key", "thing.old map", 'thing.6" nail', "thing.bob's", "thing.épée", "thing.a.b", "kind.x-"]
    script = f"""import {{ binQuery }} from "{DERIVED.as_uri()}";
        console.log(JSON.stringify({json.dumps(names)}.map((name) => binQuery(name, -0.5, 2))));"""
    for name, text in zip(names, json.loads(node("--input-type=module", "--eval", script)), strict=True):
        query = Query.parse(text, names)
        assert [query.holds({name: value}) for value in (-1, 1, 2)] == [False, True, False]
