"""Drawn rooms: shapes that a generator joins among those that it makes up."""

from undercroft.core.extensions.registry import Offer
from undercroft.library.drawings.drawn_room import DrawnRoom
from undercroft.library.kind import Kind
from undercroft.library.models.places import IN_LEGEND
from undercroft.library.models.schema import PrefabFile


class RoomFile(PrefabFile):
    """A room to join to others, drawn with its way in at the bottom."""


OFFER = Offer(
    Kind(
        name="rooms",
        rank=30,
        model=RoomFile,
        noun="room",
        about="A room is a drawn shape that a generator joins among the ones that it makes up.",
        section="drawn_rooms",
        is_local=True,
        is_explained=True,
        compile=DrawnRoom,
        references=IN_LEGEND,
        blank=lambda shelf: {"grid": ""},
    )
)
