"""No image is built here. The file's commands run as plain processes, with loopback for every address."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx
import psutil
import pytest
import yaml

import undercroft
from tests.support.postgres import PASSWORD, program
from tests.support.server import AS_EDITOR, TOKEN, environment, eventually, free_port, server_process
from tests.support.studies import surveyed

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def compose_config(**settings):
    with NamedTemporaryFile() as no_settings:
        command = ["docker-compose", "--env-file", no_settings.name, "--profile", "cluster", "config"]
        return subprocess.run(command, cwd=ROOT, env=environment(**settings), capture_output=True, text=True)


@pytest.fixture(scope="module")
def config():
    done = compose_config(token=TOKEN, database_password=PASSWORD, scheduler="tcp://scheduler:8786")
    assert not done.returncode, done.stderr
    return yaml.safe_load(done.stdout)


def test_only_the_workbench_is_published_and_nothing_of_ours_runs_as_root(config):
    services = config["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["workbench"]
    assert {service["user"] for service in services.values() if "build" in service} == {"1000:1000"}
    for name in ("scheduler", "worker"):
        assert services[name]["profiles"] == ["cluster"]
        assert all(config["networks"][network]["internal"] for network in services[name]["networks"])
    assert services["workbench"]["environment"]["UNDERCROFT_LIBRARY"] in str(services["workbench"]["volumes"])
    assert "UNDERCROFT_TOKEN" in compose_config(database_password=PASSWORD).stderr


def test_every_setting_is_documented():
    files = [*ROOT.glob("server/**/*.py"), ROOT / "docker-compose.yml", ROOT / "Dockerfile"]
    used = {name for file in files for name in re.findall(r"UNDERCROFT_\w+", file.read_text(encoding="utf-8"))}
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(UNDERCROFT_\w+)`", manual, re.M)) == used


def test_the_services_work_together_as_plain_processes(config, folder, postgres):
    services, port = config["services"], free_port()
    postgres.new_database(services["database"]["environment"]["POSTGRES_DB"])
    swaps = {"0.0.0.0": "127.0.0.1", "//scheduler:": "//127.0.0.1:", "@database:": "@127.0.0.1:"}
    swaps |= {"/library": folder, "8000": port, "8786": free_port(), "5432": postgres.port}

    def here(text):
        return re.sub("|".join(map(re.escape, swaps)), lambda found: str(swaps[found[0]]), text)

    def command(words):
        name, *arguments = words[words[0] == "CMD" :]
        ours = Path(sys.executable).with_name(name)
        return [ours if ours.exists() else program(name), *map(here, arguments)]

    workbench = services["workbench"]
    env = os.environ | {name: here(value) for name, value in workbench["environment"].items()}
    with ExitStack() as stack:
        for name in ("scheduler", "worker"):
            # In a container a worker listens on the internal network; here it is told to keep to loopback.
            words = command(services[name]["command"]) + ["--host", "127.0.0.1"] * (name == "worker")
            process = stack.enter_context(subprocess.Popen(words, cwd=folder.parent, stderr=subprocess.DEVNULL))
            stack.callback(process.terminate)
        server, url = stack.enter_context(server_process(command(workbench["command"]), env))
        for name in ("database", "workbench"):
            assert subprocess.run(command(services[name]["healthcheck"]["test"]), capture_output=True).returncode == 0
        client = stack.enter_context(httpx.Client(base_url=f"{url}api/v1/", headers=AS_EDITOR, timeout=60))
        job = client.post("jobs", json={"recipe": "keep", "seeds": "1..20"}).headers["location"]
        assert eventually(lambda: client.get(job).json()["result"], 120) == surveyed(undercroft.load(folder), 20)
        assert client.post("shares", json={"recipe": "keep"}).status_code == 201
        assert not (folder / ".undercroft/store.sqlite").exists()
        assert httpx.get(f"{url}api/v1/prefabs").status_code == 401

        workers = [each for each in psutil.Process(server.pid).children() if "spawn_main" in " ".join(each.cmdline())]
        assert len(workers) == 2
        server.terminate()
        assert server.wait(30) == 0
        assert not any(each.is_running() for each in workers)
    assert subprocess.run(command(workbench["healthcheck"]["test"]), capture_output=True).returncode == 1
