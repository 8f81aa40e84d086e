"""What a hero knows, carries and can do on one turn of the `Walk`. `Hero` adds what it wants."""

from itertools import islice
from math import ceil

from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point
from undercroft.engine.build.worth import number_in
from undercroft.library.kinds.personas import PersonaFile
from undercroft.play.agents.actor import Actor
from undercroft.play.agents.agent import Agent
from undercroft.play.agents.belongings import Belongings, Item, price_of
from undercroft.play.agents.journal import Journal
from undercroft.play.agents.knowledge import Knowledge
from undercroft.play.agents.world import World
from undercroft.play.rules.landmarks import Event
from undercroft.play.rules.things import Thing

_FOES_LINGER = 4
"""The number of turns for which a foe still counts after it goes out of sight."""
_FOES_MATTER_WITHIN = 8
_ESCORT_DISTANCE = 8


class Adventurer(Agent):
    def __init__(self, world: World, persona: PersonaFile, belongings: Belongings, *, is_watched: bool) -> None:
        super().__init__(world, world.hero, persona, is_watched=is_watched)
        self.knows, self.belongings = Knowledge(world, persona.detection), belongings
        self.has_left = False
        self.followers: list[Actor] = []
        self._bare_damage = self.actor.damage
        self._equip()

    @property
    def journal(self) -> Journal:
        return Journal(tuple(self.world.walk.intrigue.learnt), tuple(self.world.walk.intrigue.defeated))

    @property
    def rescued(self) -> list[Actor]:
        near = [each for each in self.followers if self.world.steps_between(each, self.actor) <= _ESCORT_DISTANCE]
        return [each for each in near if each.is_alive and self.has_left]

    @property
    def solid(self) -> CellSet:
        return self.knows.solid

    def ground(self, is_hopeful: bool = False) -> CellSet:
        unknown = self.world.bits.everything & ~self.knows.cells if is_hopeful else 0
        return self.knows.open | unknown

    def _near_foes(self) -> list[Actor]:
        world, knows = self.world, self.knows
        since = world.turn - _FOES_LINGER
        if knows.last_sighted_on < since:
            return []
        foes = [
            last
            for last in knows.sightings.values()
            if last.turn >= since
            and last.is_awake
            and (last.turn < world.turn or world.steps_between(last.actor, self.actor) <= _FOES_MATTER_WITHIN + 1)
        ]
        if not foes:
            return []
        unmet, near = union(last.cells for last in foes), self.here
        for ring in islice(world.bits.rings(near, knows.open | near | unmet), 1, _FOES_MATTER_WITHIN + 2):
            near |= ring
            if unmet & near == unmet:
                break
        return [last.actor for last in foes if last.cells & near]

    @property
    def _is_digging(self) -> bool:
        return bool(self.knows.solid and self._way) and self.world.board.has(self.knows.solid, self._way[-1])

    def _whereabouts(self, foe: Actor) -> CellSet:
        last = self.knows.sightings.get(foe.uid)
        return last.cells if last else 0

    def _step(self, to: Point) -> str:
        """Steps or digs towards `to`, after fighting any foe in the way and disarming any known trap there."""
        world, walk = self.world, self.world.walk
        for other in self.knows.in_sight:
            if other.side == "hostile" and other.covers(to):
                world.strike(self.actor, other)
                return "attack"
        for trap in walk.things_at(to):
            if walk.verb_for(trap) == "disarm" and walk.is_armed(trap):
                walk.use(trap)
                return "disarm"
        if world.board.diggable and world.board.has(world.board.diggable, to):
            if self.stand_guard() == "attack":
                return "attack"
            walk.dig(to, 1)
            if walk.at != to:
                return "dig"
        else:
            walk.move((to[0] - walk.at[0], to[1] - walk.at[1]))
        self._way.pop()
        return "move"

    def search(self) -> str:
        self.world.walk.search()
        self.knows.hunches &= ~self.world.bits.around(self.here)
        self.needs.work(1)
        self.finish()
        return "search"

    def handle(self, thing: Thing) -> str:
        verb = self.world.walk.verb_for(thing)
        self.world.walk.use(thing)
        self.finish()
        return verb or "wait"

    def _reach(self, thing: Thing) -> str:
        """Meets a goal with which nothing else can be done."""
        self.world.happen("reach", uid=thing["uid"], id=thing["id"])
        self.finish()
        return "wait"

    def _free(self, prisoner: Actor) -> str:
        prisoner.state, prisoner.due = "awake", 0
        self.followers.append(prisoner)
        self.world.enlist(prisoner)
        self.world.happen("free", uid=prisoner.uid, id=prisoner.id)
        self.finish()
        return "free"

    def _mend(self, remedy: Item) -> str:
        actor = self.actor
        self.belongings.use_up(remedy)
        actor.health = min(actor.health + ceil(number_in(remedy.props, "heals")), actor.most_health)
        self.world.happen("heal", health=actor.health, id=remedy.id)
        self._equip()
        self.finish()
        return "mend"

    def _leave(self) -> str:
        self.has_left = True
        for follower in self.rescued:
            self.world.happen("rescue", uid=follower.uid, id=follower.id)
        return "leave"

    def _apply_loot_and_traps(self, events: list[Event]) -> None:
        """Puts on what was taken and deals trap damage, since a `Walk` does neither."""
        for event in events:
            if event["what"] == "take":
                if price := price_of(self.world.walk.everything[event["uid"]]):
                    event["paid"] = price
                self._equip()
            elif event["what"] == "trap" and self.actor.is_alive:
                trap = self.world.walk.everything[event["uid"]]
                damage = number_in(trap["props"], "damage", 2 * number_in(trap["props"], "threat", 1))
                if damage > 0:
                    self.world.hurt(self.actor, ceil(damage), trap)

    def _equip(self) -> None:
        self.actor.damage = self._bare_damage + self.belongings.best("damage")
        self.actor.armor = self.belongings.best("armor")
        self.actor.gear = self.belongings.items
        self.actor.gear_version += 1
