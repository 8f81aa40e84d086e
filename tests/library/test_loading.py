import codecs
import pickle
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import undercroft
from tests.support.libraries import encounter, make_library, write_library
from undercroft.library.toml.lines import LineIndex
from undercroft.library.toml.writer import write_toml


def _pad(text):
    return "".join(f"{line}   \n" for line in text.splitlines())


SAVED_BY = {
    "notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "notepad-unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "padded": lambda text: _pad(text).encode(),
    "commented": lambda text: f"# A note.\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("editor", SAVED_BY)
def test_the_editor_that_saved_a_file_changes_nothing(folder, editor):
    before = undercroft.load(folder).generate("keep", 3).to_dict()
    for path in folder.rglob("*.toml"):
        path.write_bytes(SAVED_BY[editor](path.read_text(encoding="utf-8")))
    assert undercroft.load(folder).generate("keep", 3).to_dict() == before


def test_one_broken_file_never_stops_the_rest(folder):
    before = undercroft.load(folder).generate("keep", 3)
    (folder / "encounters/cut.toml").write_bytes(b"format = 1\ngrid = '''\n..")
    (folder / "encounters/latin.toml").write_bytes(b"format = 1\nname = 'caf\xe9'")
    (folder / "encounters/Bad Name.toml").write_bytes(b"format = 1")
    (folder / "encounters/notepad.toml.txt").write_bytes(b"format = 1")
    (folder / "encounters/folder.toml").mkdir()
    (folder / "encounters/.#nook.toml").write_bytes(b"an editor's lock file")
    (folder / "recipes/huge.toml").write_bytes(b"#" * 2_000_000)
    library = undercroft.load(folder)
    assert {problem.file: problem.code for problem in library.check()} == {
        "encounters/Bad Name.toml": "bad-id",
        "encounters/cut.toml": "bad-toml",
        "encounters/folder.toml": "unreadable",
        "encounters/latin.toml": "bad-encoding",
        "encounters/notepad.toml.txt": "bad-id",
        "recipes/huge.toml": "too-large",
    }
    after = library.generate("keep", 3)
    assert after.digest == before.digest
    assert len(after.skipped) == 6
    with pytest.raises(undercroft.ContentError, match="6 files"):
        library.generate("keep", 3, strict=True)


def test_a_broken_manifest_is_named(tmp_path):
    library = undercroft.load(write_library(tmp_path, {"library": "format = 1\n[tiles"}))
    assert [problem.file for problem in library.check()] == ["library.toml"]
    with pytest.raises(undercroft.ContentError, match=r"library\.toml:2"):
        library.generate("keep", 1)


def test_a_folder_that_is_no_library_is_refused(tmp_path):
    with pytest.raises(undercroft.RequestError, match=r"no library\.toml"):
        undercroft.load(tmp_path)


def test_a_library_survives_pickling():
    library = make_library()
    level = library.generate("keep", 9).to_dict()
    assert pickle.loads(pickle.dumps(library)).generate("keep", 9).to_dict() == level


def test_drafts_leave_the_original_alone_and_share_its_compiled_files():
    library = make_library()
    before = library.generate("keep", 1).to_dict()
    drafted = library.with_drafts({"encounters/nook": None})
    assert drafted.generate("keep", 1).digest != before["digest"]
    assert library.generate("keep", 1).to_dict() == before
    assert drafted._snapshot.sources["quadrants/hook"] is library._snapshot.sources["quadrants/hook"]


def test_the_hash_follows_the_order_of_a_roll():
    def hashed(into):
        rule = {"op": "subst", "glyphs": "?", "into": into, "roll": "x"}
        return make_library({"encounters/x": encounter("|?.", vary=[rule])}).hash

    assert hashed({"g": 1, ".": 1}) != hashed({".": 1, "g": 1})


text = st.text(st.characters(codec="utf-8"), max_size=8)
values = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.floats(allow_nan=False) | text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
)


@given(st.dictionaries(st.sampled_from(["legend", "rooms", "notes", "a b"]) | text, values, max_size=5))
def test_any_data_is_written_read_back_and_located(document):
    written = write_toml(document)
    assert tomllib.loads(written) == document
    index = LineIndex(written)
    assert len({index.line((key,)) for key in document}) == len(document)
