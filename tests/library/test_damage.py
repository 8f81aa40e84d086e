"""Every kind of TOML that people save, damaged at random. The foreign formats have their own such test."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from undercroft.analysis.checks.check import check_library
from undercroft.bundled import STARTER_LIBRARY
from undercroft.core.problems import UndercroftError
from undercroft.engine import runner
from undercroft.formats.format import json_bytes
from undercroft.formats.importing.mapping import read_map
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.store.disk.folder import read_library

STARTER = read_library(STARTER_LIBRARY)
# A few of each kind are enough, and each example then compiles little.
SMALL = {
    ref: source
    for ref, source in STARTER.sources.items()
    if source.folder in ("tables", "recipes")
    or ref == "library"
    or source in list(STARTER.folder(source.folder).values())[:4]
    or "overworld" in source.text
}
VALUES = [b"0", b"-1", b"1000", b"10000000000000000000000", b"nan", b"inf", b"0.5", b'""', b"[]", b"{}", b"true"]
VALUES += [b"[0, 0]", b"[9, 1]", b'"earth"', b"1979-05-27", b'"\\u0000"']
SCRAPS = [b"", b"\n", b'"', b"'''", b"[", b"\xff", b"\x00", b"\xef\xbb\xbf", b"=", b".", b"#", b"<<<<<<< HEAD\n"]
MAP = b'format = 1\n[map]\n"#" = "wall"\nD = { tile = "door", lock = "cells" }\nempty = "floor"\n'
_A_VALUE = re.compile(rb'(?<== )(-?[\d.]+|"[^"\n]*"|\[[^][\n]*\]|true|false)')


def damaged(raw, random):
    for _ in range(random.randint(1, 2)):
        if random.random() < 0.7 and (values := list(_A_VALUE.finditer(raw))):
            start, end = random.choice(values).span()
            raw = raw[:start] + random.choice(VALUES) + raw[end:]
        else:
            at = random.randint(0, len(raw))
            raw = raw[:at] + random.choice(SCRAPS) + raw[at + random.choice([0, 1, 3, len(raw)]) :]
    return raw


@pytest.mark.parametrize("kind", sorted({ref.partition("/")[0] for ref in SMALL}))
@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_a_damaged_file_gives_problems_or_levels(kind, random):
    source = random.choice([each for ref, each in SMALL.items() if ref.partition("/")[0] == kind])
    library = Snapshot((SMALL | {source.ref: Source(source.path, damaged(source.raw, random))}).values())
    assert all(problem.file and problem.message for problem in check_library(library))
    for recipe, options in (("garrison", {}), ("dungeon", {}), ("overworld", {"span": [1, 1]})):
        with suppress(UndercroftError):
            level = runner.generate(library, recipe, 1, 1, options | {"require": []}, trace=True).to_dict()
            assert {len(row) for row in level["rows"]} == {level["width"]}
            assert json_bytes(level)


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_a_damaged_import_map_is_refused_by_name(random):
    raw = damaged(MAP, random)
    try:
        assert isinstance(read_map(raw, "map.toml"), dict)
    except UndercroftError as error:
        assert "map.toml" in str(error)
