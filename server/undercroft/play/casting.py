"""Turning a level's things into agents."""

from collections.abc import Mapping, Sequence

from undercroft.core.level import cells_of
from undercroft.core.space.geometry import Point
from undercroft.play.agents.actor import Actor
from undercroft.play.agents.inhabitant import Inhabitant
from undercroft.play.agents.world import World
from undercroft.play.cast import Cast
from undercroft.play.goal import marked_goals
from undercroft.play.rules.board import Json, point
from undercroft.play.rules.things import Thing, is_mark, patrol_routes, verb_for


def actors_of(level: Json, cast: Cast) -> dict[Actor, str]:
    """Maps each actor to its persona's id. A peaceful thing that is a key or the goal, or can be used, is none."""
    keys = {point(lock["key"]) for lock in level["locks"]}
    sources = {uid for trigger in level.get("triggers", ()) for uid in trigger["source"]["things"]}
    sources |= {each["uid"] for each in (*level.get("agents", ()), *level.get("clues", ()))}
    sources |= {thing["uid"] for thing in marked_goals(level)}
    actors = {}
    for thing in level["things"]:
        is_fixed = verb_for(thing) or thing["uid"] in sources or not keys.isdisjoint(cells_of(thing))
        if (name := cast.persona_id_for(thing)) and not is_mark(thing) and (thing["kind"] == "hostile" or not is_fixed):
            actors[Actor.of(thing, cast.inhabitants[name])] = name
    return actors


def held_locks(level: Json) -> dict[str, Thing]:
    """Maps a lock's id to the hostile on its key cell, unless a key that can be taken lies there too."""
    held = {}
    on_keys: dict[Point, list[Thing]] = {point(lock["key"]): [] for lock in level["locks"]}
    for thing in level["things"]:
        for cell in on_keys.keys() & cells_of(thing):
            on_keys[cell].append(thing)
    for lock in level["locks"]:
        there = [thing for thing in on_keys[point(lock["key"])] if thing["uid"] == lock.get("uid", thing["uid"])]
        hostiles = [thing for thing in there if thing["kind"] == "hostile"]
        if hostiles and not any(verb_for(thing) == "take" for thing in there):
            held[lock["id"]] = hostiles[0]
    return held


def inhabitants_of(world: World, personas: Mapping[Actor, str], cast: Cast, *, is_watched: bool) -> list[Inhabitant]:
    routes = patrol_routes(world.walk.level["things"])
    agents, by_placement = [], dict[str, list[Actor]]()
    for actor, name in personas.items():
        assert actor.thing is not None
        persona, placement = cast.inhabitants[name], actor.thing["source"]["placement"]
        route = routes.get((placement, str(actor.thing["props"].get("route"))))
        if route is None and persona.habit == "patrol":
            route = _nearest_route(actor, [stops for (owner, _), stops in routes.items() if owner == placement])
        agents.append(Inhabitant(world, actor, persona, route or (), is_watched=is_watched))
        if actor.side == "hostile":
            agents[-1].housemates = housemates = by_placement.setdefault(placement, [])
            housemates.append(actor)
    return agents


def _nearest_route(actor: Actor, routes: Sequence[list[Point]]) -> list[Point] | None:
    def distance(stops: list[Point]) -> int:
        return min(abs(x - actor.at[0]) + abs(y - actor.at[1]) for x, y in stops)

    return min(routes, key=distance, default=None)
