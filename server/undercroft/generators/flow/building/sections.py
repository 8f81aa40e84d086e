"""The keys that a flow adds to the level format, what they say about a cell, and what a survey measures of them."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from undercroft.core.canvas import Canvas
from undercroft.core.level import Level, contents_of
from undercroft.core.problems import counted
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.space.grid import Mask, box_of
from undercroft.engine.build.sections import Area, Position, Rectangle, SectionModel
from undercroft.engine.generator import Figure, Json, Reason
from undercroft.generators.flow.layout.result import Laid
from undercroft.generators.flow.layout.result import Passage as LaidPassage
from undercroft.library.kinds.flows.graph import Graph, Join


class Passage(SectionModel):
    source: str = Field(alias="from", description="The id of an area.")
    target: str = Field(alias="to", description="The id of an area.")
    cells: list[Position] = Field(description="Those that are still open, in order from `from`. None is in an area.")
    edge: int | None = Field(description="The index of its edge in the flow; null within a chain, or if it was grown.")
    hidden: bool
    lock: str | None = Field(description="The id of its lock.")
    zone: str | None


class Flow(SectionModel):
    id: str
    layout: Literal["free", "grid"]
    cell: Rectangle | None = Field(description="On a grid, one of its cells. The others repeat it in all directions.")


class FlowRecord(NamedTuple):
    id: str
    graph: Graph
    cell: Rect | None
    longest_passage: int

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "layout": "grid" if self.cell else "free", "cell": self.cell and [*self.cell]}


class AreaRecord(NamedTuple):
    """One of the level's `areas`. Its cells are worked out when it is read, since a change may close some."""

    canvas: Canvas
    labels: dict[str, str | None]
    laid: Laid
    doors: Sequence[Rect]

    def to_dict(self) -> dict[str, Any]:
        laid = self.laid
        opened: Mask = laid.stance.floor & self.canvas.passable(laid.rect)
        return self.labels | {
            "rect": [*(box_of(opened).moved(laid.x, laid.y) if opened.any() else laid.rect)],
            "cells": (np.argwhere(opened)[:, ::-1] + (laid.x, laid.y)).tolist(),
            "doors": [[*cell] for rect in self.doors for cell in rect.cells()],
        }


class PassageRecord(NamedTuple):
    canvas: Canvas
    join: Join
    passage: LaidPassage
    lock: str | None
    zone: str | None

    def to_dict(self) -> dict[str, Any]:
        join = self.join
        return {
            "from": join.source,
            "to": join.target,
            "cells": [[*cell] for cell in self.passage.cells_from(join.source) if self.canvas.is_passable(cell)],
            "edge": join.edge,
            "hidden": join.hidden,
            "lock": self.lock,
            "zone": self.zone,
        }


SECTIONS: dict[str, type[SectionModel]] = {"areas": Area, "passages": Passage}
RECORDS: dict[str, type[SectionModel]] = {"flow": Flow}


def reasons_at(level: Json, cell: Point) -> Iterator[Reason]:
    flow, texts = level["flow"]["id"], []
    part: dict[str, str | int] = {}
    for area in (each for each in level["areas"] if list(cell) in each["cells"]):
        room = f"the room {area['room']}" if area["room"] else f"a generated room ({area['shape']})"
        what = "a room that was added to" if "." in area["node"] else f"the node '{area['node']}' of"
        texts += [f"It is in the area '{area['id']}', {what} the flow {flow}, which took {room}.", _zone_text(area)]
        part = {} if "." in area["node"] else {"node": area["node"]}
    for passage in (each for each in level["passages"] if list(cell) in each["cells"]):
        how = "hidden " if passage["hidden"] else "locked " if passage["lock"] else ""
        what = (
            "which is within a chain or was added to" if passage["edge"] is None else f"edge {passage['edge'] + 1} of"
        )
        ends, size = f"from '{passage['from']}' to '{passage['to']}'", counted(len(passage["cells"]), "cell")
        texts += [f"It is one of {size} of the {how}passage {ends}, {what} the flow {flow}.", _zone_text(passage)]
        part = {} if passage["edge"] is None else {"edge": passage["edge"]}
    locked = {each["lock"]: each for each in level["passages"]}
    for lock in (each for each in level["locks"] if each["key"] == list(cell) and each["id"] in locked):
        texts.append(
            f"The key to the passage from '{locked[lock['id']]['from']}' to '{locked[lock['id']]['to']}' lies here."
        )
    return ({"text": text, "ref": f"flows/{flow}", **part} for text in texts if text)


def _zone_text(record: Json) -> str:
    return f"That is in the zone '{record['zone']}'." if record["zone"] else ""


def _record(level: Level) -> FlowRecord:
    record = contents_of(level).records["flow"]
    assert isinstance(record, FlowRecord)
    return record


def _loops(level: Level) -> int:
    graph = _record(level).graph
    return len(graph.joins) - len(graph.nodes) + 1


def _rooms_to_exit(level: Level) -> int:
    graph = _record(level).graph
    return min(len(route) for area, route in graph.open_routes().items() if area in graph.exits)


FIGURES = {
    "rooms": Figure("The rooms of the flow's graph.", lambda level: len(_record(level).graph.nodes)),
    "loops": Figure("The loops in the flow's graph.", _loops),
    "rooms_to_exit": Figure("The rooms on the shortest way to an exit that takes no secret.", _rooms_to_exit),
    "longest_passage": Figure("The length of the longest passage.", lambda level: _record(level).longest_passage),
}
