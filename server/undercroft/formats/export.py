"""The forms in which the command line and REST hand out a level, a run or a prefab.

The writers are imported late: Pillow alone takes longer to import than a level takes to make.
"""

import json
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from pydantic_core import to_json

from undercroft.core.problems import ContentError, RequestError
from undercroft.formats.csv_text import csv_lines
from undercroft.formats.text import caption, level_text
from undercroft.library.snapshot import Snapshot

if TYPE_CHECKING:
    from undercroft.formats.art import Art
    from undercroft.formats.scene import Scene

Format = Literal["json", "txt", "png", "csv", "tmx", "tmj", "ldtk", "xp", "gif", "tileset"]
FORMATS: tuple[Format, ...] = get_args(Format)
MEDIA_TYPES: dict[Format, str] = {
    "json": "application/json",
    "txt": "text/plain; charset=utf-8",
    "png": "image/png",
    "csv": "text/csv; charset=utf-8",
    "tmx": "application/xml",
    "tmj": "application/json",
    "ldtk": "application/json",
    "xp": "application/octet-stream",
    "gif": "image/gif",
    "tileset": "image/png",
}
BINARY: tuple[Format, ...] = ("png", "xp", "gif", "tileset")
FOR_RUNS: tuple[Format, ...] = ("json", "txt", "png", "ldtk", "tileset")


class Exported(NamedTuple):
    data: bytes
    beside: Mapping[str, bytes] = {}
    """The files that it refers to, by name."""

    def zipped(self, name: str) -> bytes:
        from zipfile import ZIP_DEFLATED, ZipFile

        buffer = BytesIO()
        with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
            for each, data in {name: self.data, **self.beside}.items():
                archive.writestr(each, data)
        return buffer.getvalue()


def json_bytes(document: Any) -> bytes:
    try:
        return to_json(document)
    except ValueError:
        # Half a surrogate pair, or very deep nesting. The standard encoder takes those, in four times as long.
        return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode("utf-8", errors="replace")


def file_name(stem: str, form: Format) -> str:
    safe = "".join(letter if letter.isascii() and (letter.isalnum() or letter in "-_") else "_" for letter in stem)
    return f"{safe[:120]}.{'png' if form == 'tileset' else form}"


def require_run_format(form: Format, remedy: str = "") -> None:
    if form not in FOR_RUNS:
        message = f"A {form} file holds one level. A run comes as {', '.join(FOR_RUNS[:-1])}. {remedy}"
        raise RequestError("bad-format", message.rstrip())


def export(
    result: Mapping[str, Any], form: Format, library: Snapshot, *, colored: bool = False, glyphs: bool = False
) -> Exported:
    """A level, or a run of them. A GIF needs the trace. `glyphs` passes over the library's art."""
    if form == "json":
        return Exported(json_bytes(result) + b"\n")
    run = result.get("levels")
    if form == "txt":
        parts = [f"{caption(level)}\n{level_text(level, colored=colored)}" for level in run or ()]
        return Exported(("".join(parts) if run else level_text(result, colored=colored)).encode("utf-8"))
    from undercroft.formats.picture import level_picture, png, run_picture
    from undercroft.formats.scene import level_scenes, provenance

    art = _art(library, form, glyphs)
    if form == "png":
        image = run_picture(run, art) if run else level_picture(result, art.size if art else 12, art).image
        return Exported(png(image, provenance(run[0] if run else result, whole_run=bool(run))))
    if form == "gif":
        from undercroft.formats.writers.animation import gif

        return Exported(gif(result, art))
    return _written(level_scenes(run or [result], library), form, art)


def export_prefab(library: Snapshot, ref: str, form: Format, *, glyphs: bool = False) -> Exported:
    from undercroft.formats.picture import png, prefab_picture
    from undercroft.formats.scene import prefab_scene

    source = library.source(ref)
    prefab = library.readable_prefab(source)
    if prefab is None:
        raise ContentError("no-picture", f"{ref} has no drawing that can be read.", source.parsed.problems)
    if form == "gif":
        raise RequestError("bad-format", "A GIF shows how a level was made, and a prefab has no such steps.")
    if form == "json":
        return Exported(json_bytes(source.json_data) + b"\n")
    if form == "txt":
        return Exported("".join(f"{row}\n" for row in prefab.drawing.rows).encode())
    art = _art(library, form, glyphs)
    if form == "png":
        image = prefab_picture(prefab, art.size if art else 16, art).image
        return Exported(png(image, {"prefab": ref, "library": library.hash}))
    return _written([prefab_scene(prefab, library)], form, art)


def _art(library: Snapshot, form: Format, glyphs: bool) -> "Art | None":
    from undercroft.formats.art import Art

    return None if glyphs or form in ("csv", "xp") else Art.of(library)


def _written(scenes: "Sequence[Scene]", form: Format, art: "Art | None") -> Exported:
    from undercroft.formats.writers import ldtk, rexpaint, tiled
    from undercroft.formats.writers.atlas import Atlas

    scene = scenes[0]
    if form == "csv":
        return Exported(csv_lines([None if n is None else scene.looks[n].name for n in row] for row in scene.cells))
    if form == "xp":
        return Exported(rexpaint.xp(scene))
    atlas = Atlas(scene.looks, art)
    if form == "tileset":
        return Exported(atlas.png)
    if form == "tmx":
        return Exported(tiled.tmx(scene, atlas), {atlas.file_name: atlas.png})
    document = tiled.tmj(scene, atlas) if form == "tmj" else ldtk.Project(scenes, atlas).to_dict()
    return Exported(json_bytes(document) + b"\n", {atlas.file_name: atlas.png})
