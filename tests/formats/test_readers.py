import base64
import gzip
import json
import struct
import tracemalloc
import zlib
from contextlib import suppress

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.foreign import CLEAR, ROOM, outcomes, read, shown, tile_layer, tiled_map, tmx_file, xp_file
from tests.support.libraries import make_library
from undercroft import ContentError, UndercroftError
from undercroft.formats.export import export_prefab
from undercroft.formats.format import json_bytes

BOX = ["┌──┐", "│ ·│", "└─"]
GIDS = [1, 0, 2 | 0x80000000, 2, 2 | 0x10000000, 1]
PACKED = struct.pack("<6I", *GIDS)
LIBRARY = make_library()


def rows(drawing, layer=0):
    return drawing["layers"][layer]["rows"]


def keyed(drawing, layer=0):
    keys = {glyph: key for key, glyph in drawing["glyphs"].items()}
    return [[keys.get(glyph) for glyph in row] for row in rows(drawing, layer)]


@pytest.mark.parametrize("versioned", [True, False])
def test_rexpaint_is_column_major_cp437_with_transparency(versioned):
    above = [[(65, CLEAR), 1, (0, CLEAR)], [(32, CLEAR)] * 3]
    drawing = shown("a.xp", xp_file([[218, 196, 35], [46, 0, 176]], above, versioned=versioned))
    assert (drawing["width"], drawing["height"]) == (3, 2)
    assert [(each["filled"], each["rows"]) for each in drawing["layers"]] == [(6, ["┌─#", ". ░"]), (1, [" ☺ ", "   "])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp437"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_in_any_encoding(encoding, end):
    drawing = shown("room", end.join(BOX).encode(encoding))
    assert (rows(drawing), drawing["layers"][0]["filled"]) == (["┌──┐", "│ ·│", "└─  "], 9)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("\xa0 #\n#\xa0#\n", ["  #", "# #"]),
        ("#\t#\t#\n\t.\n", ["###", " . "]),
        ('#,",",#\r\n"""",,\'=\r\n', ["#,#", '" =']),
        ("#;.;#\n#;,;#\n", ["#.#", "#,#"]),
        ("#,,,#\n#.,;#\n#,..#\n", ["#,,,#", "#.,;#", "#,..#"]),
        (",,,\n,g,\n,,,\n", [",,,", ",g,", ",,,"]),
        ("# The guard room, by the stairs\n\n###\n#.#\n\ng = a guard\nauthor: nobody\n", ["###", "#.#"]),
        ('The guard room\n""\n#,#,#\n#,.,#\n', ["###", "#.#"]),
        ('""\n"."\n', ['"" ', '"."']),
        ("3x2\n###\n#.#\n", ["###", "#.#"]),
        ("######\n.gold.\n#....#\n", ["######", ".gold.", "#....#"]),
    ],
)
def test_text_as_people_save_it(text, wanted):
    assert rows(shown("room.txt", text)) == wanted


def test_every_map_of_a_text_is_read_and_named_by_its_title():
    text = "Guard post\n----------\n\n##\n..\n\nname: Old well\nrating: two\nD:###\nD:#.#\n\n#.\n.#\n"
    drawings = read("rooms.txt", text).to_dict()["drawings"]
    assert [(each["name"], rows(each)) for each in drawings] == [
        ("Guard post", ["##", ".."]),
        ("Old well", ["###", "#.#"]),
        ("rooms-3", ["#.", ".#"]),
    ]


def test_lines_can_be_chosen():
    text = "##\n..\n\n###\n#.#\n"
    assert rows(shown("two.txt", text, range(1, 3))) == ["##", ".."]
    with pytest.raises(UndercroftError, match=r"lines 1\.\.5"):
        read("two.txt", text, range(4, 9))


@pytest.mark.parametrize(
    "data",
    [
        "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS) + "</data>",
        f'<data encoding="csv">\n{",".join(map(str, GIDS))}\n</data>',
        *(
            f'<data encoding="base64" compression="{name}">\n {base64.b64encode(pack(PACKED)).decode()}\n</data>'
            for name, pack in (
                ("", bytes),
                ("zlib", zlib.compress),
                ("gzip", gzip.compress),
                ("zstd", zstandard.compress),
            )
        ),
    ],
    ids=["xml", "csv", "base64", "zlib", "gzip", "zstd"],
)
def test_tiled_in_every_encoding_with_flip_bits_and_a_missing_tileset(data):
    drawing = shown(
        "a.tmx", tmx_file(f'<tileset firstgid="1" source="../art/cave.tsx"/><layer name="x">{data}</layer>')
    )
    assert keyed(drawing) == [["cave:0", None, "cave:1"], ["cave:1", "cave:1", "cave:0"]]
    assert drawing["layers"][0]["filled"] == 5
    assert ["cave.tsx is missing" in drawing["warnings"][0], "2 in x" in drawing["warnings"][1]] == [True, True]


def test_tiled_groups_repeated_names_and_negative_chunks():
    def chunked(x, y, data):
        return tile_layer(None, chunks=[{"x": x, "y": y, "width": 2, "height": 2, "data": data}])

    group = {"type": "group", "name": "g", "visible": False, "layers": [chunked(0, 0, [2, 0, 0, 0])]}
    things = {"type": "objectgroup", "objects": [{"gid": 2, "type": "coin", "x": -8, "y": 8, "width": 8, "height": 8}]}
    drawing = shown("a.tmj", tiled_map(chunked(-2, -2, [0, 0, 0, 1]), group, things, infinite=True))
    assert (keyed(drawing), keyed(drawing, 1)) == ([["cave:0", None], [None, None]], [[None, None], [None, "cave:1"]])
    assert [(each["name"], each["groups"], each["visible"]) for each in drawing["layers"]] == [
        ("ground", [], True),
        ("ground", ["g"], False),
    ]
    assert drawing["objects"] == [{"key": "object:coin", "at": [0, 1], "props": {}}]


def test_old_tiled_json_external_tilesets_and_templates():
    old = {"firstgid": 1, "name": "old", "tileproperties": {"0": {"solid": True}}, "tiles": {"1": {"type": "moss"}}}
    chest = {"template": "chest.tx", "x": 8, "y": 8, "properties": {"size": 2}}
    document = tiled_map(
        tile_layer([1, 2, 5, 2, 2, 2]),
        {"type": "objectgroup", "objects": [chest]},
        tilesets=[old, {"firstgid": 5, "source": "more.tsx"}],
    )
    del document["type"]
    file = read(
        "a.json",
        document,
        more_tsx=b'<tileset name="m"><tile id="0" class="Door"/></tileset>',
        chest_tx=b'<template><object type="gem"><properties><property name="locked" type="bool" value="true"/>'
        b"</properties></object></template>",
    )
    data = outcomes(file)[0].source.parsed.data
    assert sorted(data["grid"].replace("\n", "")) == sorted("#,+,A,")
    assert data["legend"] == {"A": {"tile": "moss", "thing": "gem", "props": {"locked": True, "size": 2}}}


def ldtk_level(name, **keys):
    frame = {"__cWid": 3, "__cHei": 2, "__gridSize": 8}
    guard = {"__identifier": "Guard", "px": [12, 16], "__pivot": [0.5, 1], "width": 8, "height": 8}
    guard["fieldInstances"] = [{"__identifier": "life", "__value": 3}]
    layers = [
        frame | {"__identifier": "Actors", "__type": "Entities", "entityInstances": [guard]},
        frame | {"__identifier": "Trim", "__type": "Tiles"},
        frame | {"__identifier": "Solid", "__type": "IntGrid", "layerDefUid": 7, "intGridCsv": [1, 1, 1, 0, 0, 0]},
    ]
    return {"identifier": name, "layerInstances": layers, **keys}


def test_ldtk_gives_a_prefab_for_each_level_wherever_it_is_kept():
    apart, lost = (ldtk_level(name, layerInstances=None, externalRelPath=f"{name}.ldtkl") for name in ("b", "c"))
    project = {
        "jsonVersion": "1.5.3",
        "defs": {"layers": [{"uid": 7, "intGridValues": [{"value": 1, "identifier": "walls"}]}]},
        "levels": [ldtk_level("First_Room")],
        "worlds": [{"levels": [apart, lost]}],
    }
    file = read("game.ldtk", project, b_ldtkl=json.dumps(ldtk_level("b")).encode())
    first, second = outcomes(file)
    assert (first.ref, second.ref, "c.ldtkl, is missing" in file.warnings[0]) == (
        "encounters/first_room",
        "encounters/b",
        True,
    )
    data = first.source.parsed.data
    assert (data["grid"], data["legend"]) == ("###\n.A.\n", {"A": {"thing": "guard", "props": {"life": 3}}})
    assert "Trim" in first.warnings[0]


def nested(depth):
    return {"type": "group", "layers": [nested(depth - 1)]} if depth else tile_layer(GIDS)


def bomb(name, pack):
    return tiled_map(tile_layer(base64.b64encode(pack(bytes(60 << 20))).decode(), encoding="base64", compression=name))


FAR = [{"x": x, "y": 0, "width": 1, "height": 1, "data": [1]} for x in (0, 10**9)]
REFUSED = {
    "it is empty": ("a.txt", lambda: " \n"),
    "a PNG picture": ("a.xp", lambda: b"\x89PNG\r\n\x1a\n"),
    "binary data": ("a", lambda: bytes(range(256))),
    "holds words": ("a.txt", lambda: "These are only notes.\n"),
    "it is cut short": ("a.xp", lambda: xp_file([[35] * 9])[:-12]),
    "no REXPaint image": ("a.xp", lambda: ROOM),
    "1 to 9": ("a.xp", lambda: gzip.compress(b"not a drawing")),
    "no side may be over": ("a.xp", lambda: gzip.compress(struct.pack("<4i", -1, 1, 10**9, 10**9))),
    "4,000,000 cells": ("a.tmj", lambda: tiled_map(tile_layer([]), width=4000, height=4000)),
    "1,000,000,001×1": ("a.tmj", lambda: tiled_map(tile_layer(None, chunks=FAR), infinite=True)),
    "holds more tiles": ("a.tmj", lambda: bomb("zlib", zlib.compress)),
    "3×2, but holds more": ("a.tmj", lambda: bomb("zstd", zstandard.compress)),
    "holds 2 tiles": ("a.tmj", lambda: tiled_map(tile_layer([1, 2]))),
    "levels of nesting": ("a.tmj", lambda: tiled_map(nested(40))),
    "nests too deeply": ("a.json", lambda: "[" * 100_000),
    "JSON is cut short": ("a.tmj", lambda: json.dumps(tiled_map())[:-20]),
    "XML is cut short": ("a.tmx", lambda: tmx_file("")[:-3]),
    "neither a Tiled map": ("a.json", lambda: {"name": "x"}),
    "tileset, not a map": ("a.tsx", lambda: "<tileset/>"),
    "XML entities": ("a.tmx", lambda: '<!DOCTYPE map [<!ENTITY a "aaaa">]>' + tmx_file("&a;")),
    "has no ENDMAP": ("a.des", lambda: "NAME: a\nMAP\n..."),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_bad_file_is_refused_with_its_cause_and_little_memory(words):
    name, make = REFUSED[words]
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(ContentError, match=words):
            read(name, content)
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()


SAMPLES = {
    f"a.{form}": export_prefab(LIBRARY._snapshot, "encounters/nook", form).data
    for form in ("tmx", "tmj", "ldtk", "csv")
} | {
    "a.xp": gzip.decompress(xp_file([[35, 46], [46, 46]])),
    "a.txt": ROOM.encode(),
    "a.des": b"NAME: a\nDEPTH: D:2-5\nWEIGHT: 3\nSUBST: a = b:3 c\nNSUBST: b = 1:cd / *=.\nSHUFFLE: cd/dc\n"
    b"KMONS: c : rat w:3 / nothing\nITEM: any\nMAP\nxaax\n.@d.\nENDMAP\n",
}
SCRAPS = [
    b"",
    b"-",
    b"0",
    b"99999999999",
    b"null",
    b"[]",
    b"{}",
    b'"',
    b"\\ud800",
    b"\n",
    b"\xff",
    b"1e999",
    b":",
    b"/",
]


@settings(max_examples=500)
@given(st.sampled_from(sorted(SAMPLES)), st.randoms(use_true_random=False))
def test_a_damaged_file_gives_an_error_or_a_well_formed_prefab(name, random):
    raw = SAMPLES[name]
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(raw))
        raw = raw[:at] + random.choice(SCRAPS) + raw[at + random.randint(0, 3) :]
    with suppress(UndercroftError):
        file = read(name, gzip.compress(raw) if name == "a.xp" else raw)
        assert json_bytes(file.to_dict())
        for outcome in outcomes(file, LIBRARY):
            assert outcome.reason if outcome.status == "failed" else outcome.source.parsed.model
