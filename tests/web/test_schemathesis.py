"""Requests made from the OpenAPI document, valid and not, sent to a server on loopback."""

import os
import shutil
import tomllib
from copy import deepcopy

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from tests.support.catalogue import FROZEN
from tests.support.libraries import write_library
from tests.support.server import serving
from tests.support.sound_requests import EVERY_KIND, sound_requests

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", "12"))
# Random values would stop nearly every request at "there is no such recipe", so some are swapped for real ones.
NOOK = (FROZEN / "encounters/nook.toml").read_text(encoding="utf-8")
NAMES = {"recipe": "keep", "folder": "encounters", "ref": "encounters/nook", "library": None, "If-Match": "*"}
VALUES = {"options": {}, "drafts": {}, "set": [], "force": None, "depth": 1, "seed": "1", "after": None}
VALUES |= {"draft": tomllib.loads(NOOK), "text": NOOK, "digest": None, "step": None}
VALUES |= {"fingerprint": None, "fingerprints": None, "generator": None}
VALUES |= {"persona": "diver", "personas": [], "orders": [], "play": None, "trace": False, "strict": False}
MUST_SUCCEED = {"POST /api/v1/play", "POST /api/v1/freeze", "POST /api/v1/run", "POST /api/v1/shares"}


def swap_in(case, known):
    for part in (case.path_parameters, case.query, case.headers, case.body):
        if isinstance(part, dict):
            part.update({key: value for key, value in known.items() if key in part})
    if known and "folder" in (case.path_parameters or {}):
        case.path_parameters["id"] = "e1"
    if known and "kind" in (case.path_parameters or {}):
        case.path_parameters["kind"] = "floor"
    if known and case.path.endswith("/freeze") and isinstance(case.body, dict):
        case.body["id"] = "frozen"


@pytest.mark.parametrize("half", [0, 1])
def test_no_request_is_a_server_error(tmp_path, postgres, half):
    """On PostgreSQL, which refuses more text than SQLite does. A 503 counts as a fault too."""
    folder, succeeded = shutil.copytree(FROZEN, tmp_path / "library"), set()
    with serving(folder, database_url=postgres.new_database(), jobs=1) as url:
        schema = schemathesis.openapi.from_url(f"{url}openapi.json")
        operations = [each.ok() for each in schema.get_all_operations()][half::2]

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
        @given(data=st.data(), known=st.sampled_from([NAMES | VALUES, NAMES, {}]))
        def ask(operation, mode, data, known):
            case = data.draw(operation.as_strategy(generation_mode=mode))
            swap_in(case, known)
            if known and "/shares/{id}" in case.path:
                share = httpx.post(f"{url}api/v1/shares", json={"recipe": "keep", "seed": 1}, timeout=60)
                case.path_parameters["id"] = share.json()["id"]
            response = case.call_and_validate(checks=[not_a_server_error], timeout=60)
            if response.status_code < 300:
                succeeded.add(operation.label)

        for operation in operations:
            shutil.copytree(FROZEN, folder, dirs_exist_ok=True)
            for mode in GenerationMode:
                if mode.is_positive or operation.body or operation.query:
                    ask(operation, mode)
    assert len(succeeded) > len(operations) / 2
    assert MUST_SUCCEED & {operation.label for operation in operations} <= succeeded


def test_no_request_that_is_one_key_from_a_sound_one_is_a_server_error(tmp_path):
    """Random requests seldom get past the first check of a route that needs several keys to agree."""
    folder = write_library(tmp_path / "library", EVERY_KIND)
    with serving(folder, jobs=1) as url, httpx.Client(base_url=f"{url}api/v1", timeout=60, trust_env=False) as client:
        schema = schemathesis.openapi.from_url(f"{url}openapi.json")
        requests = sound_requests(client)
        pristine = shutil.copytree(folder, tmp_path / "pristine", ignore=shutil.ignore_patterns(".undercroft"))

        def send(operation, parts):
            response = operation.Case(**deepcopy(parts)).call_and_validate(checks=[not_a_server_error], timeout=60)
            if response.status_code == 202:
                client.post(f"jobs/{response.json()['id']}/cancel")
            return response

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
        @given(data=st.data())
        def vary(operation, parts, data):
            case = data.draw(operation.as_strategy(generation_mode=GenerationMode.POSITIVE))
            drawn = {name: part for name in parts if isinstance(part := getattr(case, name), dict)}
            for name, part in drawn.items():
                for key in part:
                    send(operation, parts | {name: parts[name] | {key: part[key]}})

        for route, parts in requests:
            method, path = route.split()
            operation = schema[f"/api/v1/{path}"][method]
            response = send(operation, parts)
            assert response.status_code < 300, (route, response.text)
            vary(operation, parts)
            if method != "GET" and not path.endswith("preview"):
                shutil.copytree(pristine, folder, dirs_exist_ok=True)
