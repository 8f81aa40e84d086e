"""All that sets one kind of file apart. Each module of `kinds/` offers one, and so may a plug-in."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from undercroft.core.extensions.registry import installed
from undercroft.core.problems import Problem
from undercroft.library.drawings.prefab import Prefab
from undercroft.library.folders import Folder
from undercroft.library.models.places import KeyPath, Places
from undercroft.library.models.schema import CandidateFile, Contents, File, LibraryFile, PrefabFile, RecipeFile
from undercroft.library.palette import Palette
from undercroft.library.source import Source

Spec = TypeVar("Spec", bound=File)
Data = dict[str, Any]


class Shelf(Protocol):
    """The rest of a library, as one file's kind may see it."""

    @property
    def recipes(self) -> Mapping[str, RecipeFile]: ...

    def folder(self, name: str) -> Mapping[str, Source]: ...

    def require_manifest(self) -> LibraryFile: ...

    def readable_prefab(self, source: Source) -> Prefab | None: ...


class Template(NamedTuple):
    """A new file that the workbench offers, beside the plain one of each kind."""

    folder: str
    noun: str
    about: str
    blank: Callable[[Shelf], Data]


class Ink(NamedTuple):
    label: str
    color: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Kind(Folder, Generic[Spec]):
    """One kind of file. Its `name` is the name of its folder."""

    model: type[Spec]
    noun: str
    """The word for one such file. It also names the kind's schema, and its figures in a survey."""
    about: str
    section: str | None = None
    """The kind's key in a survey, or None if a level does not record which such files it used."""
    is_local: bool = False
    """Whether such a file takes up one spot of a level, at which a preview can look closely."""
    is_whole_level: bool = False
    """Whether one such file makes a whole level, so that it can be previewed before any recipe draws it."""
    is_explained: bool = False
    """Whether the code that draws such files writes a why-not log, so that "Why not?" can ask about them."""
    inks: Mapping[str, Ink] = field(default_factory=dict)
    """The meaning of each glyph, for a kind whose `grid` is not of tiles and things."""
    compile: Callable[[Source, Spec, Palette], Prefab] | None = None
    """The function that compiles a file's drawing, or None for a kind that has no drawings."""
    errors: Callable[[Source, Spec, Shelf], Iterable[Problem]] = lambda source, spec, shelf: ()
    joint_errors: Callable[[Mapping[str, Source], Shelf], Iterable[Problem]] = lambda sources, shelf: ()
    """Finds the errors that show only with the whole folder in view, such as a cycle."""
    warnings: Callable[[Source, Spec, Shelf], Iterable[Problem]] = lambda source, spec, shelf: ()
    contents: Callable[[Spec], Mapping[KeyPath, Contents]] = lambda spec: {}
    """Lists what a file places, apart from its legend's entries, by key."""
    references: Places = field(default_factory=dict)
    details: Callable[[Spec], Data] = lambda spec: {}
    """Gives a file's entry in a listing of the library. Its `facts` are the words on the file's card."""
    blank: Callable[[Shelf], Data] = lambda shelf: {}
    """Gives the data of a new file."""

    @property
    def is_drawn(self) -> bool:
        return issubclass(self.model, PrefabFile)

    @property
    def has_rooms(self) -> bool:
        """Whether placeholder rooms can be marked on its drawings."""
        return self.is_drawn and "rooms" in self.model.model_fields

    @property
    def is_candidate(self) -> bool:
        """Whether its files are drawn by weight, and so can be disabled and forced."""
        return issubclass(self.model, CandidateFile)

    @property
    def is_built(self) -> bool:
        """Whether its files are built from constraints, and so may be given up after they were drawn."""
        return self.is_local and not self.is_drawn

    def claims(self) -> tuple[str, ...]:
        return self.name, self.noun


def kinds() -> Mapping[str, Kind[Any]]:
    """Every kind of file, by the name of its folder."""
    return installed(Kind)
