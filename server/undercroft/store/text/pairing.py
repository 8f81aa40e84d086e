"""Works out which item of a list is a version of which earlier one, after items were added, edited or moved."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

_MOST_COMPARISONS = 250_000


def pairing(old: list[Any], new: list[Any]) -> list[int | None]:
    """Gives, for each new item, the place of the old one that it is a version of, if any.

    >>> pairing([{"op": "a", "n": 1}, {"op": "b", "n": 2}], [{"op": "b", "n": 2}, {"op": "a", "n": 5}, {"op": "c"}])
    [1, 0, None]
    """
    paired: list[int | None] = [None] * len(new)
    for place, (before, after) in enumerate(zip(old, new, strict=False)):
        if repr(before) == repr(after):
            paired[place] = place
    for name_of in (repr, _id_of):
        _pair_by_name(old, new, paired, name_of)
    _pair_by_likeness(old, new, paired)
    _pair_by_place(old, paired)
    return paired


def _id_of(item: Any) -> str | None:
    return repr(item["id"]) if isinstance(item, dict) and "id" in item else None


def _unpaired(old: list[Any], paired: list[int | None]) -> list[int]:
    return sorted(set(range(len(old))).difference(paired))


def _pair_by_name(old: list[Any], new: list[Any], paired: list[int | None], name_of: Callable[[Any], Any]) -> None:
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for origin in _unpaired(old, paired):
        if name := name_of(old[origin]):
            waiting[name].append(origin)
    for place, item in enumerate(new):
        if paired[place] is None and (origins := waiting.get(name_of(item))):
            paired[place] = origins.popleft()


def _pair_by_likeness(old: list[Any], new: list[Any], paired: list[int | None]) -> None:
    origins, places = _unpaired(old, paired), [place for place, origin in enumerate(paired) if origin is None]
    if len(origins) * len(places) > _MOST_COMPARISONS:
        return
    old_parts, new_parts = {n: _parts(old[n]) for n in origins}, {n: _parts(new[n]) for n in places}
    ranked = [(-len(old_parts[o] & new_parts[p]), abs(o - p), o, p) for o in origins for p in places]
    taken = set()
    for shared, _, origin, place in sorted(ranked):
        if shared and origin not in taken and paired[place] is None:
            paired[place] = origin
            taken.add(origin)


def _pair_by_place(old: list[Any], paired: list[int | None]) -> None:
    """An item that shares nothing with any other is the one that stood after its neighbour, if that one is gone."""
    free, previous = set(_unpaired(old, paired)), -1
    for place, origin in enumerate(paired):
        if origin is None and previous + 1 in free:
            origin = paired[place] = previous + 1
            free.remove(origin)
        previous = previous if origin is None else origin


def _parts(value: Any, path: str = "") -> set[str]:
    """Gives each plain value within this one, with its path. A nested table's keys count by themselves too."""
    if isinstance(value, dict):
        keys = {f"{path}.{key}" for key in value} if path else set()
        return keys.union(*(_parts(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return set().union(*(_parts(item, f"{path}.{index}") for index, item in enumerate(value)))
    return {f"{path}={value!r}"}
