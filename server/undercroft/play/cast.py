"""The personas that a library plays with."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from undercroft.bundled import STARTER_LIBRARY
from undercroft.core.memo import kept
from undercroft.core.problems import ContentError, RequestError, did_you_mean, quoted
from undercroft.library.kinds.personas import PersonaFile
from undercroft.library.snapshot import Snapshot
from undercroft.library.source import Source
from undercroft.play.rules.things import Thing

ACTING_KINDS = ("hostile", "ally", "neutral")


class Cast(NamedTuple):
    heroes: Mapping[str, PersonaFile]
    inhabitants: Mapping[str, PersonaFile]

    def persona_id_for(self, thing: Thing) -> str | None:
        """The id of the persona that plays a thing, or None if the thing does not act."""
        names = (thing["props"].get("persona"), thing["kind"])
        return next((name for name in names if isinstance(name, str) and name in self.inhabitants), None)


def _cast_from(sources: Iterable[Source]) -> Cast:
    personas = {source.id: model for source in sources if isinstance(model := source.parsed.model, PersonaFile)}
    heroes = {name: persona for name, persona in personas.items() if persona.role == "hero"}
    return Cast(heroes, {name: persona for name, persona in personas.items() if name not in heroes})


@cache
def _starter_cast() -> Cast:
    paths = sorted((STARTER_LIBRARY / "personas").glob("*.toml"))
    return _cast_from(Source(f"personas/{path.name}", path.read_bytes()) for path in paths)


@kept()
def cast_of(library: Snapshot) -> Cast:
    """Collects a library's personas. The starter's fill in if it has no hero, or none for a kind of thing."""
    own = _cast_from(library.folder("personas").values())
    lacking = {kind: _starter_cast().inhabitants[kind] for kind in ACTING_KINDS if kind not in own.inhabitants}
    return Cast(own.heroes or _starter_cast().heroes, {**own.inhabitants, **lacking})


def hero_named(library: Snapshot, name: str) -> PersonaFile:
    cast = cast_of(library)
    if problems := library.errors.get(f"personas/{name}"):
        raise ContentError("broken-persona", f"{problems[0]} {problems[0].fix}", problems)
    if name in cast.heroes:
        return cast.heroes[name]
    if name in cast.inhabitants:
        message = f"The persona '{name}' is an inhabitant. The heroes are {', '.join(cast.heroes)}."
    else:
        message = f"There is no persona {quoted(name)}. {did_you_mean(name, cast.heroes)}"
    raise RequestError("unknown-persona", message)
