"""What `bundle` refuses, and what it replaces."""

import json
import shutil
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

from tests.support.bundles import step_plugin
from tests.support.libraries import encounter, hook, make_library, recipe, write_library
from tests.support.plugins import plugins_from, write_plugin
from undercroft import UndercroftError
from undercroft.bundling import notices, runtime
from undercroft.bundling.destination import LISTING, deliver, files_in, workshop_for
from undercroft.bundling.trial import Trial
from undercroft.game.answers import answer


def deliver_files(destination, *names):
    with workshop_for(destination) as workshop:
        for name in names:
            (workshop / name).parent.mkdir(exist_ok=True)
            (workshop / name).write_text("ours", encoding="utf-8")
        deliver(workshop, destination, "web", make_library())


@pytest.mark.parametrize("kind", ["web", "desktop"])
def test_a_library_with_errors_is_refused(cli, folder, tmp_path, kind):
    write_library(folder, {"encounters/bad": encounter("?")})
    status, _, said = cli("bundle", kind, "--library", folder, "-o", "out")
    assert (status, "encounters/bad.toml" in said, (tmp_path / "out").exists()) == (1, True, False)


@pytest.mark.parametrize("kind", ["web", "desktop"])
@pytest.mark.parametrize("name", ["library", "library/library.toml", "."])
def test_what_is_no_earlier_bundle_is_left_alone(cli, folder, tmp_path, kind, name):
    before = files_in(tmp_path)
    status, _, said = cli("bundle", kind, "--library", folder, "-o", name)
    assert (status, "left alone" in said, files_in(tmp_path)) == (2, True, before)


def test_an_earlier_bundle_is_replaced_and_the_users_own_files_in_it_stay(tmp_path):
    deliver_files(out := tmp_path / "deep/out", "a", "old/b", "kept/c")
    for name in ("CNAME", "kept/mine"):
        (out / name).write_text("mine", encoding="utf-8")
    deliver_files(out, "a", "new/d")
    assert (files_in(out), (out / "old").exists()) == (["CNAME", "a", "kept/mine", "new/d", LISTING], False)
    with pytest.raises(UndercroftError, match="CNAME is not of the earlier bundle"):
        deliver_files(out, "CNAME")
    assert ((out / "CNAME").read_text(encoding="utf-8"), list(out.parent.iterdir())) == ("mine", [out])


@pytest.mark.parametrize("listed", [["../precious"], ["link/precious"], ["."], [1], "a", None])
def test_a_listing_that_is_damaged_or_points_elsewhere_deletes_nothing(tmp_path, listed):
    deliver_files(out := tmp_path / "out", "a")
    (out / "link").symlink_to(tmp_path)
    (tmp_path / "precious").touch()
    (out / LISTING).write_text(json.dumps({"files": listed}), encoding="utf-8")
    with pytest.raises(UndercroftError, match="left alone"):
        deliver_files(out, "b")
    assert ((tmp_path / "precious").exists(), (out / "a").exists()) == (True, True)


@pytest.mark.parametrize(("files", "warnings"), [({}, 0), ({"quadrants/hook": hook(enabled=False)}, 1)])
def test_a_recipe_that_makes_no_level_gets_a_warning(files, warnings):
    library, said = make_library(files), []
    trial = Trial(library, [], "in a browser")
    trial.judge(
        "\n".join(json.dumps(answer(library, line)) for line in trial.requests.splitlines()).encode(), said.append
    )
    assert ["the recipe 'keep' made no level" in line for line in said] == [True] * warnings


def test_a_missing_npm_or_pyinstaller_is_named(cli, folder, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert "`npm` is not on the PATH" in cli("bundle", "web", "--library", folder, "--runtime", "empty", "-o", "out")[2]
    assert "'.[desktop]'" in cli("bundle", "desktop", "--library", folder, "-o", "out")[2]


def test_no_pre_release_is_pinned():
    assert [pin.file for pin in (runtime.PYODIDE, *runtime.WHEELS) if not pin.version.replace(".", "").isdigit()] == []


def test_pythons_licence_is_found_under_the_name_that_conda_gives_it(tmp_path, monkeypatch):
    (tmp_path / "LICENSE.txt").write_text("The licence of conda itself", encoding="utf-8")
    (tmp_path / "LICENSE_PYTHON.txt").write_text("PYTHON SOFTWARE FOUNDATION, by conda", encoding="utf-8")
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    monkeypatch.setattr(notices.sysconfig, "get_path", lambda _: str(tmp_path / "Lib"))
    assert "by conda" in notices.python_notices()[0]


def test_a_download_with_another_hash_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "WHEELS", ())
    monkeypatch.setattr(runtime, "program", lambda name, _: name)
    monkeypatch.setattr(runtime, "output_of", lambda _, folder, __: (folder / runtime.PYODIDE.file).write_bytes(b"no"))
    with pytest.raises(UndercroftError, match="hash differs"):
        runtime.fetch_into(tmp_path, print)
    assert list(tmp_path.iterdir()) == []


def test_a_plug_in_with_compiled_code_is_refused_by_name(cli, folder, tmp_path):
    site = write_plugin(tmp_path / "site", "fast", step_plugin("fast"))
    (site / f"helper{EXTENSION_SUFFIXES[0]}").touch()
    (site / "undercroft_fast-1.dist-info/RECORD").write_text(f"helper{EXTENSION_SUFFIXES[0]},,\n", encoding="utf-8")
    with plugins_from(site):
        status, _, said = cli("bundle", "web", "--library", write_library(folder, recipe(steps=["fast"])), "-o", "out")
    assert (status, "plug-in 'fast' cannot run in a browser" in said, "compiled" in said) == (1, True, True)


@pytest.mark.slow
def test_offline_a_plug_in_that_fails_in_pyodide_is_refused_by_name(cli, folder, tmp_path, monkeypatch):
    runtime.fetch_into(runtime.usual_folder(), print)
    downloads = shutil.copytree(runtime.usual_folder(), tmp_path / "downloads")
    monkeypatch.setattr(runtime, "output_of", None)
    threaded = step_plugin("threaded", "import threading; threading.Thread().start()")
    calm = step_plugin("calm") + "def seldom():\n    import tkinter, xml.dom.minidom, numpy.fft\n"
    site = write_plugin(write_plugin(tmp_path / "site", "calm", calm), "threaded", threaded)
    write_library(folder, recipe(steps=["calm", "threaded"]))
    with plugins_from(site):
        status, _, said = cli("bundle", "web", "--library", folder, "--runtime", downloads, "-o", "out")
    assert "the plug-in 'calm' imports tkinter, which cannot be loaded in a browser" in said
    assert (status, "plug-in 'threaded' cannot run in a browser" in said, (tmp_path / "out").exists()) == (
        1,
        True,
        False,
    )


def test_the_server_that_is_suggested_is_the_manuals(cli, folder, monkeypatch):
    monkeypatch.setattr("undercroft.bundling.web.bundle_web", lambda *_: 10**7)
    _, said, _ = cli("bundle", "web", "--library", folder, "-o", "out")
    assert said.endswith("python -m http.server 8080 --bind 127.0.0.1 --directory out\n")
