"""Reading colours from the starter's `library.toml`, and writing sprite numbers back without disturbing the rest."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from scripts.tileset.paint import SIDE, Color, rgb

MANIFEST = Path(__file__).parents[2] / "prefabs" / "library.toml"
PICTURE = "art/tiles.png"
Keys = Mapping[str, int | list[int] | list[str] | dict[str, list[int]]]

_TABLE = f"""\
[tileset]
image = "{PICTURE}"
size = {SIDE}

"""
_OLD_TABLE = re.compile(r"^\[tileset\]\n(?:.+\n)*\n", re.MULTILINE)
_OLD_KEYS = re.compile(r", (?:sprite|joins) = (?:\d+|\[[^]]*\]|\{[^}]*\})")


def colors(text: str, table: str) -> dict[str, Color]:
    return {name: rgb(entry["color"]) for name, entry in tomllib.loads(text)[table].items()}


def with_sprites(text: str, keys: Mapping[tuple[str, str], Keys]) -> str:
    """`keys` goes by table and id. Each tile and thing must be an inline table on a line of its own."""
    lines, table = [], ""
    for line in _OLD_TABLE.sub("", text).replace("\n[tiles]\n", f"\n{_TABLE}[tiles]\n").split("\n"):
        if line.startswith("["):
            table = line.strip("[]")
        elif own := keys.get((table, line.partition(" = ")[0])):
            line = f"{_OLD_KEYS.sub('', line).removesuffix(' }')}, {_written(own)} }}"
        lines.append(line)
    return "\n".join(lines)


def _written(keys: Keys) -> str:
    return ", ".join(
        f"{key} = {{ {_written(value)} }}" if isinstance(value, dict) else f"{key} = {json.dumps(value)}"
        for key, value in keys.items()
    )
