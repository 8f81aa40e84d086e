"""What every bundle holds: the engine's modules, the library's files, and the plug-ins that those need."""

from pathlib import Path

import undercroft
from undercroft.api import Library
from undercroft.bundling.packages import NeededPlugin, needed_plugin
from undercroft.bundling.scratch import copy, put
from undercroft.core.problems import ContentError, counted
from undercroft.engine.planning import sound_plans
from undercroft.library.folders import folders

_ENGINE = (
    *("core/**/*.py", "library/**/*.py", "engine/**/*.py", "generators/**/*.py", "analysis/**/*.py", "plugin/*.py"),
    *("play/__init__.py", "play/cast.py", "play/rules/*.py"),
    *("game/*.py", "__init__.py", "api.py", "bundled.py", "formats/__init__.py", "formats/format.py"),
    *(
        "store/__init__.py",
        *(f"store/disk/{name}.py" for name in ("__init__", "alarm", "atomic", "folder", "journal", "recovery")),
    ),
)


def require_soundness(library: Library) -> None:
    if errors := [problem for problem in library.check(sample=False) if problem.severity == "error"]:
        message = f"A bundle needs a library without errors, and this one has {counted(len(errors), 'error')}."
        raise ContentError("broken-library", f"{message} `undercroft check` lists them. The first: {errors[0]}", errors)
    if not library.recipes:
        raise ContentError("no-recipe", "The library has no recipe, so a bundle of it could make no level.")


def plugins_of(library: Library) -> list[NeededPlugin]:
    """The plug-ins that a library needs: those that a recipe names, or that read some of its files."""
    snapshot = library._snapshot
    names = {name for plan in sound_plans(snapshot) for name in plan.plugins}
    names |= {each.plugin.name for each in folders().values() if each.plugin and snapshot.folder(each.name)}
    return [needed_plugin(name) for name in sorted(names)]


def copy_engine(site: Path) -> list[str]:
    """Copies the engine's source into `site`, and returns the names of its modules."""
    package = Path(undercroft.__file__).parent
    paths = sorted(path.relative_to(package.parent) for pattern in _ENGINE for path in package.glob(pattern))
    for path in paths:
        copy(package.parent / path, site / path)
    return [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths]


def copy_library(library: Library, folder: Path) -> None:
    """Writes the library's files from memory, so that the bundle has the bytes that were checked."""
    for source in library._snapshot.sources.values():
        put(folder / source.path, source.raw)
