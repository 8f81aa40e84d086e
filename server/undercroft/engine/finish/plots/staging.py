"""Puts into a level what the run's plots have dealt to it: the scenes of schemes, then agents, then clues."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from undercroft.core.level import Placement, Thing
from undercroft.core.space.geometry import Point, Rect
from undercroft.core.trace import Decision, LazyStep, Overlay, Step
from undercroft.engine.build.level_build import Build
from undercroft.engine.finish.changes import Origin, make_change
from undercroft.engine.finish.changes.once import level_of_scene, once_obstacle
from undercroft.engine.finish.plots.spots import Spots
from undercroft.engine.finish.safety import is_dangerous
from undercroft.engine.placing.triggers import TriggerRecord
from undercroft.engine.recipe.params import Params
from undercroft.engine.run.network import CARRIED, ActiveScheme, Agent, Clue, Listed, Network, uid_for
from undercroft.engine.run.run_map import AGENTS

_WHEREABOUTS = {
    "rumour": "is a rumour, and rumours wait near the start of a plot's first depth",
    "informant": "is the informant's, who waits near the start for a player who has lost the thread",
    "letter": "is carried by {holder}, and names its boss",
    "warrant": "is carried by {holder}, who was sent after the player",
    "note": "lies beside {holder}, as a second way on from there",
    "denial": "lies beside {holder}, and contradicts a false rumour",
    "scene": "lies at a scene of a scheme of {holder}",
}


def stage_plots(build: Build[Params]) -> Iterator[LazyStep]:
    """Put the plots' scenes, agents and clues into the level. Only the main line's first visits have any."""
    if build.run.plots is not None:
        has_none = build.run.visit or build.level.branch or build.is_as_drawn
        yield from _Staging(build).stage([] if has_none else build.run.plots)


class _Staging:
    def __init__(self, build: Build[Params]) -> None:
        self._build, self._canvas = build, build.canvas
        self._scenes: dict[str, Point | None] = {}
        """Where each scheme has left a mark, by its id."""
        self._places: dict[str, tuple[Point, Rect | None]] = {}
        """The cell and the seat of each agent, by its id."""

    def stage(self, networks: Sequence[Network]) -> Iterator[LazyStep]:
        build, depth = self._build, self._build.level.depth
        agents = [(each, agent) for each in networks for agent in each.agents if agent.depth == depth]
        clues = [(each, clue) for each in networks for clue in each.clues if clue.depth == depth]
        self._canvas.sections["agents"] = [Listed(agent, each.source.id) for each, agent in agents]
        self._canvas.sections["clues"] = [Listed(clue, each.source.id) for each, clue in clues]
        build.files += dict.fromkeys(each.source.ref for each, _ in (*agents, *clues))
        for network in networks:
            for scheme in (each for each in network.schemes if depth in each.depths):
                yield from self._enact(network, scheme)
        if not agents and not clues:
            return
        spots = Spots(build)
        for network, agent in agents:
            yield self._seat(network, agent, spots)
        for network, clue in clues:
            yield self._drop(network, clue, spots)

    def _enact(self, network: Network, scheme: ActiveScheme) -> Iterator[LazyStep]:
        build, canvas = self._build, self._canvas
        tiles, things = canvas.tiles().copy(), {thing.uid: thing.at for thing in canvas.things}
        who = f"{scheme.spec.text[0].upper()}{scheme.spec.text[1:]}, by {scheme.agent.name}"
        key = ("schemes", network.spec.schemes.index(scheme.spec), "changes")
        for number, change in enumerate(scheme.spec.changes, 1):
            chance, tag = build.chance.about("plot", scheme.id, number), f"plot/{scheme.id}/{number}"
            once = once_obstacle(build, level_of_scene(build.run, scheme, number)) if change.once else None
            origin = Origin(network.source, (*key, number - 1), tag, who)
            yield make_change(build, change, chance, build.run_progress, origin, once)
        marks = [thing.at for thing in canvas.things if thing.uid not in things]
        marks += [at for uid, at in things.items() if uid in canvas.taken_away]
        marks = marks or [(int(x), int(y)) for y, x in np.argwhere(canvas.tiles() != tiles)[:1]]
        self._scenes[scheme.id] = marks[0] if marks else None

    def _seat(self, network: Network, agent: Agent, spots: Spots) -> LazyStep:
        build, chance = self._build, self._build.chance.about("plot", agent.id)
        seat = next((each for each in self._canvas.placements if each.id == build.seats.get(agent.id)), None)
        props = agent.role.props | {"agent": agent.id, "name": agent.name}
        if drawn := self._already_here(agent, seat):
            self._take_over(network, agent, drawn, props)
            self._places[agent.id] = drawn.at, seat.rect if seat and seat.rect.holds(drawn.at) else None
            return partial(_tell_agent, agent, drawn.at, f"it is the {drawn.species.id} that the level already had")
        dangerous = is_dangerous([build.palette.species(agent.role.thing)])
        at = spots.in_seat(seat.rect, chance, is_dangerous=dangerous) if seat else None
        if seat and at:
            why = f"its seat is {seat.prefab}"
        elif agent.kind == "hunter":
            at, why = spots.near_start(chance, lies_in_wait=True), "it waits on the player's way in"
        else:
            at = spots.far_in(chance, is_dangerous=dangerous)
            is_on_floor = any(each.prefab == f"floors/{agent.floor}" for each in self._canvas.placements)
            lack = f"no encounter tagged {' or '.join(agent.role.seats)} fits, so " if agent.role.seats else ""
            why = f"its seat is the floor {agent.floor}" if is_on_floor else f"{lack}it sits far from the start"
        self._places[agent.id] = at, seat.rect if seat and seat.rect.holds(at) else None
        self._put(network, agent.id, agent.role.thing, at, props)
        if self._canvas.things[-1].species.id != agent.role.thing:
            why += f". It is a double, since the {agent.role.thing} {build.uniques.fate(agent.role.thing)}"
        return partial(_tell_agent, agent, at, why)

    def _already_here(self, agent: Agent, seat: Placement | None) -> Thing | None:
        """The thing that an agent is, if the level has it: a unique that is used up, or what a villain's seat draws."""
        build, name = self._build, agent.role.thing
        alike = [each for each in self._canvas.things if each.species.id == name and "agent" not in each.species.props]
        alike = [each for each in alike if self._can_be_met(each)]
        if build.uniques.lacking([name], AGENTS):
            return next(iter(alike), None)
        seats = {each.id for each in self._canvas.placements if each is seat or each.prefab == f"floors/{agent.floor}"}
        seated = [each for each in alike if each.placement in seats and each.uid in build.outright]
        return seated[0] if len(seated) == 1 and agent.boss is None else None

    def _can_be_met(self, thing: Thing) -> bool:
        """Whether a player can get on or beside a thing. One in a sealed pocket cannot be an agent."""
        canvas, bits = self._canvas, self._canvas.bits
        reached = canvas.explore(bits.bit(*canvas.start), bits.pack(canvas.passable()))
        return bool(bits.near(reached) & bits.of(thing.cells))

    def _take_over(self, network: Network, agent: Agent, drawn: Thing, props: dict[str, Any]) -> None:
        """Make a thing the agent. It gets the agent's uid, which the locks and triggers that named it follow."""
        canvas, uid = self._canvas, uid_for(agent.id)
        canvas.remove_things([drawn])
        canvas.place(uid, drawn.species.with_props(props), drawn.at, f"plot/{network.key}", drawn.at)
        canvas.locks[:] = [each._replace(uid=uid) if each.uid == drawn.uid else each for each in canvas.locks]
        for trigger in canvas.sections.get("triggers", ()):
            for end in (trigger.source, trigger.target) if isinstance(trigger, TriggerRecord) else ():
                end.uids[:] = [uid if each == drawn.uid else each for each in end.uids]
        self._build.protection.things_with_ground.add(uid)

    def _drop(self, network: Network, clue: Clue, spots: Spots) -> LazyStep:
        chance, things = self._build.chance.about("plot", clue.id), network.spec.things
        if clue.holder is None:
            at, thing = spots.near_start(chance), things.rumour if clue.kind == "rumour" else things.informant
        elif clue.scheme and (scene := self._scenes[clue.scheme]):
            at, thing = spots.close_to(scene, chance), things.clue
        elif clue.holder.id in self._places:
            post, seat = self._places[clue.holder.id]
            at, thing = post if clue.kind in CARRIED else spots.close_to(post, chance, seat), things.clue
        else:
            at, thing = spots.far_in(chance), things.clue
        self._put(network, clue.id, thing, at, {"clue": clue.id, "text": clue.text, "about": clue.reveals.id})
        return partial(_tell_clue, clue, at)

    def _put(self, network: Network, part_id: str, thing: str, at: Point, props: dict[str, Any]) -> None:
        species = self._build.uniques.or_double(self._build.palette.species(thing).with_props(props), AGENTS)
        self._canvas.place(uid_for(part_id), species, at, f"plot/{network.key}", at)
        self._build.protection.things_with_ground.add(uid_for(part_id))


def _tell_agent(agent: Agent, at: Point, why: str) -> Step:
    bond = "is the villain"
    if agent.boss and agent.motive:
        bond = f"{agent.motive.text}, and answers to {agent.boss.name} on depth {agent.boss.depth}"
    cause = f", as a {agent.kind} since {agent.after} was defeated" if agent.after else ""
    decision = Decision("agent", agent.id, f"{agent.name} {bond}. It was dealt to this depth{cause}, and {why}", (), at)
    return Step("agent", f"{agent.name}, {agent.role.title}, takes a seat", [decision], [Overlay("spot", [at])])


def _tell_clue(clue: Clue, at: Point) -> Step:
    agent, where = clue.reveals, _WHEREABOUTS[clue.kind].format(holder=clue.holder.name if clue.holder else "")
    truth = (
        "It is true" if clue.is_truthful else f"It is false: {agent.name} is on depth {agent.depth}, not {clue.told}"
    )
    decision = Decision("clue", clue.id, f"this clue {where}. {truth}", (), at)
    return Step("clue", f"A clue to {agent.name}", [decision], [Overlay("spot", [at])])
