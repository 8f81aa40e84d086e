"""Whatever is done to a library, in any order, every version that was ever acknowledged can still be had."""

import shutil
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.support.clients import client_of
from tests.support.libraries import write_library

pytestmark = pytest.mark.slow

# Few, so that they collide.
IDS = st.sampled_from("abc")
REFS = st.builds("{}/{}".format, st.sampled_from(["tables", "encounters"]), IDS)
PICKS = st.integers(0, 99)
while_there = precondition(lambda machine: machine.folder.exists())


class Workbench(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.folder, self.away = write_library(self.home / "library"), self.home / "away"
        self.numbers, self.imports, self.server = count(), [], ExitStack()
        self.acknowledged, self.texts = set(), {}
        self.restart()

    def teardown(self):
        self.server.close()
        shutil.rmtree(self.home)

    def on_disk(self):
        root = self.folder if self.folder.exists() else self.away
        paths = (path for path in root.glob("*/*.toml") if ".undercroft" not in path.parts)
        return {f"{path.parent.name}/{path.stem}": path.read_text(encoding="utf-8") for path in paths}

    def some_file(self, pick):
        refs = sorted(ref for ref in self.on_disk() if ref.startswith(("tables", "encounters")))
        return refs[pick % len(refs)] if refs else "tables/a"

    def fresh_text(self, ref, table):
        head = f"format = 1\n# Version {next(self.numbers)}.\n"
        if ref.startswith("tables/"):
            return f"{head}entries = []\n"
        return f'{head}category = "reward"\ngrid = "x"\nlegend = {{ x = {{ table = "{table}" }} }}\n'

    def ask(self, method, path, refusals=(), **body):
        """A request that is refused must change nothing."""
        before = self.on_disk()
        reply = self.client.request(method, path, **body)
        if not reply.is_success:
            assert reply.status_code in (refusals if self.folder.exists() else (503,)), reply.text
            assert self.on_disk() == before
        assert self.folder.exists() or not reply.is_success
        return reply

    @rule(ref=REFS, table=IDS, version=st.sampled_from(["seen", "stale", "none"]))
    def save(self, ref, table, version):
        existed, text = ref in self.on_disk(), self.fresh_text(ref, table)
        etag = {"seen": self.client.get(f"prefabs/{ref}").headers.get("etag"), "stale": '"0"', "none": None}[version]
        headers = {"Content-Type": "application/toml"} | ({"If-Match": etag} if etag else {})
        reply = self.ask("PUT", f"prefabs/{ref}", (412, 428), content=text, headers=headers)
        if self.folder.exists():
            assert reply.is_success == (version == "seen" or (version == "none" and not existed))
            assert not reply.is_success or text.split("\n")[1] in self.on_disk()[ref]

    @rule(pick=PICKS, new_id=IDS, action=st.sampled_from(["rename", "duplicate"]))
    def rename_or_duplicate(self, pick, new_id, action):
        self.ask("POST", f"prefabs/{self.some_file(pick)}/{action}", (404, 409), json={"id": new_id})

    @rule(pick=PICKS)
    def delete(self, pick):
        self.ask("DELETE", f"prefabs/{self.some_file(pick)}", (404,), headers={"If-Match": "*"})

    @while_there
    @rule(pick=PICKS, new_id=IDS)
    def restore(self, pick, new_id):
        revisions = [each for each in self.reachable() if each["etag"] and each["ref"][0] in "te"]
        revision = revisions[pick % len(revisions)]
        ref = f"{revision['ref'].partition('/')[0]}/{new_id}"
        headers = {"If-Match": "*"} if ref in self.on_disk() else {}
        self.ask("POST", f"prefabs/{ref}/restore", json={"revision": revision["id"]}, headers=headers)

    @rule(names=st.lists(IDS, min_size=1, unique=True), overwrite=st.booleans())
    def import_drawings(self, names, overwrite):
        files = [{"name": f"{name}.txt", "text": "." * (2 + next(self.numbers))} for name in names]
        reply = (
            self.ask("POST", "import", json={"files": files, "overwrite": overwrite}) if self.folder.exists() else None
        )
        self.imports += filter(None, [reply and reply.json()["import"]])

    @precondition(lambda machine: machine.imports)
    @rule(pick=PICKS)
    def undo_an_import(self, pick):
        self.ask("POST", f"imports/{self.imports[pick % len(self.imports)]}/undo")

    @rule(pick=PICKS, ref=REFS, action=st.sampled_from(["write", "delete", "move"]))
    def edit_outside(self, pick, ref, action):
        root = self.folder if self.folder.exists() else self.away
        path, other = root / f"{ref}.toml", root / f"{self.some_file(pick)}.toml"
        if action == "write":
            (root / "written").write_text(self.fresh_text(ref, "a"), encoding="utf-8")
            (root / "written").replace(path)
        elif action == "delete":
            other.unlink(missing_ok=True)
        elif other.exists():
            other.replace(other.with_name(path.name))

    @rule()
    def move_the_folder(self):
        source, target = (self.folder, self.away) if self.folder.exists() else (self.away, self.folder)
        source.rename(target)

    @while_there
    @rule()
    def restart(self):
        self.server.close()
        self.client = self.server.enter_context(client_of(self.folder))

    def reachable(self):
        """Every revision that the library page leads to."""
        listed = self.client.get("prefabs").json()["items"] + self.client.get("deleted").json()["items"]
        refs = sorted({each["ref"] for each in listed})
        return [each for ref in refs for each in self.client.get(f"prefabs/{ref}/history?limit=500").json()["items"]]

    @while_there
    @invariant()
    def every_version_can_be_had(self):
        files = self.on_disk()
        assert {each["ref"] for each in self.client.get("prefabs").json()["items"]} == files.keys()
        # The server has now shown these, so they count as acknowledged too.
        self.acknowledged.update(files.values())
        revisions = self.reachable()
        for each in (each for each in revisions if each["id"] not in self.texts):
            self.texts[each["id"]] = self.client.get(f"revisions/{each['id']}").json()["text"]
        assert self.acknowledged <= {self.texts[each["id"]] for each in revisions}


TestWorkbench = Workbench.TestCase
TestWorkbench.settings = settings(max_examples=20, stateful_step_count=30)
