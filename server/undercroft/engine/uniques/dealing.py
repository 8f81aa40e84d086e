"""Shares each unique thing's copies out among the bids for it. Flags and visits never move one."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice

from undercroft.core.chance import Chance, key_of
from undercroft.core.load import OverfullError
from undercroft.engine.run.run_map import Copy, LevelId, RunMap
from undercroft.engine.uniques.bids import Bid, Rank, bids_in

MAX_BIDS = 100_000
"""Every level needs the whole deal, and there is a bid for each unique thing on each level that could give it."""
Redeal = Callable[[frozenset[str]], RunMap]
"""Gives the first visit of the same seed's run, with other flags."""


def deal_uniques(run: RunMap, redeal: Redeal) -> RunMap:
    caps = run.lead.palette.manifest.uniques
    if not caps:
        return run
    plain = redeal(frozenset()) if run.flags or run.visit else run
    copies = {
        thing: _dealt(bids, caps[thing], run.chance.about("unique", thing))
        for thing, bids in bids_by_thing(plain, redeal).items()
    }
    return run._replace(uniques=copies)


def bids_by_thing(run: RunMap, redeal: Redeal) -> dict[str, list[Bid]]:
    """The bids for each thing, by rank. One that a level's other bids already satisfy asks for that much less."""
    made = list(islice(bids_in(run, redeal), MAX_BIDS + 1))
    if len(made) > MAX_BIDS:
        excess = f"A run may have {MAX_BIDS:,} places where a unique thing could come, and this one has more."
        raise OverfullError(excess, "Give fewer things a `max_per_run`, or give their entries in tables a `depth`.")
    found: dict[str, list[Bid]] = {}
    for bid in sorted(made, key=lambda each: (each.thing, each.rank)):
        found.setdefault(bid.thing, []).append(bid)
    return {thing: list(_without_overlap(bids)) for thing, bids in found.items()}


def _without_overlap(bids: Iterable[Bid]) -> Iterator[Bid]:
    """An agent is the same copy as one that its level has anyway, and an `at_least` counts those that are there."""
    asked: Counter[LevelId] = Counter()
    agents: Counter[LevelId] = Counter()
    for bid in bids:
        level, count = bid.level.id, bid.copies
        if bid.rank in (Rank.VILLAIN, Rank.AGENT):
            agents[level] += count
        elif bid.fills_up:
            count = max(count - asked[level], 0)
        elif bid.holder:
            shared = min(agents[level], count)
            agents[level], count = agents[level] - shared, count - shared
        asked[level] += count if bid.holder else 0
        if count:
            yield bid if count == bid.copies else bid._replace(copies=count)


def _dealt(bids: Sequence[Bid], cap: int, chance: Chance) -> list[Copy]:
    """Each rank takes what those before it leave. Within one, the levels take turns in the order of a race."""
    copies: list[Copy] = []
    for _, group in groupby(bids, key=lambda each: each.rank):
        rivals = list(group)
        if rivals[0].holder is None:
            rivals = list({each.level.id: each for each in rivals}.values())
        order = chance.shuffled((key_of(each.level.id), each) for each in rivals)
        # A branch that flags can call off would take the copy with it.
        order.sort(key=lambda each: each.level.depends_on_flags)
        turns = (each for turn in range(cap) for each in order if each.copies > turn)
        winners = list(islice(turns, cap - len(copies)))
        boost = max(len(order) / len(winners), 1) if winners and rivals[0].holder is None else 1
        copies += [Copy(each.level.id, each.holder, boost) for each in winners]
    return copies
