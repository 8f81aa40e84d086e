"""The export formats that come with Undercroft.

The writers are imported late: Pillow alone takes longer to import than a level takes to make.
"""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Any

from undercroft.core.extensions.registry import Offer
from undercroft.core.stairs import levels_of
from undercroft.formats.format import Exported, Format, Json, Style, json_bytes
from undercroft.formats.text import caption, level_text
from undercroft.library.drawings.prefab import Prefab


def _late(name: str) -> Callable[[Any, Style], Exported]:
    """The writer `module:function` of this package, which is imported when it is first called."""
    return lambda subject, style: resolve_name(f"undercroft.formats.{name}")(subject, style)


def _json(document: Any) -> Exported:
    return Exported(json_bytes(document) + b"\n")


def _run_text(run: Json, style: Style) -> Exported:
    parts = (f"{caption(level)}\n{level_text(level, colored=style.colored)}" for level in levels_of(run))
    return Exported("".join(parts).encode())


def _of_scenes(
    name: str, label: str | None, media_type: str, writer: str, *, takes_runs: bool = False, **facts: Any
) -> Format:
    """Declares a format whose one writer takes scenes: those of a level, a prefab or, with `takes_runs`, a run."""
    write = _late(writer)

    def levels(some: Sequence[Json], style: Style) -> Exported:
        from undercroft.formats.scene import level_scenes

        return write(level_scenes(some, style.library), style)

    def prefab(one: Prefab, style: Style) -> Exported:
        from undercroft.formats.scene import prefab_scene

        return write([prefab_scene(one, style.library)], style)

    return Format(
        name=name,
        label=label,
        media_type=media_type,
        level=lambda level, style: levels([level], style),
        run=(lambda run, style: levels(levels_of(run), style)) if takes_runs else None,
        prefab=prefab,
        **{"suffix": name, **facts},
    )


BUILT_IN = (
    Format(
        name="json",
        label="JSON",
        media_type="application/json",
        suffix="json",
        level=lambda level, style: _json(level),
        run=lambda run, style: _json(run),
        prefab=lambda prefab, style: _json(prefab.source.json_data),
    ),
    Format(
        name="png",
        label="Picture",
        media_type="image/png",
        suffix="png",
        level=_late("picture:level_png"),
        run=_late("picture:run_png"),
        prefab=_late("picture:prefab_png"),
        is_binary=True,
    ),
    Format(
        name="txt",
        label="Text",
        media_type="text/plain; charset=utf-8",
        suffix="txt",
        level=lambda level, style: Exported(level_text(level, colored=style.colored).encode()),
        run=_run_text,
        prefab=lambda prefab, style: Exported("".join(f"{row}\n" for row in prefab.drawing.rows).encode()),
    ),
    _of_scenes("csv", "CSV", "text/csv; charset=utf-8", "scene:tiles_csv"),
    _of_scenes("tmx", "Tiled (.tmx, zipped)", "application/xml", "writers.tiled:tmx", has_tileset=True),
    _of_scenes("tmj", "Tiled (.tmj, zipped)", "application/json", "writers.tiled:tmj", has_tileset=True),
    _of_scenes("ldtk", "LDtk (zipped)", "application/json", "writers.ldtk:ldtk", takes_runs=True, has_tileset=True),
    _of_scenes("xp", "REXPaint", "application/octet-stream", "writers.rexpaint:xp", is_binary=True),
    Format(
        name="gif",
        label="Its steps as a GIF",
        media_type="image/gif",
        suffix="gif",
        level=_late("writers.animation:gif"),
        is_binary=True,
        needs_trace=True,
    ),
    _of_scenes("tileset", None, "image/png", "writers.atlas:tileset", takes_runs=True, suffix="png", is_binary=True),
)
OFFER = Offer(*BUILT_IN)
