"""Flows: levels that are described as graphs of rooms."""

from undercroft.core.extensions.registry import Offer
from undercroft.core.problems import counted
from undercroft.library.changes import IN_CHANGES, contents_of_changes
from undercroft.library.kind import Data, Kind
from undercroft.library.kinds.flows.checks import flow_errors, flow_warnings
from undercroft.library.kinds.flows.schema import GROWN_ROOMS, FlowFile
from undercroft.library.models.places import ANY, KeyPath, joined
from undercroft.library.models.schema import Contents

_IN_MINIATURE = {
    "nodes": {"__all__": {"id", "start", "exit", "zone", "position"}},
    "edges": {"__all__": {"source", "target", "side", "hidden", "lock"}},
    "zones": {"__all__": {"id"}},
}
"""The keys from which the library page draws a flow's graph."""


def _contents(flow: FlowFile) -> dict[KeyPath, Contents]:
    return {
        ("zones", index, *key): contents
        for index, zone in enumerate(flow.zones)
        for key, contents in contents_of_changes(zone.changes).items()
    }


def _details(flow: FlowFile) -> Data:
    facts = [counted(len(flow.nodes), "node")] * bool(flow.nodes) + ["grown"] * bool(flow.grow)
    graph = flow.model_dump(include=_IN_MINIATURE, by_alias=True, exclude_defaults=True)
    return {"nodes": len(flow.nodes), "facts": facts, "graph": graph}


def _blank() -> Data:
    nodes = [{"id": "entrance", "start": True}, {"id": "hall"}, {"id": "stairs", "exit": True}]
    return {"nodes": nodes, "edges": [{"from": "entrance", "to": "hall"}, {"from": "hall", "to": "stairs"}]}


OFFER = Offer(
    Kind(
        name="flows",
        help="manual/flows",
        rank=35,
        model=FlowFile,
        noun="flow",
        about="A flow is a level as a graph: its rooms, the passages between them, and its locks and keys.",
        section="flows",
        is_explained=True,
        is_whole_level=True,
        errors=flow_errors,
        warnings=flow_warnings,
        contents=_contents,
        references=joined(
            {sort: [("zones", ANY, *place) for place in places] for sort, places in IN_CHANGES.items()},
            {
                "rooms": [("nodes", ANY, "rooms"), *(("grow", key) for key in GROWN_ROOMS)],
                "things": [("edges", ANY, "lock", "key"), ("grow", "keys")],
                "tiles": [("zones", ANY, "roles", ANY)],
            },
        ),
        details=_details,
        blank=lambda shelf: _blank(),
    )
)
