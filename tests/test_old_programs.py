"""The commands and routes of each release's manual still answer, with every key that they had then.

`fixtures/old-answers/` has the keys of each answer and a saved survey, as that release gave them. It is never edited.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.clients import client_of

FIXTURES = Path(__file__).parent / "fixtures"
OLD_ANSWERS = FIXTURES / "old-answers"
DROPPED = (
    r"recipes\.items\.(size|takes|first_stage|alone|only|handed|works)|installed\.(usual_use|kinds\.\w+\.stand_in)"
)
"""The keys that no manual named, and that the changelog says are gone."""
pytestmark = pytest.mark.parametrize("release", ["bcbcaef", "8bf0434"])


@pytest.fixture
def recorded(release, tmp_path):
    answers = json.loads((OLD_ANSWERS / f"{release}.json").read_bytes())
    shutil.copytree(FIXTURES / answers["library"], tmp_path / "prefabs")
    (tmp_path / "closet.txt").write_text("#####\n#...#\n#...#\n##.##\n", encoding="utf-8")
    return answers


def lost_keys(keys, values, path=""):
    """The paths in `keys` that none of the values has. In `keys`, a list has one item that stands for all."""
    if isinstance(keys, list):
        yield from lost_keys(keys[0], [item for value in values for item in value or ()], path)
    for key, inner in keys.items() if isinstance(keys, dict) else ():
        if found := [value[key] for value in values if isinstance(value, dict) and key in value]:
            yield from lost_keys(inner, found, f"{path}.{key}")
        else:
            yield f"{path}.{key}"


def test_commands(cli, recorded):
    lost = []
    for command, keys in recorded["commands"].items():
        status, printed, _ = cli(*shlex.split(command))
        assert status == 0, command
        lost += lost_keys(keys, [json.loads(printed)], command)
    assert not lost, "\n".join(lost)


def test_routes(recorded, tmp_path):
    lost = []
    with client_of(tmp_path / "prefabs") as client:
        for each in recorded["requests"]:
            reply = client.request(each["method"], each["path"], json=each["body"], headers={"If-Match": "*"})
            assert reply.status_code == each["status"], each["path"]
            lost += lost_keys(each["keys"], [reply.json()], each["path"])
    assert [path for path in lost if not re.fullmatch(DROPPED, path)] == []


def test_a_saved_survey_is_compared_on_the_command_line_and_in_the_workbench(cli, recorded, release, tmp_path):
    saved = OLD_ANSWERS / f"{release}-survey.json"
    survey = json.loads(saved.read_bytes())
    status, printed, _ = cli("survey", survey["recipe"], "--seeds", "1..4", "--jobs", 1, "--compare", saved)
    assert (status, "Different versions" in json.loads(printed)["comparison"]["verdict"]) == (0, True)
    with client_of(tmp_path / "prefabs") as client:
        job = client.post("surveys", json={"name": "old", "survey": survey}).raise_for_status().json()["id"]
        today = client.post("surveys", json={"name": "new", "survey": json.loads(printed)}).json()["id"]
        assert "Different versions" in client.get(f"surveys/compare?before={job}&after={today}").json()["verdict"]
