"""Files that hold others of their kind. `nested` gives the ids that each one holds."""

from collections.abc import Mapping


def way_between(nested: Mapping[str, list[str]], start: str, goal: str) -> list[str] | None:
    """The shortest chain of files by which `start` holds `goal`, or None.

    >>> way_between({"a": ["b"], "b": ["c"], "c": []}, "a", "c")
    ['a', 'b', 'c']
    """
    ways, queue = {start: [start]}, [start]
    for name in queue:
        if name == goal:
            return ways[name]
        for inner in nested[name]:
            if inner not in ways:
                ways[inner] = [*ways[name], inner]
                queue.append(inner)
    return None


def too_deep(nested: Mapping[str, list[str]], looped: set[str], most: int) -> list[str]:
    """The ids that start a chain of more than `most` nested files, leaving out the `looped` ones."""
    deep = set(nested) - looped
    for _ in range(most):
        deep = {name for name in deep if not deep.isdisjoint(nested[name])}
    return sorted(deep)
