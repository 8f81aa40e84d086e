"""The agent who plays the level: what it wants, what it could do for that, and when it thinks again."""

from collections.abc import Collection, Iterator
from functools import partial

from undercroft.core.arithmetic import add_up
from undercroft.core.space.bitgrid import CellSet, union
from undercroft.core.space.geometry import Point
from undercroft.library.kinds.personas import PersonaFile
from undercroft.play.agents.adventurer import Adventurer
from undercroft.play.agents.agent import UPKEEP
from undercroft.play.agents.belongings import Belongings, money_in, price_of
from undercroft.play.agents.detours import tempting_stairs
from undercroft.play.agents.mind import Option
from undercroft.play.agents.world import World
from undercroft.play.rules.board import Json, point
from undercroft.play.rules.paths import Spread
from undercroft.play.rules.things import is_key_of_branch

_LONGEST_THOUGHTLESS, _LONGEST_THOUGHTLESS_WALK = 20, 60
_SHORTEST_EXPLORING = 5
_EXPLORES_ON_WITHIN = 25
_PATIENCE = 600
"""The number of turns in which the need for progress doubles."""
_SELF_DEFENCE = 75
_FEAR_RADIUS, _FEARED_SHARE = 5, 0.25
_ESCAPE_SHARE = 0.5
"""The share of the hero's need for safety that leaving the level relieves."""
_PURSUIT = 2
"""Going after a clue or a suspect in sight relieves this many times as much as searching for one."""
_WORTH_A_HUNT = 20
_PIP_SHARE = 0.5
"""A pip has this share of an item's appeal, since it must be dug out."""
_RESOLVE = 50
"""The least need that going for the goal relieves. A hero gives its goal up only if leaving relieves as much."""
_GIVES_UP_ON = 3000
"""The turn from which a hero that has not met its goal may leave without it."""
_LEAVING = ("leave", "escort")
_WORTH_TRYING = ("reveals", "dissolves")


class Hero(Adventurer):
    def __init__(
        self,
        world: World,
        persona: PersonaFile,
        belongings: Belongings,
        barred: Collection[str] = (),
        *,
        is_watched: bool = False,
    ) -> None:
        """The hero takes none of the `barred` branches."""
        super().__init__(world, persona, belongings, is_watched=is_watched)
        self._barred = barred
        self._has_given_up = False
        self._feared: CellSet = 0
        self._aimed_on = 0
        self._lookout: tuple[Point | None, CellSet] = None, 0
        """The cell to which it is exploring, and the cells on and beside that."""
        self._wanted: set[str] = set()
        """The ids of the plot agents whom the hero's clues place on this depth."""

    @property
    def _is_on_quest(self) -> bool:
        """Whether the run's goal is on this level, and the hero still means to meet it."""
        return bool(self.world.goal) and not self._has_given_up and self.world.turn < _GIVES_UP_ON

    @property
    def _drive(self) -> float:
        """The need that going for the goal relieves."""
        return max(_PURSUIT * self.felt["progress"], _RESOLVE)

    @property
    def repertoire(self) -> set[str]:
        return {*UPKEEP, "explore", "search", "take", "use", "disarm", "free", "escort", "leave", "attack", "flee"}

    def act(self) -> bool:
        """Plays one turn. Returns False if the hero has nothing left to do."""
        world, walk = self.world, self.world.walk
        world.work.add(1)
        if self.knows.look():
            self.stir()
        if self._way and not world.board.has(self.knows.open, self._way[-1]) and not self._is_digging:
            self._way = []
            self.stir()
        self.foes = self._near_foes()
        if self._has_fight_changed() or self._is_due_to_think():
            self.think()
        if not self.mind.current:
            return False
        goal, action = self.goal, self.pursue()
        if walk.turn < world.turn:
            walk.wait()
        self.actor.at = walk.at
        if walk.events:
            self._apply_loot_and_traps(walk.events.copy())
        if events := world.record(self.actor, action, goal):
            self.knows.hear(events)
            self.stir()
        return True

    def _is_due_to_think(self) -> bool:
        current, since = self.mind.current, self.world.turn - self._thought_on
        longest = _LONGEST_THOUGHTLESS_WALK if self._way and not self.influences else _LONGEST_THOUGHTLESS
        is_overdue = since >= longest and not self._is_digging
        if not current or self._is_stirred or is_overdue or current.action == "attack":
            return True
        if current.action != "explore" or self._is_digging:
            return False
        return self._has_seen_past_goal() and not self._explore_on(current)

    def _has_seen_past_goal(self) -> bool:
        """Whether the cell to which it is exploring has nothing more to show."""
        if not self._way:
            return True
        if self.world.turn - max(self._thought_on, self._aimed_on) < _SHORTEST_EXPLORING:
            return False
        bits, end = self.world.bits, self._way[0]
        if self._lookout[0] != end:
            self._lookout = end, bits.near(bits.bit(*end))
        return self._lookout[1] & self.knows.cells == self._lookout[1]

    def _explore_on(self, exploring: Option) -> bool:
        """Heads for the next wide stretch of the unknown without a thought, if one is near. Returns whether it did."""
        if exploring.target or self._feared or self.knows.solid or self.influences:
            return False
        goal = self._beside_the_wide_unknown()
        way = Spread(self.world.board, self.here, self.knows.open).way_to(goal, _EXPLORES_ON_WITHIN)
        if way:
            exploring.goal, self._way, self._aimed_on = goal, way, self.world.turn
        return bool(way)

    def _beside_the_wide_unknown(self) -> CellSet:
        """The cells beside an unknown area that is at least three cells across."""
        bits = self.world.bits
        return bits.near(bits.around(bits.everything ^ bits.around(self.knows.cells)))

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
        reach = self.knows.reach
        if self.world.walk.intrigue.learnt and not self.world.walk.level["branch"]:
            self._wanted = self.journal.leads_to(self.world.walk.level["depth"])
        self.knows.track_quarries()
        errands = [*self._ways_on(reach), *self._keys(), *self._things(reach), *self._people()]
        for option in errands:
            option.goal &= reach
            if not (feared := option.goal & self._feared):
                continue
            if feared != option.goal:
                option.goal ^= feared
            elif not (option.action == "attack" and option.goal & self.here):
                option.relief *= _FEARED_SHARE
        errands = [option for option in errands if option.goal]
        if self._is_on_quest:
            errands = self._without_early_leaving(errands)
        yield from errands
        if errands or self.influences:
            yield from self._flight()
            yield from self._upkeep(self.here)
            yield from self._mending()

    def _without_early_leaving(self, errands: list[Option]) -> list[Option]:
        """While anything is left to try for the goal, only fear or an order makes the hero leave."""
        others = [option for option in errands if option.action not in _LEAVING]
        if all(option.need in ("chaos", "safety") and option.target not in self.world.goal for option in others):
            return errands
        escape = _ESCAPE_SHARE * self.felt["safety"]
        if escape < _RESOLVE and not self.influences:
            return others
        leaving = [option for option in errands if option.action in _LEAVING]
        for option in leaving:
            option.need, option.relief = ("safety", escape) if escape >= _RESOLVE else ("progress", -_RESOLVE)
        return others + leaving

    def _ways_on(self, reach: CellSet) -> Iterator[Option]:
        """Offers exploring, leaving and searching. Exploring counts as progress until a way on is known."""
        bits, knows, felt = self.world.bits, self.knows, self.felt
        ways_out = knows.ways_out & reach
        wide = self._beside_the_wide_unknown() & reach
        nooks = bits.near(bits.everything ^ knows.cells) & (reach ^ wide)
        needs = [
            "curiosity",
            *(["progress"] if self._is_on_quest or not ways_out else []),
            *(["intrigue"] if self._wanted else []),
        ]
        need = max(needs, key=felt.__getitem__)
        yield Option("explore", need, felt[need], wide, self._catch_breath)
        yield Option("explore", need, felt[need] / 2, nooks, self._catch_breath, "a nook")
        if not ways_out and (self.world.goal or not wide) and not self.world.walk.level["exits"]:
            ways_out = bits.bit(*self.world.walk.level["start"])
        escape = _ESCAPE_SHARE * felt["safety"]
        need = "safety" if escape > felt["progress"] else "progress"
        # It takes a branch only once it knows the way on, since it may have to come back from a dead end.
        if ways_out and (
            side := tempting_stairs(self.world, self.persona.desires, self.belongings, self._barred) & reach
        ):
            ways_out = side | ways_out if need == "safety" else side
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
            if not sighting and not (key & knows.cells and self._can_have_key(lock)):
                continue
            bars_exit = any(
                cell in world.walk.level["exits"] and world.board.has(knows.cells, cell) for cell in lock["cells"]
            )
            need = max(
                ("curiosity", "greed", *(["progress"] if bars_exit or self._is_on_quest else [])), key=felt.__getitem__
            )
            if sighting:
                yield self._assault("attack", need, felt[need], sighting.actor)
            else:
                # A key holder who is away will come back to its post, so waiting there is worth something.
                relief = felt[need] * _FEARED_SHARE if holder else felt[need]
                yield Option("unlock", need, relief, world.bits.near(key), self._catch_breath, lock["id"])

    def _can_have_key(self, lock: Json) -> bool:
        key = self.world.walk.key_of(lock)
        return key is None or self.world.walk.verb_for(key) != "take" or self.belongings.can_afford(key)

    def _needed_wares(self, reach: CellSet) -> dict[str, float]:
        """The prices, by uid, of the known things that it must buy: the goal, and keys while it knows no way on."""
        world = self.world
        if not self.knows.has_seen_wares:
            return {}
        is_held_up = self._is_on_quest or not self.knows.ways_out & reach
        needed = [*world.goal.values(), *(map(world.walk.key_of, world.board.locks) if is_held_up else ())]
        known = (each for each in needed if each and each["uid"] in self.knows.things)
        return {each["uid"]: price_of(each) for each in known if price_of(each) and world.walk.verb_for(each) == "take"}

    def _things(self, reach: CellSet) -> Iterator[Option]:
        """Offers dealing with each known thing. It buys nothing with money that it needs for a key or the goal."""
        walk, felt, needed = self.world.walk, self.felt, self._needed_wares(reach)
        spare = self.belongings.money - add_up(needed.values())
        self.world.work.glance_at(len(self.knows.things))
        for uid, (thing, within_reach, appeal, noise) in list(self.knows.things.items()):
            if walk.is_unfound_trap(thing):
                continue
            verb, props = walk.verb_for(thing), thing["props"]
            is_for_sale = "price" in props and price_of(thing) and (verb == "take" or thing["kind"] == "pip")
            if is_for_sale and price_of(thing) > (self.belongings.money if uid in needed else spare):
                continue
            if uid in self.world.goal or (spare < 0 and verb == "take" and money_in(thing)):
                deed = partial(self.handle if verb else self._reach, thing)
                yield Option(verb or "reach", "progress", self._drive, within_reach, deed, uid)
                continue
            if thing["kind"] == "pip" and walk.board.is_dug and uid in walk.things:
                cell, relief = self.world.bits.bit(*thing["at"]), felt["greed"] * _PIP_SHARE * appeal
                yield Option("mine", "greed", relief, cell, self._catch_breath, uid)
                continue
            if verb is None:
                del self.knows.things[uid]
                continue
            effort, alert = 0.0, self.persona.desires.caution * noise
            if verb == "take" and is_key_of_branch(thing):
                need = max(("curiosity", "greed"), key=felt.__getitem__)
                relief = _PURSUIT * felt[need] - alert
            elif verb == "take":
                need, relief = "greed", felt["greed"] * appeal - alert
            elif verb in ("read", "confront"):
                need, relief = "intrigue", _PURSUIT * felt["intrigue"] * (verb == "read" or self._is_wanted(uid))
            elif verb == "use":
                is_telling = any(prop in props for prop in _WORTH_TRYING) or "alert" not in props
                need, relief = "curiosity", felt["curiosity"] * 1.5 * is_telling - alert
            else:
                need, relief, effort = "safety", 20 * self.persona.desires.caution, self.needs.effort
            if relief > 0:
                yield Option(verb, need, relief, within_reach, partial(self.handle, thing), uid, effort)

    def _people(self) -> Iterator[Option]:
        felt, at_hand, in_sight = self.felt, self.world.bits.near(self.here), set(self.knows.in_sight)
        for actor, cells, _, is_awake in self.knows.sightings.values():
            if actor.side == "ally":
                relief = 1.5 * felt["kindness"]
                yield Option("free", "kindness", relief, self.beside(cells), partial(self._free, actor), actor.uid)
            elif is_awake and cells & at_hand:
                yield self._assault("attack", "safety", _SELF_DEFENCE + felt["chaos"], actor)
            elif actor.uid in self.world.goal and self._is_on_quest:
                yield self._assault("attack", "progress", self._drive + felt["chaos"] - felt["health"] / 2, actor)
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
        if self.belongings.remedies and 2 * self.actor.health <= self.actor.most_health:
            remedy = self.belongings.remedies[0]
            relief = 100 + max(self.felt["health"], self.felt["safety"])
            yield Option("mend", "health", relief, self.here, partial(self._mend, remedy), remedy.uid)

    def _take_up(self, option: Option) -> None:
        super()._take_up(option)
        if option.action in _LEAVING and option.need == "safety":
            self._has_given_up = True
        if option.action == "flee":
            zone = union(map(self._whereabouts, self.foes))
            for _ in range(_FEAR_RADIUS):
                zone = self.world.bits.around(zone)
            self._feared |= zone
