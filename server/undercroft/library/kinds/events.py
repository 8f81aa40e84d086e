"""Events: changes to a finished level, which a few levels of a run get."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import Problem, counted
from undercroft.library.changes import IN_CHANGES, Changes, change_errors, change_warnings, contents_of_changes
from undercroft.library.kind import Kind, Shelf
from undercroft.library.models.fields import Help, Name, Weight
from undercroft.library.models.schema import CandidateFile
from undercroft.library.source import Source


class EventFile(CandidateFile):
    """A map-wide change that a few levels of a run get."""

    LEADING = ("name", "notes", "changes", "mix", "weight", "depth")

    mix: dict[Name, Weight] = Field(default={}, description="Multiplies these categories' weights in the mix.")
    changes: Annotated[Changes, Help("manual/population#changes")] = Field(
        default=[], description="Made in order, once the rest of the level is finished."
    )


def _warnings(source: Source, event: EventFile, shelf: Shelf) -> Iterator[Problem]:
    yield from change_warnings(source, event.changes, shelf)
    if not event.changes and not event.mix:
        message = "It changes nothing, yet it is drawn in place of other events."
        yield source.warning("empty-event", message, "Add a change, or disable it.", key=("changes",))


OFFER = Offer(
    Kind(
        name="events",
        help="manual/population#events",
        rank=70,
        model=EventFile,
        noun="event",
        about="An event is a map-wide change, such as a cave-in, that a few levels of a run get.",
        section="events",
        errors=lambda source, event, shelf: change_errors(source, event.changes, shelf),
        warnings=_warnings,
        contents=lambda event: contents_of_changes(event.changes),
        references=IN_CHANGES,
        details=lambda event: {"changes": len(event.changes), "facts": [counted(len(event.changes), "change")]},
    )
)
