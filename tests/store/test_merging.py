import random
import re
import tomllib
from copy import deepcopy

import pytest

from undercroft.library.source import Source
from undercroft.store.text.merging import merged_text

TEXT = """\
# The head.
format = 1
size = 9  # odd on purpose
grid = '''
 0.
'''

[legend]
# The prize.
x = { thing = "gem" }  # shiny

# About a.
[[rooms]]
id = "a"
links = [
  # About one.
  { id = "one", at = 1 },  # narrow
  { id = "two", at = 2 },  # wide
]

# About b.
[[rooms]]
id = "b"  # keep
rect = [1, 2, 3, 4]
"""


def merged(edit, text=TEXT):
    data = tomllib.loads(text)
    edit(data)
    result = merged_text(Source("quadrants/q.toml", text.encode()), data)
    assert tomllib.loads(result) == data
    return result


def comments(text):
    return set(re.findall(r"# [A-Za-z][\w .]+$", text, re.MULTILINE))


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda data: data.update(size=7), "size = 9", "size = 7"),
        (lambda data: data.update(size=9.0), "", ""),
        (lambda data: data.update(format=True), "format = 1", "format = true"),
        (lambda data: data.update(grid="..\n0.\n"), " 0.\n", "..\n0.\n"),
        (lambda data: data["legend"]["x"].update(chance=5), '"gem" }', '"gem", chance = 5 }'),
        (lambda data: data["rooms"][0]["links"][1].update(at=3), "at = 2", "at = 3"),
        (lambda data: data["rooms"][1].update(id="c"), 'id = "b"', 'id = "c"'),
        (lambda data: data["rooms"][1].update(rect=[0, 2, 3, 4]), "[1, 2, 3, 4]", "[0, 2, 3, 4]"),
    ],
)
def test_only_the_changed_value_changes(edit, old, new):
    assert merged(edit) == TEXT.replace(old, new)


def test_a_removed_room_takes_only_its_own_comments():
    gone = {"# About a.", "# About one.", "# narrow", "# wide"}
    assert comments(merged(lambda data: data["rooms"].pop(0))) == comments(TEXT) - gone
    assert comments(merged(lambda data: data["rooms"].pop())) == comments(TEXT) - {"# About b.", "# keep"}


def test_additions_keep_every_comment_and_the_usual_layout():
    def edit(data):
        data["weight"] = 3
        data["legend"]["*"] = {"table": "loot"}
        data["rooms"][0]["links"].append({"id": "three", "at": 3})
        data["rooms"].append({"id": "c", "links": [{"id": "n", "at": 0}]})
        data["vary"] = [{"op": "subst", "into": {"x": 1, "1": 2}}]

    result = merged(edit)
    assert comments(result) == comments(TEXT)
    for expected in (
        '\n"*" = { table = "loot" }\n',
        '\n  { id = "three", at = 3 },\n',
        '\n\n[[rooms]]\nid = "c"\n',
        "\n\n[[vary]]\n",
    ):
        assert expected in result


def test_a_comment_stays_with_its_section():
    assert '# shiny\ny = { thing = "coin" }\n\n# About a.\n[[rooms]]' in merged(
        lambda data: data["legend"].update(y={"thing": "coin"})
    )
    swapped = merged(lambda data: data["rooms"].reverse())
    assert comments(swapped) == comments(TEXT)
    assert re.findall(r'\n\n# About (.)\.\n\[\[rooms]]\nid = "(.)"', swapped) == [("b", "b"), ("a", "a")]


def test_a_renamed_entry_keeps_its_place():
    text = "[tiles]\na = { n = 1 }\nb = { n = 2 }  # two\nc = { n = 3 }\n"
    renamed = {"a": {"n": 1}, "z": {"n": 2}, "c": {"n": 3}}
    assert merged(lambda data: data.update(tiles=renamed), text) == text.replace("b =", "z =")


def test_the_order_of_into_is_a_change():
    text = "[[vary]]\ninto = { a = 1, b = 1 }\n"
    assert "{ b = 1, a = 1 }" in merged(lambda data: data["vary"][0].update(into={"b": 1, "a": 1}), text)


def _mutate(rng, node):
    if not node:
        return
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], dict | list) and rng.random() < 0.8:
        _mutate(rng, node[key])
    elif key != "grid" and rng.random() < 0.4:
        del node[key]
    elif isinstance(node, list):
        node.insert(rng.randint(0, len(node)), deepcopy(node[key]))
    else:
        node[rng.choice(["new", "other"])] = rng.choice([1, "text", [1, 2], {"a": 1}])


@pytest.mark.slow
def test_random_edits_of_the_starter_files_are_made_in_place(starter):
    rng = random.Random(1)
    for source in starter._snapshot.sources.values():
        # The fallback for layouts that cannot be edited in place would lose a comment at a line's end.
        text = source.text.replace("format = 1\n", "format = 1\nkept = 1  # in place\n", 1)

        def edit(data):
            for _ in range(3):
                _mutate(rng, data)
                data["kept"] = 1

        assert "kept = 1  # in place" in merged(edit, text), source.path


def test_an_item_that_is_edited_and_moved_keeps_its_comments():
    def edit(data):
        first, second = data["rooms"]
        first["links"] = [first["links"][1], {**first["links"][0], "id": "uno"}]
        data["rooms"] = [second, {**first, "id": "c"}]

    result = merged(edit)
    assert comments(result) == comments(TEXT)
    assert re.findall(r'# About (.)\.\n\[\[rooms]]\nid = "(.)"', result) == [("b", "b"), ("a", "c")]
    assert '  { id = "two", at = 2 },  # wide\n  # About one.\n  { id = "uno", at = 1 },  # narrow\n]' in result


def test_every_comment_of_the_starter_survives_its_lists_being_edited_and_reversed(starter):
    def edit(data):
        for key in ("vary", "rooms", "entries", "features", "changes", "require"):
            data.get(key, []).reverse()
            for item in data.get(key, []):
                item["roll"] = "edited"

    def leads(text):
        return sorted(re.findall(r"(?m)^ *(# .*)\n(?: *\[\[.*\n)?(?! *#) *\{? ?(\w+ = [^ ,\n]*)", text))

    commented = [each for each in starter._snapshot.sources.values() if "\n# " in each.text]
    assert len(commented) >= 18
    for source in commented:
        assert leads(merged(edit, source.text)) == leads(source.text), source.path


@pytest.mark.parametrize("row", ['{} = {{ glyph = "{}" }}  # {}\n', '\n[things.{}]\nglyph = "{}"  # {}\n'])
def test_entries_that_trade_names_keep_their_places_and_comments(row):
    def text(first, second):
        return "format = 1\n\n[things]\n" + row.format(first, "1", "One.") + row.format(second, "2", "Two.")

    data = {"format": 1, "things": {"b": {"glyph": "1"}, "a": {"glyph": "2"}}}
    assert merged_text(Source("library.toml", text("a", "b").encode()), data) == text("b", "a")


LEGEND = """\
format = 1

[legend]
# Guards.

# About a.
a = { thing = "bat" }  # after a
  # About b,
  # at length.
b = { thing = "rat" }  # after b
# About c.
c = { thing = "cat" }
# d = { thing = "dog" }

[tileset]
size = 8
"""
ABOUT_B = '  # About b,\n  # at length.\nb = { thing = "rat" }  # after b\n'


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda data: data["legend"].pop("b"), ABOUT_B, ""),
        (lambda data: data["legend"].pop("a"), '# About a.\na = { thing = "bat" }  # after a\n', ""),
        (lambda data: data["legend"].update({"1": data["legend"].pop("b")}), "\nb =", "\n1 ="),
        (lambda data: data["legend"].update({"#": data["legend"].pop("a")}), "\na =", '\n"#" ='),
        (lambda data: data.pop("tileset"), "\n[tileset]\nsize = 8\n", ""),
    ],
)
def test_comments_go_with_their_entry(edit, old, new):
    assert merged(edit, LEGEND) == LEGEND.replace(old, new)


def test_a_new_entry_does_not_inherit_the_comment_of_one_that_is_removed():
    def edit(data):
        del data["legend"]["c"]
        data["legend"]["w"] = {"thing": "wolf"}

    assert comments(merged(edit, LEGEND)) == comments(LEGEND) - {"# About c."}


def test_comments_deep_in_one_value_outlive_an_edit_beside_them():
    text = "rooms = [\n  { id = 1, links = [\n    # One.\n    5,\n  ] },\n]\nx = { n = 1, m = [\n  2,  # Two.\n] }\n"

    def edit(data):
        data["rooms"][0]["id"] = data["x"]["n"] = 7

    assert merged(edit, text) == text.replace("= 1,", "= 7,")


def test_a_file_that_cannot_be_edited_in_place_keeps_each_comment_above_its_item(monkeypatch):
    def failing(_):
        raise ValueError

    def edit(data):
        del data["rooms"][0]["links"][0]
        data["rooms"].reverse()
        data["legend"]["y"] = data["legend"].pop("x")

    monkeypatch.setattr("tomlkit.parse", failing)
    result = merged(edit, TEXT.replace(" 0.\n", "# Walls\n") + "# The end.\n")
    assert comments(result) == comments(TEXT) - {"# About one.", "# narrow"} | {"# The end.", "# Walls"}
    assert result.count("# Walls") == 1
    for part in ("# The prize.\n# shiny\ny =", '# About b.\n[[rooms]]\n# keep\nid = "b"', "# odd on purpose\nsize"):
        assert part in result


SCATTERED = """\
format = 1
lock.tile = "gate"  # dotted

[things.a]  # first
glyph = "a"

[[vary]]
[vary.into]
a = 1  # one
b = 2

# Added later.
[things.b]
glyph = "b"

# The end.
"""


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (lambda data: data["lock"].update(n=2), "# dotted\n", "# dotted\nlock.n = 2\n"),
        (lambda data: data["things"].update(z=data["things"].pop("a")), "things.a", "things.z"),
        (lambda data: data["things"].update(c={"n": 1}), '"b"\n', '"b"\n\n[things.c]\nn = 1\n'),
        (lambda data: data["things"].pop("b"), '\n# Added later.\n[things.b]\nglyph = "b"\n', ""),
        (lambda data: data["vary"][0].update(into={"b": 2, "a": 1}), "a = 1  # one\nb = 2", "b = 2\na = 1  # one"),
    ],
)
def test_dotted_keys_and_scattered_sections_are_edited_in_place(edit, old, new):
    assert merged(edit, SCATTERED) == SCATTERED.replace(old, new)


def test_a_new_name_and_notes_open_the_file_and_its_drawing_stays_last():
    result = merged(lambda data: data.update(tags=["dry"], notes="Why.", name="Hall"))
    opening = '# The head.\nformat = 1\nname = "Hall"\nnotes = "Why."\nsize = 9  # odd on purpose\ntags = ["dry"]\ngrid'
    assert result.startswith(opening)
