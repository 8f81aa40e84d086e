"""The file that each level goes to, when `-o` is a folder or a name with `{seed}` or `{depth}` in it."""

import json
import os
from contextlib import suppress
from pathlib import Path

from undercroft.cli.console import note
from undercroft.formats.export import file_name
from undercroft.formats.format import json_bytes

SEED, DEPTH = "{seed}", "{depth}"
_DEPTHS_FILE = ".depths.json"


def names_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112 (Path.is_dir raises on bad names)


def filled_in(pattern: Path, seed: str, depth: int | None) -> Path:
    safe_seed = "".join(letter if letter.isalnum() or letter in "-_" else "_" for letter in seed)
    return Path(str(pattern).replace(SEED, safe_seed).replace(DEPTH, str(depth)))


class LevelFolder:
    """A level is `SEED.ext` there, or `SEED-DEPTH.ext` if that name is another depth's.

    JSON says its own depth. For the other formats, a hidden file lists those that are not of depth 1.
    """

    def __init__(self, folder: Path, form: str) -> None:
        self._folder, self._form = folder, form
        self._suffix = Path(file_name("level", form)).suffix
        self._has_said = False
        self._depths: dict[str, int] = {}
        with suppress(OSError, ValueError, TypeError):
            self._depths = dict(json.loads((folder / _DEPTHS_FILE).read_bytes()))
        self._listed = dict(self._depths)

    @property
    def pattern_with_depth(self) -> Path:
        return self._folder / f"{SEED}-{DEPTH}{self._suffix}"

    def path_for(self, seed: str, depth: int | None, data: bytes) -> Path:
        """`depth` is None for a whole run."""
        plain = filled_in(self._folder / f"{SEED}{self._suffix}", seed, depth)
        if depth is None:
            return plain
        if (other := self._depth_in(plain, depth, data)) == depth:
            self._depths[plain.name] = depth
            return plain
        path = filled_in(self.pattern_with_depth, seed, depth)
        if not self._has_said:
            note(f"{plain} holds depth {other}, so depth {depth} goes beside it, as {path.name}.")
            self._has_said = True
        return path

    def close(self) -> None:
        deeper = {name: depth for name, depth in self._depths.items() if depth != 1}
        if self._form != "json" and deeper != self._listed:
            (self._folder / _DEPTHS_FILE).write_bytes(json_bytes(deeper))

    def _depth_in(self, path: Path, wanted: int, data: bytes) -> int:
        """`wanted`, if no other depth would be lost by writing `data` there."""
        try:
            present = path.read_bytes()
            if self._form == "json":
                return int(json.loads(present)["depth"])
        except (OSError, ValueError, KeyError, TypeError):
            return wanted
        return wanted if present == data else self._depths.get(path.name, 1)
