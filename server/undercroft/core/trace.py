"""The record of how a level was made: steps, the decisions in them, and what was turned down."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from undercroft.core.space.geometry import Point, Rect
from undercroft.core.space.grid import grid_of, rows_of

_DIGITS = grid_of([digits + ascii_lowercase + ascii_uppercase])[0]


class Rejection(NamedTuple):
    id: str
    reason: str
    detail: str

    @property
    def clause(self) -> str:
        """The detail as a clause. Most lack a subject, such as "is too wide", and get "it"."""
        detail = self.detail.rstrip(".")
        return f"it {detail}" if detail.startswith(("is ", "has ", "needs ", "would ")) else detail

    @property
    def named_clause(self) -> str:
        """A clause whose subject is the id, such as "'hall' is too wide". A file's error is left to `check` to tell."""
        return f"'{self.id}' {'has an error' if self.reason == 'broken' else self.detail.rstrip('.')}"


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
            "rejected": [rejection._asdict() for rejection in rejected] if rejected else [],
        }
        if at is not None:
            decision["at"] = list(at)
        return decision


class Overlay(NamedTuple):
    """Cells worth highlighting, each area a point or a rectangle."""

    id: str
    areas: Sequence[Point | Rect]
    values: Sequence[int] | None = None
    """A number to show for each area."""

    def to_dict(self) -> dict[str, Any]:
        overlay = {"id": self.id, "kind": "cells", "data": [list(area) for area in self.areas]}
        return overlay if self.values is None else overlay | {"values": list(self.values)}

    def moved(self, dx: int, dy: int) -> "Overlay":
        return self._replace(
            areas=[a.moved(dx, dy) if isinstance(a, Rect) else (a[0] + dx, a[1] + dy) for a in self.areas]
        )


class FieldOverlay(NamedTuple):
    """A small number for every cell of a rectangle. Each is written as one digit, going on from 9 with `a`."""

    id: str
    rect: Rect
    levels: NDArray[np.integer[Any]]

    def to_dict(self) -> dict[str, Any]:
        rows = rows_of(_DIGITS[self.levels.clip(0, len(_DIGITS) - 1)])
        return {"id": self.id, "kind": "field", "data": {"rect": [*self.rect], "rows": rows}}

    def moved(self, dx: int, dy: int) -> "FieldOverlay":
        return self._replace(rect=self.rect.moved(dx, dy))


class GraphOverlay(NamedTuple):
    id: str
    nodes: Sequence[Point]
    edges: Sequence[tuple[int, int]]

    def to_dict(self) -> dict[str, Any]:
        data = {"nodes": [list(node) for node in self.nodes], "edges": [list(edge) for edge in self.edges]}
        return {"id": self.id, "kind": "graph", "data": data}

    def moved(self, dx: int, dy: int) -> "GraphOverlay":
        return self._replace(nodes=[(x + dx, y + dy) for x, y in self.nodes])


class Step(NamedTuple):
    """One thing that a generator did, worth showing."""

    name: str
    label: str
    decisions: Sequence[Decision] = ()
    overlays: Sequence[Overlay | FieldOverlay | GraphOverlay] = ()
    placement: str | None = None

    def moved(self, dx: int, dy: int) -> "Step":
        decisions = [
            each._replace(at=(each.at[0] + dx, each.at[1] + dy)) if each.at else each for each in self.decisions
        ]
        return self._replace(decisions=decisions, overlays=[each.moved(dx, dy) for each in self.overlays])


LazyStep = Callable[[], Step]
"""A function that words a step. A generator yields one after each step, and it is called only when tracing."""
