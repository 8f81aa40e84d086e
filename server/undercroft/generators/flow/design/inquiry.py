"""Tells "Why not?" how a room fared at each node, and what a flow's seed left out."""

from undercroft.engine.build.level_build import Build
from undercroft.generators.flow.design.casting import pool_of
from undercroft.generators.flow.design.choice import spec_of
from undercroft.generators.flow.design.drafting import Design
from undercroft.generators.flow.params import FlowParams

_MOST_LISTED = 6


def note_room(build: Build[FlowParams], design: Design) -> None:
    inquiry, casting = build.inquiry("rooms"), design.casting
    if (subject := inquiry.subject) is None:
        return
    if takers := [area for area, part in casting.parts.items() if part.room and part.room.source is subject]:
        inquiry.chosen(subject, f"for the node{'s' * (len(takers) > 1)} {', '.join(map(repr, takers[:_MOST_LISTED]))}")
        return
    entered = {area: room for area, race in casting.races.items() for room in race if room.source is subject}
    outrun = []
    for area, room in entered.items():
        race, part = casting.races[area], casting.parts[area]
        if casting.misfit(area, room) or not part.room or race.index(room) < race.index(part.room):
            rejection = casting.rejection(area, room)
            inquiry.turned_down(subject, rejection._replace(detail=f"{rejection.detail.rstrip('.')}, at '{area}'"))
        else:
            outrun.append(f"{part.name} at '{area}'")
    if outrun:
        inquiry.note(
            "outrun", f"It could have been drawn, but others were ahead of it: {', '.join(outrun[:_MOST_LISTED])}."
        )
    if entered:
        return
    pools = (pool_of(build, node) for node in design.graph.nodes.values())
    if barred := next((each for pool in pools for each in pool.excluded if each.id == subject.id), None):
        inquiry.bar(barred)
    else:
        inquiry.note(
            "no-node", f"No node that this level has of the flow '{design.flow.id}' names its id or one of its tags."
        )


def note_flow(build: Build[FlowParams], design: Design) -> None:
    inquiry = build.inquiry("flows")
    if inquiry.subject is not design.flow:
        return
    for decision in (each for each in design.decisions if each.question == "node"):
        inquiry.note(None, f"The node {decision.detail}.")
    present = {join.edge for join in design.graph.joins}
    for edge in (edge for index, edge in enumerate(spec_of(design.flow).edges) if index not in present):
        inquiry.note(
            None,
            f"There is no passage from '{edge.source}' to '{edge.target}', since one of them or its key is left out.",
        )
