"""The plain facts about a generator, which a plan and a build may know without knowing its steps."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Traits:
    name: str
    engine: int
    """Rises whenever the same library and seed would give another level."""
    folders: tuple[str, ...]
    """The folders whose files it draws from."""
