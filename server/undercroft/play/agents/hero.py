"""The agent who plays the level. Each of its turns is one turn of the `Walk`."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point
from undercroft.engine.build.worth import number_in
from undercroft.library.kinds.personas import PersonaFile
from undercroft.play.agents.actor import Actor
from undercroft.play.agents.agent import UPKEEP, Agent
from undercroft.play.agents.belongings import Belongings
from undercroft.play.agents.journal import Journal
from undercroft.play.agents.knowledge import Knowledge
from undercroft.play.agents.mind import Option
from undercroft.play.agents.world import World
from undercroft.play.rules.board import point
from undercroft.play.rules.landmarks import Event
from undercroft.play.rules.things import Thing

_LONGEST_THOUGHTLESS = 20
_SHORTEST_EXPLORING = 5
_FOES_LINGER = 4
"""The number of turns for which a foe still counts after it goes out of sight."""
_FOES_MATTER_WITHIN = 8
_PATIENCE = 600
"""The number of turns in which the need for progress doubles."""
_SELF_DEFENCE = 75
_FEAR_RADIUS, _FEARED_SHARE = 5, 0.25
_ESCAPE_SHARE = 0.5
"""The share of the hero's need for safety that leaving the level relieves."""
_PURSUIT = 2
"""Going after a clue or a suspect in sight relieves this many times as much as searching for one."""
_ESCORT_DISTANCE = 8
_WORTH_A_HUNT = 20
_PIP_SHARE = 0.5
"""A pip has this share of an item's appeal, since it must be dug out."""
_WORTH_TRYING = ("reveals", "dissolves")


class Hero(Agent):
    def __init__(self, world: World, persona: PersonaFile, belongings: Belongings, *, is_watched: bool = False) -> None:
        super().__init__(world, world.hero, persona, is_watched=is_watched)
        self.knows, self.belongings = Knowledge(world, persona.detection), belongings
        self.has_left = False
        self.followers: list[Actor] = []
        self._bare_damage = self.actor.damage
        self._feared: CellSet = 0
        self._wanted: set[str] = set()
        """The ids of the plot agents whom the hero's clues place on this depth."""
        self._equip()

    @property
    def journal(self) -> Journal:
        return Journal(self.world.walk.intrigue.learnt, self.world.walk.intrigue.defeated)

    @property
    def rescued(self) -> list[Actor]:
        near = [each for each in self.followers if self.world.steps_between(each, self.actor) <= _ESCORT_DISTANCE]
        return [each for each in near if each.is_alive and self.has_left]

    @property
    def repertoire(self) -> set[str]:
        return {*UPKEEP, "explore", "search", "take", "use", "disarm", "free", "escort", "leave", "attack", "flee"}

    @property
    def solid(self) -> CellSet:
        return self.knows.solid

    def ground(self, is_hopeful: bool = False) -> CellSet:
        unknown = self.world.bits.everything & ~self.knows.cells if is_hopeful else 0
        return self.knows.open | unknown

    def act(self) -> bool:
        """Plays one turn. Returns False if the hero has nothing left to do."""
        world, walk = self.world, self.world.walk
        world.work.add(1)
        if self.knows.look():
            self.stir()
        if self._way and not world.board.has(self.knows.open | self.knows.solid, self._way[-1]):
            self._way = []
            self.stir()
        had_foes, self.foes = self.foes, self._near_foes()
        if had_foes or self.foes or self._is_due_to_think():
            self.think()
        if not self.mind.current:
            return False
        goal, action = self.goal, self.pursue()
        if walk.turn < world.turn:
            walk.wait()
        self.actor.at = walk.at
        self._apply_loot_and_traps(walk.events.copy())
        events = world.record(self.actor, action, goal)
        self.knows.hear(events)
        if events:
            self.stir()
        return True

    def _near_foes(self) -> list[Actor]:
        world, knows = self.world, self.knows
        recent = [last for last in knows.sightings.values() if last.turn >= world.turn - _FOES_LINGER]
        foes = [last for last in recent if last.is_awake and last.actor.is_foe_of(self.actor)]
        if not foes:
            return []
        near, reach = self.here, knows.open
        for _ in range(_FOES_MATTER_WITHIN):
            near = world.bits.near(near) & reach
        near = world.bits.near(near)
        return [last.actor for last in foes if last.cells & near]

    @property
    def _is_digging(self) -> bool:
        return bool(self.knows.solid and self._way) and self.world.board.has(self.knows.solid, self._way[-1])

    def _is_due_to_think(self) -> bool:
        current, since = self.mind.current, self.world.turn - self._thought_on
        is_overdue = since >= _LONGEST_THOUGHTLESS and not self._is_digging
        if not current or self._is_stirred or is_overdue or current.action == "attack":
            return True
        if current.action != "explore" or self._is_digging:
            return False
        if not self._way:
            return True
        bits = self.world.bits
        unknown_at_goal = bits.near(bits.bit(*self._way[0])) & ~self.knows.cells
        return since >= _SHORTEST_EXPLORING and not unknown_at_goal

    def _own_needs(self) -> dict[str, float]:
        desires = self.persona.desires
        return {
            "curiosity": 30 * desires.curiosity,
            "greed": 25 * desires.greed,
            "kindness": 40 * desires.kindness,
            "intrigue": 45 * desires.intrigue,
            "progress": 20 * desires.haste * 2.0 ** (self.world.turn / _PATIENCE),
        }

    def _options(self) -> Iterator[Option]:
        reach, self._wanted = self.knows.reach, self.journal.leads_to(self.world.walk.level["depth"])
        errands = [*self._ways_on(reach), *self._keys(), *self._things(), *self._people()]
        for option in errands:
            option.goal &= reach
            if option.goal & ~self._feared:
                option.goal &= ~self._feared
            elif option.goal and not (option.action == "attack" and option.goal & self.here):
                option.relief *= _FEARED_SHARE
        errands = [option for option in errands if option.goal]
        yield from errands
        if errands or self.influences:
            yield from self._flight()
            yield from self._upkeep(self.here)
            yield from self._mending()

    def _ways_on(self, reach: CellSet) -> Iterator[Option]:
        """Offers exploring, leaving and searching. Until a way out is known, exploring counts as progress."""
        bits, knows, felt = self.world.bits, self.knows, self.felt
        ways_out = knows.ways_out & reach
        unknown = bits.everything & ~knows.cells
        wide = bits.near(bits.around(bits.everything & ~bits.around(knows.cells))) & reach
        nooks = bits.near(unknown) & reach & ~wide
        needs = ["curiosity", *([] if ways_out else ["progress"]), *(["intrigue"] if self._wanted else [])]
        need = max(needs, key=felt.__getitem__)
        yield Option("explore", need, felt[need], wide, self._catch_breath)
        yield Option("explore", need, felt[need] / 2, nooks, self._catch_breath, "a nook")
        if not ways_out and not wide and not self.world.walk.level["exits"]:
            ways_out = bits.bit(*self.world.walk.level["start"])
        escape = _ESCAPE_SHARE * felt["safety"]
        need = "safety" if escape > felt["progress"] else "progress"
        yield Option("leave", need, felt["progress"] + escape, ways_out, self._leave)
        if any(each.is_alive and each in knows.in_sight for each in self.followers):
            yield Option("escort", "kindness", felt["progress"] + felt["kindness"], ways_out, self._leave)
        if knows.hunches:
            relief = max(felt["curiosity"], felt["greed"]) + self.needs.effort + self.persona.resistance
            yield Option(
                "search", "curiosity", relief, bits.around(knows.hunches), self.search, None, self.needs.effort
            )

    def _keys(self) -> Iterator[Option]:
        """Offers going for each key that the hero has seen. The key to a locked exit counts as progress."""
        world, knows, felt = self.world, self.knows, self.felt
        for lock in world.board.locks:
            holder = world.walk.held_locks.get(lock["id"])
            sighting = holder and knows.sightings.get(holder["uid"])
            key = world.bits.bit(*point(lock["key"]))
            if not sighting and not key & knows.cells:
                continue
            bars_exit = any(
                cell in world.walk.level["exits"] and world.board.has(knows.cells, cell) for cell in lock["cells"]
            )
            need = max(("curiosity", "greed", *(["progress"] if bars_exit else [])), key=felt.__getitem__)
            if sighting:
                yield self._assault("attack", need, felt[need], sighting.actor)
            else:
                # A key holder who is away will come back to its post, so waiting there is worth something.
                relief = felt[need] * _FEARED_SHARE if holder else felt[need]
                yield Option("unlock", need, relief, world.bits.near(key), self._catch_breath, lock["id"])

    def _things(self) -> Iterator[Option]:
        walk, felt = self.world.walk, self.felt
        self.world.work.glance_at(len(self.knows.things))
        for uid, (thing, within_reach, appeal, noise) in list(self.knows.things.items()):
            verb, props = walk.verb_for(thing), thing["props"]
            if thing["kind"] == "pip" and walk.board.is_dug and uid in walk.things:
                cell, relief = self.world.bits.bit(*thing["at"]), felt["greed"] * _PIP_SHARE * appeal
                yield Option("mine", "greed", relief, cell, self._catch_breath, uid)
                continue
            if verb is None:
                if not walk.is_unfound_trap(thing):
                    del self.knows.things[uid]
                continue
            effort, alert = 0.0, self.persona.desires.caution * noise
            if verb == "take":
                need, relief = "greed", felt["greed"] * appeal - alert
            elif verb in ("read", "confront"):
                need, relief = "intrigue", _PURSUIT * felt["intrigue"] * (verb == "read" or self._is_wanted(uid))
            elif verb == "use":
                is_telling = any(prop in props for prop in _WORTH_TRYING) or "alert" not in props
                need, relief = "curiosity", felt["curiosity"] * 1.5 * is_telling - alert
            else:
                need, relief, effort = "safety", 20 * self.persona.desires.caution, self.needs.effort
            if relief > 0:
                yield Option(verb, need, relief, within_reach, partial(self._handle, thing), uid, effort)

    def _people(self) -> Iterator[Option]:
        felt, at_hand, in_sight = self.felt, self.world.bits.near(self.here), set(self.knows.in_sight)
        for actor, cells, _, is_awake in self.knows.sightings.values():
            if actor.side == "ally":
                relief = 1.5 * felt["kindness"]
                yield Option("free", "kindness", relief, self.beside(cells), partial(self._free, actor), actor.uid)
            elif is_awake and cells & at_hand:
                yield self._assault("attack", "safety", _SELF_DEFENCE + felt["chaos"], actor)
            elif self._is_wanted(actor.uid):
                relief = _PURSUIT * felt["intrigue"] - self.needs.fear(self.actor, [actor])
                yield self._assault("attack", "intrigue", max(relief, felt["chaos"] - felt["health"]), actor)
            elif (relief := felt["chaos"] - felt["health"] / 2) > _WORTH_A_HUNT or actor in in_sight:
                yield self._assault("attack", "chaos", relief - self.needs.fear(self.actor, [actor]), actor)

    def _is_wanted(self, uid: str) -> bool:
        """Whether `uid` is a plot agent whom one of the hero's clues has named."""
        agent = self.world.walk.intrigue.agents.get(uid)
        return agent is not None and agent["id"] in self._wanted

    def _mending(self) -> Iterator[Option]:
        remedy, actor = self.belongings.remedy, self.actor
        if remedy and 2 * actor.health <= actor.most_health:
            relief = 100 + max(self.felt["health"], self.felt["safety"])
            yield Option("mend", "health", relief, self.here, partial(self._mend, remedy), remedy["uid"])

    def _whereabouts(self, foe: Actor) -> CellSet:
        last = self.knows.sightings.get(foe.uid)
        return last.cells if last else 0

    def _take_up(self, option: Option) -> None:
        super()._take_up(option)
        if option.action == "flee":
            zone = union(map(self._whereabouts, self.foes))
            for _ in range(_FEAR_RADIUS):
                zone = self.world.bits.around(zone)
            self._feared |= zone

    def _step(self, to: Point) -> str:
        """Steps or digs towards `to`, after fighting any foe in the way and disarming any known trap there."""
        world, walk = self.world, self.world.walk
        cell = world.bits.bit(*to)
        for other in self.knows.in_sight:
            if other.side == "hostile" and world.cells_of(other) & cell:
                world.strike(self.actor, other)
                return "attack"
        for trap in walk.things_at(to):
            if walk.verb_for(trap) == "disarm" and walk.is_armed(trap):
                walk.use(trap)
                return "disarm"
        if world.board.has(world.board.diggable, to):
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

    def _handle(self, thing: Thing) -> str:
        verb = self.world.walk.verb_for(thing)
        self.world.walk.use(thing)
        self.finish()
        return verb or "wait"

    def _free(self, prisoner: Actor) -> str:
        prisoner.state, prisoner.due = "awake", 0
        self.followers.append(prisoner)
        self.world.happen("free", uid=prisoner.uid, id=prisoner.id)
        self.finish()
        return "free"

    def _mend(self, remedy: Thing) -> str:
        actor = self.actor
        self.belongings.things.remove(remedy)
        actor.health = min(actor.health + ceil(number_in(remedy["props"], "heals")), actor.most_health)
        self.world.happen("heal", health=actor.health, id=remedy["id"])
        self._equip()
        self.finish()
        return "mend"

    def _leave(self) -> str:
        self.has_left = True
        for follower in self.rescued:
            self.world.happen("rescue", uid=follower.uid, id=follower.id)
        return "leave"

    def _apply_loot_and_traps(self, events: list[Event]) -> None:
        """Adds what was taken to the hero's belongings and deals trap damage, since a `Walk` tracks neither."""
        for event in events:
            if event["what"] == "take":
                self.belongings.things.append(self.world.walk.everything[event["uid"]])
                self._equip()
            elif event["what"] == "trap" and self.actor.is_alive:
                trap = self.world.walk.everything[event["uid"]]
                damage = number_in(trap["props"], "damage", 2 * number_in(trap["props"], "threat", 1))
                if damage > 0:
                    self.world.hurt(self.actor, ceil(damage), trap)

    def _equip(self) -> None:
        self.actor.damage = self._bare_damage + self.belongings.best("damage")
        self.actor.armor = self.belongings.best("armor")
