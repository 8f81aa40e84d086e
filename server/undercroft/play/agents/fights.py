"""How a blow is settled and what an agent expects of a fight: by the built-in rules, or by a plug-in's."""

from collections.abc import Collection
from math import ceil, isfinite
from numbers import Integral, Real
from types import MappingProxyType
from typing import NamedTuple

from undercroft.core.arithmetic import add_up
from undercroft.core.chance import Chance
from undercroft.core.extensions.blame import blaming
from undercroft.core.problems import quoted
from undercroft.engine.finish.combat import Combat, Dice, Fighter
from undercroft.play.agents.actor import Actor

_HIT_PERCENT = 75
_DEADLY = 2
_TRIAL_BLOWS = 48
_HARDEST_BLOW = 10**12


class Fights:
    """The built-in rules."""

    def blow(self, attacker: Actor, target: Actor, chance: Chance) -> int:
        """The health that a blow takes. A miss is 0."""
        if not attacker.damage or not chance.comes_up(_HIT_PERCENT, "hit"):
            return 0
        return max(chance.between(((attacker.damage + 1) // 2, attacker.damage), "damage") - target.armor, 1)

    def danger(self, actor: Actor, foes: Collection[Actor]) -> float:
        """The share of its health that `actor` can expect to lose to `foes`, or 2 if the next round may kill it."""
        at_hand = expected = 0
        for foe in foes:
            blow = max(foe.damage - actor.armor, 1) if foe.damage else 0
            at_hand += blow if max(foe.gap_to(actor)) <= 1 else 0
            expected += blow * ceil(foe.health / max(0.75 * actor.damage - foe.armor, 1))
        return _DEADLY if at_hand >= actor.health else min(0.75 * expected / actor.health, _DEADLY)


class _Blows(NamedTuple):
    mean: float
    hardest: int


class PluginFights(Fights):
    def __init__(self, combat: Combat) -> None:
        self._combat = combat
        self._tried: dict[tuple[Actor, Actor, int, int], _Blows] = {}

    def blow(self, attacker: Actor, target: Actor, chance: Chance) -> int:
        with blaming(self._combat):
            return self._settle(_fighter(attacker), _fighter(target), chance)

    def danger(self, actor: Actor, foes: Collection[Actor]) -> float:
        if self._combat.expect is None:
            return self._danger_by_trial(actor, foes)
        with blaming(self._combat):
            loss = self._combat.expect(_fighter(actor), [_fighter(foe) for foe in foes])
            if not isinstance(loss, Real) or not isfinite(loss) or loss < 0:
                raise ValueError(f"its `expect` must give a number from 0 up, not {quoted(loss)}")
        return min(float(loss) / actor.health, _DEADLY)

    def _danger_by_trial(self, actor: Actor, foes: Collection[Actor]) -> float:
        at_hand, losses = 0, []
        for foe in foes:
            taken, given = self._try(foe, actor), self._try(actor, foe)
            at_hand += taken.hardest if max(foe.gap_to(actor)) <= 1 else 0
            if taken.mean and not given.mean:
                return _DEADLY
            losses.append(taken.mean and taken.mean * ceil(foe.health / given.mean))
        return _DEADLY if at_hand >= actor.health else min(add_up(losses) / actor.health, _DEADLY)

    def _try(self, attacker: Actor, target: Actor) -> _Blows:
        """Settles trial blows between the two at full health, with dice that are the same in every play."""
        key = attacker, target, attacker.gear_version, target.gear_version
        if key not in self._tried:
            pair = [_fighter(each)._replace(health=each.most_health) for each in (attacker, target)]
            trials = Chance.of("trial blows")
            with blaming(self._combat):
                blows = [self._settle(pair[0], pair[1], trials.about(number)) for number in range(_TRIAL_BLOWS)]
            self._tried[key] = _Blows(sum(blows) / _TRIAL_BLOWS, max(blows))
        return self._tried[key]

    def _settle(self, attacker: Fighter, target: Fighter, chance: Chance) -> int:
        damage = self._combat.blow(attacker, target, Dice(chance))
        if not isinstance(damage, Integral) or isinstance(damage, bool) or damage < 0:
            raise ValueError(f"a blow must give a whole number from 0 up, not {quoted(damage)}")
        return min(int(damage), _HARDEST_BLOW)


def _fighter(actor: Actor) -> Fighter:
    props = MappingProxyType(actor.thing["props"] if actor.thing else {})
    gear = tuple(MappingProxyType(item.props) for item in actor.gear)
    return Fighter(actor.id, actor.side, actor.health, actor.most_health, actor.damage, actor.armor, props, gear)
