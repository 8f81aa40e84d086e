"""Matches requirements to encounters and rooms together, so that one never takes what another needs."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from undercroft.library.kinds.encounters import Encounter

Slot = TypeVar("Slot", bound=Hashable)
Choices = Mapping[Encounter, Sequence[Slot]]
"""What would meet one requirement: encounters in order of preference, each with its rooms in order."""


def crowded(wishes: Sequence[Sequence[Slot]]) -> list[int]:
    """The indices of some wish lists that have fewer slots between them than lists. Empty if each can get a slot.

    >>> crowded(["ab", "a", "c"]), crowded(["a", "c", "a"])
    ([], [0, 2])
    """
    holders: dict[Slot, int] = {}
    for wisher in range(len(wishes)):
        asked: set[int] = set()
        if not _assign(wishes, holders, wisher, asked):
            return sorted(asked)
    return []


def _assign(wishes: Sequence[Sequence[Slot]], holders: dict[Slot, int], wisher: int, asked: set[int]) -> bool:
    asked.add(wisher)
    for slot in wishes[wisher]:
        holder = holders.get(slot)
        if holder is None or (holder not in asked and _assign(wishes, holders, holder, asked)):
            holders[slot] = wisher
            return True
    return False


def rooms_of(choices: Choices[Slot]) -> list[Slot]:
    return list(dict.fromkeys(chain.from_iterable(choices.values())))


def cap_slots(needs: Sequence[Choices[Slot]], left: Callable[[Encounter], int]) -> list[list[Hashable]]:
    """For each need, the caps that it could use up: a group, or one of an encounter's allowed copies."""
    return [
        [
            encounter.spec.group or (encounter.key, copy)
            for encounter in choices
            for copy in range(min(left(encounter), len(needs)))
        ]
        for choices in needs
    ]


def match(needs: Sequence[Choices[Slot]], left: Callable[[Encounter], int]) -> list[tuple[Encounter, Slot]] | None:
    """The most preferred way to meet every need, or None if there is none.

    The search is complete and has no budget. So a candidate that is not in the answer
    had no effect on it, which is what keeps an edit from changing other levels.
    """
    possible = [{encounter: rooms for encounter, rooms in choices.items() if rooms} for choices in needs]
    chosen = _settle(possible, 0, left, set())
    if chosen is None:
        return None
    wishes = [rooms_of(choices) for choices in chosen]
    for index, rooms in enumerate(wishes):
        wishes[index] = next([r] for r in rooms if not crowded([*wishes[:index], [r], *wishes[index + 1 :]]))
    return [(next(iter(choices)), rooms[0]) for choices, rooms in zip(chosen, wishes, strict=True)]


def _settle(
    needs: Sequence[Choices[Slot]], index: int, left: Callable[[Encounter], int], dead_ends: set[Hashable]
) -> Sequence[Choices[Slot]] | None:
    """Narrows the needs from `index` on to one encounter each."""
    if crowded([rooms_of(choices) for choices in needs]) or crowded(cap_slots(needs, left)):
        return None
    if index == len(needs):
        return needs
    for encounter, rooms in needs[index].items():
        narrowed = [*needs[:index], {encounter: rooms}, *needs[index + 1 :]]
        settled = Counter((e, frozenset(r)) for choices in narrowed[: index + 1] for e, r in choices.items())
        if (state := frozenset(settled.items())) not in dead_ends:
            if found := _settle(narrowed, index + 1, left, dead_ends):
                return found
            dead_ends.add(state)
    return None
