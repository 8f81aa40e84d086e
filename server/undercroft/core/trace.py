"""The record of how a level was made: steps, the decisions in them, and what was turned down."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from undercroft.core.geometry import Point, Rect


class Rejection(NamedTuple):
    id: str
    reason: str
    detail: str

    def to_dict(self) -> dict[str, str]:
        return {"id": self.id, "reason": self.reason, "detail": self.detail}


class Decision(NamedTuple):
    question: str
    chosen: str | None
    detail: str = ""
    rejected: Sequence[Rejection] = ()
    at: Point | None = None
    """The cell of the level that it concerns, if it is just one."""

    def to_dict(self) -> dict[str, Any]:
        question, chosen, detail, rejected, at = self
        decision: dict[str, Any] = {
            "question": question,
            "chosen": chosen,
            "detail": detail,
            "rejected": [rejection.to_dict() for rejection in rejected] if rejected else [],
        }
        if at is not None:
            decision["at"] = list(at)
        return decision


class Overlay(NamedTuple):
    """Cells worth highlighting, each area a point or a rectangle."""

    id: str
    areas: Sequence[Point | Rect]
    values: Sequence[int] | None = None
    """A number for each."""

    def to_dict(self) -> dict[str, Any]:
        overlay = {"id": self.id, "kind": "cells", "data": [list(area) for area in self.areas]}
        return overlay if self.values is None else overlay | {"values": list(self.values)}


class Step(NamedTuple):
    """One thing that a generator did, worth showing."""

    name: str
    label: str
    decisions: Sequence[Decision] = ()
    overlays: Sequence[Overlay] = ()
    placement: str | None = None


Telling = Callable[[], Step]
"""What a generator yields after each step. The runner calls it at once, or without a trace not at all."""
