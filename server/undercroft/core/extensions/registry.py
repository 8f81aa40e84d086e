"""Everything that can be added to Undercroft, whether it comes with it or from an installed plug-in.

Both hand in an `Offer`. Nothing is imported until a sort of extension is first asked for, and never from a library.
"""

import os
import pkgutil
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from threading import local
from typing import ClassVar, NamedTuple, TypeVar, cast

from undercroft.core.extensions.foreign_errors import described

GROUP = "undercroft.plugins"
SETTING = "UNDERCROFT_PLUGINS"
_thread = local()


class Origin(NamedTuple):
    """The installed plug-in that an extension comes from."""

    name: str
    package: str
    version: str
    engine: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Extension:
    SORT: ClassVar[str]
    """The word for this sort of extension, such as "generator". Names need be unique only within a sort."""
    HOME: ClassVar[str | None] = None
    """The module with the `OFFER` of the built-in ones, or the package in whose modules such offers are found."""

    name: str
    rank: int = 1000
    """Its place in lists, which show the lowest rank first."""
    help: str = "manual/plugins"
    """The place in the manual that explains it, to which its form links."""
    plugin: Origin | None = None
    """The plug-in that it comes from, or None if it is built in."""

    def claims(self) -> tuple[str, ...]:
        """The names that it takes, which no other extension of its sort may have."""
        return (self.name,)


class Offer:
    def __init__(self, *extensions: Extension, engine: int = 1) -> None:
        self._extensions, self._engine = list(extensions), engine


class Installed(NamedTuple):
    origin: Origin
    extensions: tuple[Extension, ...]
    failure: str = ""
    """Why the plug-in could not be loaded, or "" if it was."""


class _Table(NamedTuple):
    by_name: dict[str, Extension]
    clashes: dict[Extension, str]
    """Each extension that is left out, and why."""


E = TypeVar("E", bound=Extension)


def installed(sort: type[E]) -> Mapping[str, E]:
    """The extensions of one sort by name, in the order of their ranks."""
    return cast("Mapping[str, E]", _table(sort.SORT, sort.HOME).by_name)


def built_in(sort: type[E]) -> Mapping[str, E]:
    """The built-in extensions of one sort by name. A plug-in may ask for these while it is being imported."""
    return cast("Mapping[str, E]", _built_in(sort.SORT, sort.HOME))


def clash_of(extension: Extension) -> str | None:
    """Why a plug-in's extension is left out, if it is."""
    return _table(extension.SORT, extension.HOME).clashes.get(extension)


@cache
def plugins() -> tuple[Installed, ...]:
    """Every installed plug-in in order of name, including those that failed to load."""
    if getattr(_thread, "is_loading", False):
        raise RuntimeError("a plug-in cannot use a library while it is being imported")
    wanted = os.environ.get(SETTING, "").replace(",", " ").split()
    found = [each for each in entry_points(group=GROUP) if not _is_in_a_library(each)]
    found = [each for each in found if not wanted or each.name in wanted]
    _thread.is_loading = True
    try:
        return tuple(sorted(map(_load, found), key=lambda each: each.origin))
    finally:
        _thread.is_loading = False


def forget() -> None:
    """Look for plug-ins afresh at the next call. Libraries that are loaded keep what they have worked out."""
    plugins.cache_clear()
    _built_in.cache_clear()
    _table.cache_clear()


def _is_in_a_library(entry: EntryPoint) -> bool:
    """Whether the plug-in lies in a library's folder, which `python -m` searches but which may be a stranger's."""
    return entry.dist is not None and Path(str(entry.dist.locate_file("library.toml"))).is_file()


def _load(entry: EntryPoint) -> Installed:
    package, version = (entry.dist.name, entry.dist.version) if entry.dist else ("", "")
    origin = Origin(entry.name, package, version, engine=0)
    try:
        offer = entry.load()
    except (Exception, SystemExit) as error:
        return Installed(origin, (), described(error))
    if not isinstance(offer, Offer):
        return Installed(origin, (), f"{entry.value} is not an undercroft.plugin.Plugin")
    if not offer._extensions:
        return Installed(origin, (), "it declares nothing")
    origin = origin._replace(engine=offer._engine)
    return Installed(origin, tuple(replace(each, plugin=origin) for each in offer._extensions))


@cache
def _built_in(sort: str, home: str | None) -> dict[str, Extension]:
    if home is None:
        return {}
    inner = pkgutil.walk_packages(getattr(import_module(home), "__path__", []), f"{home}.")
    modules = map(import_module, [home, *(each.name for each in inner)])
    offered = [each for module in modules for each in getattr(module, "OFFER", Offer())._extensions]
    return {each.name: each for each in sorted(offered, key=lambda each: each.rank) if sort == each.SORT}


@cache
def _table(sort: str, home: str | None) -> _Table:
    """Gather one sort's extensions. If two plug-ins claim a name, both lose it, so neither replaces the other."""
    offered = [*_built_in(sort, home).values(), *(each for plugin in plugins() for each in plugin.extensions)]
    offered = sorted((each for each in offered if sort == each.SORT), key=lambda each: each.rank)
    claimants: dict[str, list[Extension]] = defaultdict(list)
    for extension in offered:
        for name in set(extension.claims()):
            claimants[name].append(extension)
    clashes = {}
    for name, rivals in claimants.items():
        for extension in (each for each in rivals if each.plugin and len(rivals) > 1):
            rival = next(each for each in rivals if each is not extension).plugin
            owner = f"the plug-in '{rival.name}'" if rival else "Undercroft"
            clashes[extension] = f"{owner} has a {sort} '{name}' too"
    return _Table({each.name: each for each in offered if each not in clashes}, clashes)
