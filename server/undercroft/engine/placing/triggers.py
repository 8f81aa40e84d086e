"""Triggers as a level lists them, whether a floor or a machine has them."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from undercroft.core.space.geometry import Point
from undercroft.library.models.schema import Trigger


class Part(NamedTuple):
    """A floor's mark or a machine's feature, as it lies in the level."""

    id: str
    cells: Sequence[Point]
    uids: list[str]
    taken_away: Container[str]
    """The uids of the things that the level has lost, to which later steps may add."""

    def to_dict(self) -> dict[str, Any]:
        things = [uid for uid in self.uids if uid not in self.taken_away]
        return {"id": self.id, "cells": [list(cell) for cell in self.cells], "things": things}


class TriggerRecord(NamedTuple):
    placement: str
    number: int
    spec: Trigger
    source: Part
    target: Part

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": f"{self.placement}/trigger-{self.number}",
            "machine": self.placement,
            "on": self.spec.on,
            "source": self.source.to_dict(),
            "effect": self.spec.effect,
            "target": self.target.to_dict(),
            "into": self.spec.into,
        }
