"""Grows a network from a seed: goals, then schemes, then agents for them. No flag has a say in it."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeVar

from undercroft.core.chance import Chance, key_of
from undercroft.engine.run.network import ActiveScheme, Agent, Network
from undercroft.engine.run.plots.fit import Fit
from undercroft.library.kinds.plots.schema import Goal, Role, Scheme

_DEEPEST_SEATS = 3
"""A villain whose role has no `depth` sits on one of this many last depths."""
Named = TypeVar("Named", Goal, Scheme)


def _drawn(chance: Chance, parts: Sequence[Named], count: tuple[int, int]) -> list[Named]:
    return chance.race((key_of(each.id), each.weight, each) for each in parts)[: chance.between(count, "count")]


def _any_name(chance: Chance, names: Sequence[str]) -> str:
    return chance.winner((key_of(name), 1, name) for name in names)


def _claim(stem: str, joint: str, taken: set[str]) -> str:
    """Make a name that is not yet `taken` from the stem, numbering it if need be, and add it to `taken`."""
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}{joint}{number}"
    taken.add(name)
    return name


class Grower:
    def __init__(self, fit: Fit, key: str, chance: Chance) -> None:
        self._fit, self._spec, self._key, self._chance = fit, fit.spec, key, chance
        self._agents: list[Agent] = []
        self._ids: set[str] = set()
        self._names: set[str] = set()
        self._named: Counter[str] = Counter()
        self._orders: dict[str, list[str]] = {}

    def grow(self) -> Network:
        fit, spec, chance = self._fit, self._spec, self._chance
        role = spec.role(spec.villain)
        is_placed = role.depth or any(fit.floors(role, depth) for depth in fit.villain_depths)
        self._seat(role, None, fit.villain_depths if is_placed else fit.villain_depths[-_DEEPEST_SEATS:])
        served: dict[str, list[Goal]] = {}
        for goal in _drawn(chance.about("goals"), spec.goals, spec.goals_per_run):
            serving = [scheme for scheme in spec.schemes if scheme.id in goal.schemes]
            for scheme in _drawn(chance.about("schemes", goal.id), serving, goal.count):
                served.setdefault(scheme.id, []).append(goal)
        by_id = {scheme.id: scheme for scheme in spec.schemes}
        schemes = [self._start_scheme(by_id[name], goals) for name, goals in served.items()]
        leaders = {scheme.agent.id for scheme in schemes}
        reserves = [each for agent in self._agents[1:] for each in self._reserves(agent, agent.id in leaders)]
        return Network(fit.source, spec, self._key, self._agents, reserves, schemes)

    def _start_scheme(self, scheme: Scheme, goals: Sequence[Goal]) -> ActiveScheme:
        chance, villain = self._chance.about("scheme", scheme.id), self._agents[0]
        role, *helping = map(self._spec.role, scheme.roles)
        agent = self._reused(role, chance) or self._recruit(
            role, self._recruiter(self._room_for(role), self._spec.indirect, chance)
        )
        helpers = []
        for number, helper in enumerate(helping):
            boss = next((each for each in (agent, *agent.superiors()) if each.depth >= self._room_for(helper)), villain)
            known = self._reused(helper, chance.about(number))
            helpers.append(known if known and known is not agent else self._recruit(helper, boss))
        deeper = chance.about("scenes").shuffled((key_of(d), d) for d in self._fit.between(agent.depth, villain.depth))
        depths = [agent.depth, *sorted(deeper[: chance.between(scheme.scenes, "scenes") - 1])]
        return ActiveScheme(self._fresh_id(f"{self._key}-{scheme.id}"), scheme, goals, agent, helpers, depths)

    def _reused(self, role: Role, chance: Chance) -> Agent | None:
        holders = [agent for agent in self._agents if agent.role is role]
        if not holders or not chance.comes_up(self._spec.reuse, "reuse"):
            return None
        return holders[chance.below(len(holders), "holder")]

    def _room_for(self, role: Role) -> float:
        """The shallowest depth for the boss of a role that does not sit on the first depth, which is for rumours."""
        return self._fit.least_boss_depth(role, self._fit.depths[1])

    def _recruiter(self, least: float, percent: float, chance: Chance, pending: Sequence[str] = ()) -> Agent:
        """Pick a boss: the villain, or with `percent` chance a lieutenant, old or new, at depth `least` or deeper."""
        fit, spec, villain = self._fit, self._spec, self._agents[0]
        if not spec.lieutenants or not chance.comes_up(percent, "indirect"):
            return villain
        serving = [each for each in self._agents if each.role.id in spec.lieutenants and each.depth >= least]
        if serving and chance.comes_up(spec.reuse, "same lieutenant"):
            return serving[chance.below(len(serving), "lieutenant")]
        taken = {*pending, *(each.role.id for each in self._agents)}
        free = [name for name in spec.lieutenants if name not in taken]
        free = [name for name in free if fit.least_boss_depth(spec.role(name), least) <= villain.depth]
        if not free:
            return serving[0] if serving else villain
        new = spec.role(_any_name(chance, free))
        boss = self._recruiter(
            fit.least_boss_depth(new, least), spec.chained, chance.about("above"), [*pending, new.id]
        )
        depths = fit.below(boss.depth, new, least)
        return self._seat(new, boss, depths[len(depths) // 3 :])

    def _recruit(self, role: Role, boss: Agent) -> Agent:
        return self._seat(role, boss, self._fit.below(boss.depth, role))

    def _seat(self, role: Role, boss: Agent | None, depths: Sequence[int]) -> Agent:
        """Add an agent. It prefers a depth with one of its floors, then any but the first, then one to itself."""
        agent_id = self._fresh_id(f"{self._key}-{role.id}")
        chance, taken = self._chance.about("seat", agent_id), {agent.depth for agent in self._agents}
        order = chance.shuffled((key_of(depth), depth) for depth in depths)
        depth = min(order, key=lambda d: (not self._fit.floors(role, d), d == self._fit.depths[0], d in taken))
        floors = [(key_of(key), 1, name) for name, key in self._fit.floors(role, depth).items()]
        floor = chance.winner(floors) if floors else None
        self._agents.append(self._agent(agent_id, role, boss, depth)._replace(floor=floor))
        return self._agents[-1]

    def _reserves(self, agent: Agent, runs_schemes: bool) -> list[Agent]:
        """The hunters and successor that an agent's defeat would bring in. They are named now, whatever the flags."""
        assert agent.boss is not None
        reserves, chance = self._hunter_for(agent), self._chance.about("succession", agent.id)
        if runs_schemes and chance.comes_up(self._spec.succession, "any"):
            depths = self._fit.between(agent.depth, agent.boss.depth)
            depth = depths[chance.below(min(len(depths), 3), "depth")]
            successor = self._reserve("successor", agent, agent.role, agent.boss, depth)
            reserves += [successor, *self._hunter_for(successor)]
        return reserves

    def _hunter_for(self, loser: Agent) -> list[Agent]:
        """The hunter that the nearest superior with a depth to spare sends to the depth below the loser, if any."""
        role = self._spec.role(self._spec.hunter) if self._spec.hunter else loser.role
        for boss in loser.superiors():
            if depths := self._fit.between(loser.depth, boss.depth):
                return [self._reserve("hunter", loser, role, boss, depths[0])]
        return []

    def _reserve(
        self, kind: Literal["successor", "hunter"], loser: Agent, role: Role, boss: Agent, depth: int
    ) -> Agent:
        return self._agent(self._fresh_id(f"{loser.id}-{kind}"), role, boss, depth)._replace(kind=kind, after=loser.id)

    def _agent(self, agent_id: str, role: Role, boss: Agent | None, depth: int) -> Agent:
        won_by = _any_name(self._chance.about("motive", agent_id), role.motives) if role.motives else None
        motive = next((each for each in self._spec.motives if each.id == won_by), None)
        return Agent(agent_id, self._name(role), role, motive, boss, depth)

    def _fresh_id(self, stem: str) -> str:
        return _claim(stem, "-", self._ids)

    def _name(self, role: Role) -> str:
        """A new name for an agent: one of its role's own, or else one of the plot's. A repeat is numbered."""
        if self._named[role.id] < len(role.names):
            stem = self._next_of(role.id, role.names)
        else:
            stem = self._next_of("given name", self._spec.names)
            stem += f" {self._next_of('last name', self._spec.surnames)}" if self._spec.surnames else ""
        return _claim(stem, " ", self._names)

    def _next_of(self, pool: str, names: Sequence[str]) -> str:
        if pool not in self._orders:
            self._orders[pool] = self._chance.about("names", pool).shuffled((key_of(name), name) for name in names)
        self._named[pool] += 1
        return self._orders[pool][(self._named[pool] - 1) % len(names)]
