"""Every file that a command writes is whole or as it was."""

import ast
import errno
import json
import os
import resource
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import undercroft
from tests.support.libraries import make_library
from tests.support.server import UNDERCROFT
from undercroft.bundling.destination import deliver, workshop_for
from undercroft.core.problems import UndercroftError
from undercroft.game import desktop

LEVELS = ["keep", "--library", "library"]


@contextmanager
def room_for(size):
    """Meanwhile no file can grow past that many bytes, as on a disk that fills up."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "call",
    [
        ["generate", *LEVELS, "-o", "out/old.json"],
        ["generate", *LEVELS, "--seeds", "1..3", "-o", "out/old.json"],
        ["generate", *LEVELS, "--format", "tmx", "-o", "out/old.json"],
        ["run", *LEVELS, "--seed", "old", "-o", "out/"],
        ["export", "quadrants/hook", "--library", "library", "-o", "out/old.json"],
        ["survey", *LEVELS, "--seeds", "1..2", "-o", "out/old.json"],
        ["find", *LEVELS, "--seeds", "1..2", "--where", "depth > 0", "-o", "out/old.json"],
        ["impact", "keep", "library", "library", "--seeds", "1..2", "-o", "out/old.json"],
        ["import", "room.txt", "--library", "library", "--dry-run", "--save-map", "out/old.json"],
        ["init", "out"],
    ],
    ids=" ".join,
)
def test_a_full_disk_is_an_error_that_leaves_the_old_file(cli, folder, call):
    Path("room.txt").write_text("#.#\n...\n", encoding="utf-8")
    Path("out").mkdir()
    Path("out/old.json").write_bytes(b"good")
    with room_for(8):
        status, _, said = cli(*call)
    assert (status, "File too large" in said, contents("out")) == (2, True, {Path("out/old.json"): b"good"}), said


def test_the_desktop_program_leaves_the_old_file_too(folder, tmp_path, monkeypatch):
    (level := tmp_path / "level.json").write_bytes(b"good")
    monkeypatch.setattr("sys.argv", ["undercroft-game", "generate", "keep", "-o", str(level)])
    arguments = desktop._parser().parse_args()
    with room_for(8), pytest.raises(UndercroftError, match="File too large"):
        desktop._carry_out(undercroft.load(folder), arguments, None)
    assert level.read_bytes() == b"good"


def test_a_call_that_is_stopped_after_some_seeds_leaves_the_old_file(cli, folder, monkeypatch):
    def stopping(seeds, *_):
        yield seeds[0]
        raise KeyboardInterrupt

    monkeypatch.setattr("undercroft.cli.batch.with_progress", stopping)
    Path("out").mkdir()
    Path("out/old.json").write_bytes(b"good")
    assert cli("generate", *LEVELS, "--seeds", "1..3", "-o", "out/old.json")[0] == 130
    assert contents("out") == {Path("out/old.json"): b"good"}


def test_a_link_is_followed_and_a_pipe_stays_a_pipe(cli, folder):
    Path("real.json").touch(0o600)
    Path("link.json").symlink_to("real.json")
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        for name in ("link.json", "pipe"):
            assert cli("generate", *LEVELS, "--seed", 1, "-o", name)[0] == 0
        assert json.loads(reader.read()) == json.loads(Path("real.json").read_bytes())
    assert Path("link.json").is_symlink()
    assert Path("pipe").is_fifo()
    assert Path("real.json").stat().st_mode & 0o777 == 0o600


def test_stdout_may_be_named_and_a_full_one_is_an_error(folder, tmp_path):
    call, log = [*UNDERCROFT, "generate", "keep", "--library", folder, "--seed", "1"], tmp_path / "log"
    log.write_bytes(b'"earlier"\n')
    with log.open("ab") as file:
        subprocess.run([*call, "-o", "/dev/stdout"], stdout=file, check=True)
    earlier, level = map(json.loads, log.read_bytes().splitlines())
    assert (earlier, level["seed"]) == ("earlier", "1")
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with log.open("wb") as file, room_for(100):
        done = subprocess.run(call, stdout=file, stderr=subprocess.PIPE, env=unbuffered)
    assert (done.returncode, done.stderr) == (2, b"error: Cannot write the result: File too large.\n")


def test_a_bundle_that_cannot_be_delivered_leaves_the_earlier_one(tmp_path, monkeypatch):
    def bundle(text, *names):
        with workshop_for(tmp_path / "out") as workshop:
            for name in names:
                (workshop / name).parent.mkdir(exist_ok=True)
                (workshop / name).write_text(text, encoding="utf-8")
            deliver(workshop, tmp_path / "out", "web", make_library())

    def no_room_for_a_folder(path, *arguments, mkdir=Path.mkdir, **options):
        if path == tmp_path / "out/new":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        mkdir(path, *arguments, **options)

    bundle("first", "a", "old/b")
    before = contents(tmp_path)
    monkeypatch.setattr(Path, "mkdir", no_room_for_a_folder)
    with pytest.raises(UndercroftError, match="No space left"):
        bundle("second", "a", "c", "new/d")
    assert contents(tmp_path) == before


WRITERS = {"write_bytes", "write_text", "copyfile", "copytree", "copy2", "extractall", "extract", "tofile", "mkstemp"}
WRITERS |= {"NamedTemporaryFile", "make_archive", "unpack_archive", "urlretrieve"}
IN_MEMORY_OR_WHOLE = {"buffer", "file"}
"""What the source calls a `BytesIO`, and the draft that `whole_file` gives."""


def writes_a_file(call):
    whole_name = ast.unparse(call.func)
    name, first = whole_name.rpartition(".")[2], ast.unparse(call.args[0]) if call.args else ""
    given = [*call.args, *(each.value for each in call.keywords if each.arg == "mode")]
    texts = [each.value for each in given if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    has_writing_mode = any(set(text) <= set("rwxabt+") and set(text) & set("wxa+") for text in texts)
    if name in ("open", "ZipFile", "GzipFile"):
        return has_writing_mode and first not in IN_MEMORY_OR_WHOLE
    if name == "save":
        return whole_name not in ("save", "editing.save") and first not in IN_MEMORY_OR_WHOLE
    return name in WRITERS or whole_name in ("shutil.copy", "shutil.move")


def test_no_other_module_writes_a_file():
    package = Path(undercroft.__file__).parent
    writers = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and writes_a_file(node)
    }
    # The rehearsal is a script for Pyodide, which runs it in the bundle's scratch folder.
    assert writers == {"store/disk/atomic.py", "bundling/rehearsal.py"}
