"""A studio's server: real nginx with a sub-path, two workers, PostgreSQL and a token."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.bench import LEVEL, Bench
from tests.support.server import TOKEN, eventually, free_port, serving

MANUAL = (Path(__file__).parents[2] / "docs/deployment.md").read_text(encoding="utf-8")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(home, port, target):
    """With the manual's own lines."""
    location = re.search("```nginx\n(.*?)```", MANUAL, re.S)[1].replace("http://127.0.0.1:8000/", target)
    scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    server = f"server {{ listen 127.0.0.1:{port}; {location} }}"
    config = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch} {server} }}"
    (home / "nginx.conf").write_text(config, encoding="utf-8")
    command = [shutil.which("nginx") or "/usr/sbin/nginx", "-p", home, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: is_listening(port))
            yield
        finally:
            process.terminate()


def sign_in(bench, token=TOKEN):
    bench.field("Token").fill(token)
    bench.click("Sign in")


def test_a_designer_signs_in_edits_and_shares_and_a_playtester_sees_one_level(browser, folder, postgres, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/maps/"
    settings = {"token": TOKEN, "public_url": url, "database_url": postgres.new_database(), "workers": 2}
    with (
        serving(folder, **settings) as inner,
        nginx(tmp_path, port, inner),
        Bench(browser, url, folder) as designer,
        Bench(browser, url, folder) as playtester,
    ):
        strays = []
        for bench in (designer, playtester):
            bench.page.on("response", lambda reply: reply.url.startswith(url) or strays.append(reply.url))
        designer.page.goto(f"{url}edit/encounters/nook")
        sign_in(designer, "a wrong guess")
        expect(designer.page.get_by_role("alert")).to_contain_text("not this workbench's token")
        sign_in(designer)
        designer.page.wait_for_selector('.live[aria-busy="false"]')
        designer.pick("wall")
        designer.drag((0, 0))
        expect(designer.page.locator(".state")).not_to_have_text("Saved")

        # A session that ends midway costs no work.
        designer.context.clear_cookies()
        sign_in(designer)
        designer.page.wait_for_selector('.live[aria-busy="false"]')
        assert designer.save("encounters/nook")["grid"].startswith("#")

        designer.open("survey?recipe=keep&seeds=1..20")
        designer.click("Run survey")
        designer.page.wait_for_selector('.settings .job[data-state="done"]', timeout=90_000)
        designer.open("preview?recipe=keep&seed=7")
        digest = designer.digest(LEVEL)
        designer.click("Share")
        link = designer.field("Link").input_value()
        assert link.startswith(f"{url}s/")

        refused = []
        playtester.page.on("response", lambda reply: reply.status < 400 or refused.append(reply.url))
        playtester.open(link)
        expect(playtester.page.locator(LEVEL).first).to_have_attribute("data-digest", digest)
        playtester.tab("Clock")
        playtester.tab("Walk")
        playtester.keys("ArrowUp")
        playtester.settle()
        assert (refused, playtester.button("Revoke…").count()) == ([], 0)

        designer.open("")
        designer.click("Shared links…")
        designer.click("Revoke")
        designer.click("Revoke the link")
        expect(designer.page.get_by_role("link", name="keep, seed 7")).to_have_count(0)
        assert playtester.page.reload().status == 404
        designer.keys("Escape")
        designer.click("Sign out")
        expect(designer.field("Token")).to_be_visible()
        assert strays == []


def test_with_the_database_down_the_page_keeps_the_draft(browser, folder, postgres):
    server = serving(folder, database_url=postgres.new_database(), may_log="store cannot be used")
    with server as url, Bench(browser, url, folder) as bench:
        bench.open("edit/encounters/nook")
        before, digest = bench.file("encounters/nook"), bench.digest()
        postgres.stop()
        try:
            bench.pick("wall")
            bench.drag((0, 0))
            bench.keys("Control+s")
            expect(bench.page.locator(".toast.failed")).to_contain_text("store cannot be used")
            bench.open("edit/encounters/nook")
            assert (bench.file("encounters/nook"), bench.digest() != digest) == (before, True)
        finally:
            postgres.start()
        assert bench.save("encounters/nook")["grid"].startswith("#")
