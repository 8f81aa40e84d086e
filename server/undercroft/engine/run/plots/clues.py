"""Lays a network's clues.

Each agent but the villain has two true ones on its own depth, which lead deeper, and two true rumours lead to agents.
So with any one lost there is still a way down to the villain. No defeat takes one of those away.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from undercroft.core.chance import Chance, key_of
from undercroft.engine.run.network import ActiveScheme, Agent, Clue, ClueKind, Network
from undercroft.engine.run.plots.fit import Fit
from undercroft.library.kinds.plots.schema import FIELD

_ABBREVIATION = re.compile(r"(\.[a-z]|\b(cf|viz|vs|approx|Dr|Mr|Mrs|Ms|Prof|St))\. $")
_FIRST_LETTER = re.compile(r"^['\"“]?[a-z]")
_BEFORE_SENTENCE = re.compile(r"(?<!\.)[.!?] ['\"“]?$")


def filled(template: str, fields: dict[str, object]) -> str:
    """Fills in the fields. The text starts with a capital, and so does a field that opens a sentence.

    >>> filled("{role} fled. {name}, i.e. {role}, is gone.", {"role": "the cook", "name": "Dr. von Salz"})
    'The cook fled. Dr. von Salz, i.e. the cook, is gone.'
    """

    def value_of(field: re.Match[str]) -> str:
        value, before = str(fields[field[1]]), template[: field.start()]
        opens_sentence = _BEFORE_SENTENCE.search(before) and not _ABBREVIATION.search(before)
        return value[:1].upper() + value[1:] if opens_sentence else value

    return _FIRST_LETTER.sub(lambda start: start[0].upper(), FIELD.sub(value_of, template))


class ClueLayer:
    def __init__(self, fit: Fit, grown: Network, chance: Chance) -> None:
        """Lay the clues that no defeat takes away. `grown` is the network before any defeat."""
        self._fit, self._grown, self._chance, self._texts = fit, grown, chance, grown.spec.texts
        self._uses: Counter[str] = Counter()
        self._lasting: list[Clue] = []
        self._lay_lasting()

    def clues_of(self, network: Network) -> list[Clue]:
        """All the clues of the network after some defeats, in order of depth."""
        clues = list(self._lasting)
        for scheme in network.schemes:
            later = scheme.depths if scheme.agent.kind == "successor" else scheme.depths[1:]
            clues += [self._scene(scheme, depth) for depth in later]
        for agent in (agent for agent in network.agents if agent.after):
            clues.append(self._carried(agent, agent.depth))
            heirs = [each for each in network.agents if each.kind == "successor" and each.after == agent.after]
            if agent.kind == "hunter" and heirs:
                clues.append(self._note(agent, heirs[0], agent.depth))
        return sorted(clues, key=lambda clue: clue.depth)

    def _lay_lasting(self) -> None:
        grown, clues = self._grown, self._lasting
        agents = sorted(grown.agents[1:], key=lambda agent: agent.depth)
        for agent in agents:
            clues.append(self._carried(agent, self._turn(f"letter {agent.motive and agent.motive.id}")))
            scenes = [self._scene(scheme, agent.depth) for scheme in grown.schemes if scheme.agent is agent]
            clues += scenes or [self._note(agent, self._next_after(agent, agents), self._turn("note"))]
        for agent in (agents * 2)[:2]:
            clues.append(self._rumour(agent))
        for agent in (agent for agent in agents if not any(clue.reveals is agent for clue in clues)):
            above = [each for each in agents if each.depth < agent.depth]
            clues.append(self._note(above[-1], agent, self._turn("note")) if above else self._rumour(agent))
        clues += self._lies(agents)
        clues.append(self._informant(agents[-1]))

    def _turn(self, texts: str) -> int:
        """Counts the uses of a list of texts, so that a run repeats none before it must."""
        self._uses[texts] += 1
        return self._uses[texts]

    def _next_after(self, agent: Agent, agents: Sequence[Agent]) -> Agent:
        """The first agent who sits deeper than this one and is not its boss, or else its boss."""
        assert agent.boss is not None
        return next((each for each in agents if each.depth > agent.depth and each is not agent.boss), agent.boss)

    def _carried(self, agent: Agent, turn: int) -> Clue:
        assert agent.boss and agent.motive
        if agent.kind == "hunter":
            return self._clue(
                f"{agent.id}.warrant", "warrant", agent, agent.boss, agent.depth, self._texts.warrants, turn
            )
        return self._clue(f"{agent.id}.letter", "letter", agent, agent.boss, agent.depth, agent.motive.letters, turn)

    def _note(self, holder: Agent, about: Agent, turn: int) -> Clue:
        clue_id = f"{holder.id}.note-on-{about.id.removeprefix(f'{self._grown.key}-')}"
        return self._clue(clue_id, "note", holder, about, holder.depth, self._texts.notes, turn)

    def _scene(self, scheme: ActiveScheme, depth: int) -> Clue:
        """The clue at a scheme's scene. It names the nearest superior of the scheme's agent who sits deeper."""
        named = next(each for each in scheme.agent.superiors() if each.depth > depth)
        turn = sum(each < depth for each in scheme.depths) + (scheme.agent.kind == "successor")
        clue = self._clue(
            f"{scheme.id}.scene-{depth}", "scene", scheme.agent, named, depth, scheme.spec.traces, turn, scheme
        )
        return clue._replace(scheme=scheme.id)

    def _rumour(self, about: Agent) -> Clue:
        turn, first = self._turn("rumour"), self._fit.depths[0]
        return self._clue(f"{self._grown.key}.rumour-{turn}", "rumour", None, about, first, self._texts.rumours, turn)

    def _lies(self, agents: Sequence[Agent]) -> Iterator[Clue]:
        """The false rumours, each with a denial. A lie puts an agent on the wrong depth; the agent above denies it."""
        first, villain = self._fit.depths[0], self._grown.agents[0]
        rumoured = [clue.reveals for clue in self._lasting if clue.kind == "rumour"]
        deeper = ((key_of(each.id), each) for each in (*agents, villain) if each.depth > agents[0].depth)
        subjects = sorted(
            self._chance.about("lies").shuffled(deeper), key=lambda each: (each is villain, each in rumoured)
        )
        for turn, subject in enumerate(subjects[: self._grown.spec.false_rumours]):
            wrong = [depth for depth in self._fit.depths[1:] if depth != subject.depth and depth <= villain.depth]
            told = self._chance.about("lie", subject.id).winner((key_of(depth), 1, depth) for depth in wrong)
            lie_id = f"{self._grown.key}.rumour-{self._turn('rumour')}"
            lie = self._clue(lie_id, "rumour", None, subject, first, self._texts.lies, turn, depth=told)
            yield lie._replace(told=told)
            holder = [each for each in agents if each.depth < subject.depth][-1]
            denial = self._clue(
                f"{lie_id}.denial", "denial", holder, subject, holder.depth, self._texts.denials, turn, rumoured=told
            )
            yield denial._replace(contradicts=lie_id)

    def _informant(self, deepest: Agent) -> Clue:
        """The clue for a player who has lost the thread. It names `deepest`, and lies one depth above it."""
        depths = self._fit.depths
        depth = depths[max(depths.index(deepest.depth) - 1, 0)]
        return self._clue(f"{self._grown.key}.informant", "informant", None, deepest, depth, self._texts.informants, 0)

    def _clue(
        self,
        clue_id: str,
        kind: ClueKind,
        holder: Agent | None,
        about: Agent,
        lies_on: int,
        texts: Sequence[str],
        turn: int,
        scheme: ActiveScheme | None = None,
        **more: object,
    ) -> Clue:
        scheme = scheme or self._scheme_of(about)
        fields: dict[str, object] = {
            "name": about.name,
            "role": about.role.title,
            "depth": about.depth,
            "place": about.role.place,
            "motive": about.motive.text if about.motive else "answers to nobody",
            "scheme": scheme.spec.text,
            "goal": scheme.goals[0].text,
            "holder": holder.name if holder else "",
        }
        template = texts[(self._chance.below(len(texts), texts[0]) + turn) % len(texts)]
        return Clue(clue_id, kind, holder, about, lies_on, filled(template, fields | more), about.depth)

    def _scheme_of(self, agent: Agent) -> ActiveScheme:
        """The scheme that clues mention for an agent: one that it runs, or else helps with, or else is behind."""
        schemes, own = self._grown.schemes, (agent.id, agent.after)
        running = (each for each in schemes if each.agent.id in own)
        helping = (each for each in schemes if any(helper.id in own for helper in each.helpers))
        behind = (each for each in schemes if any(boss.id in own for boss in each.agent.superiors()))
        return next(running, None) or next(helping, None) or next(behind, schemes[0])
