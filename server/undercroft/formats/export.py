"""How the command line and REST hand out a level, a run or a prefab. A format is given by its name."""

from undercroft.core.blame import blaming
from undercroft.core.problems import ContentError, RequestError
from undercroft.formats.format import Exported, Json, Style, format_named, formats
from undercroft.library.snapshot import Snapshot


def file_name(stem: str, form: str) -> str:
    safe = "".join(letter if letter.isascii() and (letter.isalnum() or letter in "-_") else "_" for letter in stem)
    return f"{safe[:120]}.{format_named(form).suffix}"


def require_run_format(form: str, remedy: str = "") -> None:
    if format_named(form).run is None:
        able = [name for name, each in formats().items() if each.run and each.label]
        message = f"A {form} file holds one level. A run comes as {', '.join(able)}. {remedy}"
        raise RequestError("bad-format", message.rstrip())


def export(result: Json, form: str, library: Snapshot, *, colored: bool = False, glyphs: bool = False) -> Exported:
    """A level, or a run of them. `glyphs` passes over the library's art."""
    writer, style = format_named(form), Style(library, colored, glyphs)
    if "levels" in result:
        require_run_format(form)
        if writer.whole_run:
            return writer.whole_run(result)
    with blaming(writer):
        return writer.run(result["levels"], style) if "levels" in result and writer.run else writer.level(result, style)


def export_prefab(library: Snapshot, ref: str, form: str, *, glyphs: bool = False) -> Exported:
    source, writer = library.source(ref), format_named(form)
    prefab = library.readable_prefab(source)
    if prefab is None:
        raise ContentError("no-picture", f"{ref} has no drawing that can be read.", source.parsed.problems)
    if writer.prefab is None:
        why = (
            "shows how a level was made, and a prefab has no such steps" if writer.needs_trace else "holds only levels"
        )
        raise RequestError("bad-format", f"A {form.upper()} {why}.")
    return writer.prefab(prefab, Style(library, glyphs=glyphs))
