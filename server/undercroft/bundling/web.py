"""`bundle web`: Pyodide, archives of the engine and the library, the module that runs them, and a page."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from undercroft.api import Library
from undercroft.bundled import STATIC
from undercroft.bundling import runtime
from undercroft.bundling.archives import contents_of, name_by_content, packed, unzipped, with_bytecode, zipped
from undercroft.bundling.contents import copy_engine, copy_library, library_files, plugins_of, require_soundness
from undercroft.bundling.destination import deliver, workshop_for
from undercroft.bundling.notices import kept_notices, package_notice, python_notices, write_notices
from undercroft.bundling.packages import NeededPlugin
from undercroft.bundling.page import write_page
from undercroft.bundling.programs import Tell, output_of, program
from undercroft.bundling.scratch import copy, put
from undercroft.bundling.trial import Trial, refusal_of, warn_of_imports
from undercroft.bundling.trimming import trimmed_standard_library
from undercroft.bundling.typings import declarations
from undercroft.bundling.unpacking import STANDARD_LIBRARY, unpack_pyodide, unpack_wheels
from undercroft.core.problems import ContentError
from undercroft.formats.art import Art

_WHERE = "in a browser"


def bundle_web(library: Library, destination: Path, downloads: Path | None, tell: Tell) -> int:
    """Builds a web bundle in `destination`, and returns its size in bytes."""
    require_soundness(library, tell)
    plugins = plugins_of(library)
    for plugin in plugins:
        if package := plugin.compiled_package():
            raise refusal_of(f"'{plugin.name}'", _WHERE, f"The package {package} has code compiled for this machine.")
    with workshop_for(destination) as workshop:
        runtime.fetch_into(downloads := downloads or runtime.usual_folder(), tell)
        node = program("node", "A web bundle is compiled and tried in Node.js: install that.")
        built, game, trial = workshop / "built", workshop / "game", Trial(library, plugins, _WHERE)
        notices = [unpack_pyodide(downloads, built / "pyodide"), *kept_notices("pyodide"), *python_notices()]
        write_notices(built, [*notices, *_lay_out_game(library, plugins, downloads, game)])

        tell("Compiling, and trying each recipe in Node ...")
        put(workshop / "requests", trial.requests)
        put(workshop / "imports", "\n".join(name for plugin in plugins for name in plugin.imports()))
        copy(Path(__file__).with_name("rehearsal.py"), workshop / "rehearsal.py")
        _run_script(node, "rehearse.mjs", workshop)
        warn_of_imports(plugins, (workshop / "missing").read_text(encoding="utf-8").split(), _WHERE, tell)
        _pack_python(workshop, has_plugins=bool(plugins))
        assemble(library, built)
        trial.judge(_run_script(node, "trial.mjs", workshop), tell)
        return deliver(built, destination, "web", library)


def _lay_out_game(library: Library, plugins: Sequence[NeededPlugin], downloads: Path, game: Path) -> list[str]:
    """Lays out the files that the worker's Python sees, and returns their licence notices."""
    site = game / "site"
    site.mkdir(parents=True)
    for plugin in plugins:
        plugin.copy_code(site)
        plugin.write_metadata(site)
    notices = unpack_wheels(downloads, site, b"".join(path.read_bytes() for path in site.rglob("*.py")))
    copy_engine(site)
    copy_library(library, game / "library")
    return notices + [package_notice(package) for plugin in plugins for package in plugin.packages]


def _run_script(node: str, name: str, workshop: Path) -> bytes:
    copy(STATIC / "bundle" / name, workshop / name)
    return output_of([node, name], workshop, "Pyodide failed in Node, which must be version 20 or newer.")


def _pack_python(workshop: Path, *, has_plugins: bool) -> None:
    """Packs the standard library and the packages. Compiled modules go in as bytecode, and others as source."""
    built, game, compiled = workshop / "built", workshop / "game", workshop / "compiled"
    source = built / "pyodide" / STANDARD_LIBRARY
    standard = with_bytecode(unzipped(source.read_bytes()), contents_of(compiled / "standard"))
    source.unlink()
    # A plug-in may import any standard module, at any time.
    put(built / "python" / STANDARD_LIBRARY, zipped(standard if has_plugins else trimmed_standard_library(standard)))
    site = with_bytecode(contents_of(game / "site"), contents_of(compiled / "game/site"))
    put(built / "python/site.zip.zst", packed(site))


def assemble(library: Library, built: Path) -> None:
    """Adds the library, the modules and the page to `pyodide/` and `python/`, and names each folder by its content."""
    put(built / "library/library.zip.zst", packed(library_files(library)))
    put(built / "library/art.json", json.dumps(packed_art(library)))
    parts = {part: name_by_content(built / part) for part in ("pyodide", "python", "library")}
    copy(STATIC / "bundle/engine", built / "engine")
    copy(STATIC / "canvas/tiling.js", built / "engine/tiling.mjs")
    put(built / "engine/parts.json", json.dumps(parts))
    engine = name_by_content(built / "engine")
    put(built / "build.json", json.dumps({"engine": engine}))
    copy(STATIC / "bundle/undercroft.mjs", built / "undercroft.mjs")
    put(built / "undercroft.d.mts", declarations())
    write_page(library, built, engine)


def packed_art(library: Library) -> dict[str, Any] | None:
    """The bundle's sprites. An id that today's library lacks looks as it did in the newest release that has it."""
    if (art := Art.of(library._snapshot)) is None:
        return None
    manifest, shelf = library._snapshot.require_manifest(), library._shelf
    tiles, things = set(manifest.tiles), set(manifest.with_doubles)
    for release in map(shelf.open, reversed(shelf.releases())):
        if (then := release.manifest) is None:
            continue
        old_tiles, old_things = then.tiles.keys() - tiles, then.with_doubles.keys() - things
        tiles, things = tiles | old_tiles, things | old_things
        # A release cannot be mended, so a spoilt picture in one must not stop every later bundle.
        with suppress(ContentError):
            if (old_tiles or old_things) and (earlier := Art.of(release)):
                art = art.with_retired(earlier, old_tiles, old_things)
    return art.packed(tiles, things)
