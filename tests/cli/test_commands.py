import json
import os
import subprocess
import sys

import pytest
from PIL import Image

import undercroft
from tests.support.libraries import encounter, hook, link, recipe, room, write_library


def test_generate_gives_what_python_gives(cli, folder):
    status, out, err = cli(
        "generate", "keep", "--library", folder, "--seed", "5313719195296785585", "--depth", 3, "--trace",
        "--set", "usage=[0, 100]", "--set", "flags=[a,b]", "--format", "json",
    )  # fmt: skip
    options = {"usage": [0, 100], "flags": ["a", "b"]}
    expected = undercroft.load(folder).generate("keep", 5313719195296785585, 3, options, trace=True)
    assert (status, json.loads(out), err) == (0, expected.to_dict(), "")


def test_text_is_coloured_only_where_that_is_wanted(cli, folder, monkeypatch):
    call = ("generate", "keep", "--library", folder, "--seed", 1, "--format", "txt")
    plain = cli(*call)[1].splitlines()
    level = undercroft.load(folder).generate("keep", 1).to_dict()
    (x, y), (a, b) = level["start"], level["things"][0]["at"]
    assert (len(plain), plain[y][x], plain[b][a]) == (40, "@", "$")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[38;2;255;255;0m$" in cli(*call)[1]


def test_pictures_go_to_a_file_or_a_folder(cli, folder, tmp_path):
    assert cli("generate", "keep", "--library", folder, "--seed", 1, "-o", "one.png")[0] == 0
    x, y = undercroft.load(folder).generate("keep", 1).exits[0]
    with Image.open(tmp_path / "one.png") as image:
        assert (image.size, image.getpixel((x * 12 + 6, y * 12 + 6))) == ((480, 480), (255, 51, 51))
    assert cli("generate", "keep", "--library", folder, "--seeds", "1..3", "--format", "png", "-o", "many")[0] == 0
    assert sorted(path.name for path in (tmp_path / "many").iterdir()) == ["1-1.png", "2-1.png", "3-1.png"]


def test_many_seeds_print_a_line_each_and_go_on_past_a_failure(cli, tmp_path):
    cramped = hook(rooms=[room("small", (3, 14, 4, 4), link("north", 1))])
    files = {
        **{f"quadrants/q{n}": cramped for n in range(6)},
        "encounters/hall": encounter("|......"),
        **recipe(require=[{"encounter": "hall"}]),
    }
    status, out, err = cli("generate", "keep", "--library", write_library(tmp_path, files), "--seeds", "1..20")
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["seed"] for line in lines] == [str(seed) for seed in range(1, 21)]
    failed = [line for line in lines if "error" in line]
    assert 0 < len(failed) < 20
    assert (status, err) == (1, f"error: {len(failed)} of 20 seeds failed.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_many_seeds_show_a_progress_bar_on_a_terminal(folder):
    reader, terminal = os.openpty()
    command = [
        sys.executable,
        "-m",
        "undercroft",
        "generate",
        "keep",
        "--library",
        folder,
        "--seeds",
        "1..40",
    ]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env={**os.environ, "TERM": "xterm"}, check=True
    )
    shown = os.read(reader, 1 << 16).decode(errors="replace")
    os.close(reader), os.close(terminal)
    assert "Generating" in shown
    assert "/40" in shown
    assert len([json.loads(line) for line in done.stdout.splitlines()]) == 40


def test_the_default_library_is_the_local_one_or_else_the_starter(cli, tmp_path):
    assert json.loads(cli("generate", "garrison", "--seed", 1)[1])["width"] == 100
    write_library(tmp_path / "prefabs")
    assert json.loads(cli("generate", "keep", "--seed", 1)[1])["width"] == 40


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["generate", "nope"], "'nope'"),
        (["generate", "garrison", "--depth", "deep"], "--depth"),
        (["generate", "garrison", "--depth", "11"], "depth 11"),
        (["generate", "garrison", "--seed", ""], "seed"),
        (["generate", "garrison", "--seeds", "9..1"], "'9..1'"),
        (["generate", "garrison", "--seed", "1", "--seeds", "1..2"], "not both"),
        (["generate", "garrison", "--set", "usage"], "'usage'"),
        (["generate", "garrison", "--set", "usage=[1,"], "'usage'"),
        (["generate", "garrison", "--set", "usage=lots"], "'lots'"),
        (["generate", "garrison", "--format", "bmp"], "'bmp'"),
        (["generate", "garrison", "--seeds", "1..2", "-o", "x.png"], "{seed}"),
        (["generate", "garrison", "-o", f"{__file__}/level.json"], "Cannot write"),
        (["generate", "garrison", "--library", "absent"], "'absent'"),
        (["generate"], "recipe"),
        (["check", "absent"], "'absent'"),
        (["schema", "encountr"], "'encounter'"),
        (["frobnicate"], "frobnicate"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(cli, arguments, words):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words.lower() in err.lower()


def test_a_broken_file_is_skipped_with_a_note_or_fails_strict(cli, tmp_path):
    folder = write_library(tmp_path, {"encounters/bad": "format = "})
    status, out, err = cli("generate", "keep", "--library", folder)
    assert (status, json.loads(out)["skipped"]) == (0, ["encounters/bad.toml"])
    assert "encounters/bad.toml" in err
    assert cli("generate", "keep", "--library", folder, "--strict")[:2] == (1, "")


def test_check_shows_file_line_cells_and_fix(cli, tmp_path):
    folder = write_library(tmp_path, {"encounters/bad": encounter("|..\n|  ..")})
    status, out, _ = cli("check", folder)
    assert status == 1
    assert out.startswith("encounters/bad.toml:4: error: Floor is joined only diagonally")
    assert "cells: [1, 0], [2, 1]\n    0 | ..\n      |  ^\n" in out
    assert "fix: Open one of" in out
    report = json.loads(cli("check", folder, "--format", "json")[1])
    assert (report["errors"], report["problems"][0]["cells"]) == (1, [[1, 0], [2, 1]])


def test_check_fails_on_warnings_only_when_strict(cli, tmp_path):
    folder = write_library(tmp_path, {"encounters/giant": encounter("|" + "." * 30)})
    assert (cli("check", folder)[0], cli("check", folder, "--strict")[0]) == (0, 1)


def test_init_copies_the_starter_and_overwrites_nothing(cli, starter, tmp_path):
    assert cli("init", "new")[0] == 0
    assert undercroft.load(tmp_path / "new").hash == starter.hash
    (tmp_path / "new/library.toml").write_text("mine", encoding="utf-8")
    assert cli("init", "new", "--empty")[0] == 2
    assert (tmp_path / "new/library.toml").read_text(encoding="utf-8") == "mine"


def test_init_copies_the_monastery_by_name_and_refuses_what_it_lacks(cli, tmp_path):
    assert cli("init", "game", "--from", "Monastery")[0] == 0
    assert cli("generate", "monastery", "--library", "game", "-o", "first.png")[0] == 0
    status, _, err = cli("init", "other", "--from", "monastry")
    assert (status, "'monastery'" in err) == (2, True)
    assert cli("init", "other", "--from", "monastery", "--empty")[0] == 2
    assert not (tmp_path / "other").exists()


def test_an_empty_library_passes_check_and_says_what_to_draw(cli):
    assert cli("init", "blank", "--empty")[0] == 0
    assert cli("check", "blank")[0] == 0
    status, _, err = cli("generate", "garrison", "--library", "blank")
    assert status == 1
    assert "No quadrant" in err


def test_run_gives_every_depth(cli, folder, tmp_path):
    status, out, _ = cli("run", "keep", "--library", folder, "--seeds", "1..2", "--set", "fresh_quadrants=true")
    library = undercroft.load(folder)
    expected = [library.run("keep", seed, {"fresh_quadrants": True}).to_dict() for seed in (1, 2)]
    assert (status, [json.loads(line) for line in out.splitlines()]) == (0, expected)
    assert cli("run", "keep", "--library", folder, "--format", "txt")[1].count("depth ") == 5
    assert cli("run", "keep", "--library", folder, "-o", "run.png")[0] == 0
    with Image.open(tmp_path / "run.png") as image:
        assert image.width > 4 * image.height


def test_a_recipe_that_the_starter_lacks_points_to_the_flag(cli, folder):
    assert "--library DIR" in cli("generate", "keep")[2]
    assert "--library DIR" not in cli("generate", "kep", "--library", folder)[2]


def test_a_lone_seed_is_not_mistaken_for_a_count(cli, folder):
    _, table, warning = cli("survey", "keep", "--library", folder, "--seeds", 50, "--format", "txt")
    assert ("only the seed 50" in table, "--seeds 1..50" in warning) == (True, True)


def test_the_short_flag_gives_help_too(cli):
    assert cli("prune", "-h") == cli("prune", "--help")
    assert cli("prune", "-h")[0] == 0
