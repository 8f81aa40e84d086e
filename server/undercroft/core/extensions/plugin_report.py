"""The installed plug-ins, for people to read."""

from typing import Any

from undercroft.core.extensions.registry import clash_of, plugins


def plugin_summaries() -> list[dict[str, Any]]:
    """A summary of each plug-in: what it `adds`, and the `faults` that keep all or part of it from being used."""
    summaries = []
    for origin, extensions, failure in plugins():
        faults = [f"It could not be loaded: {failure}."] if failure else []
        faults += [
            f"Its {each.SORT} '{each.name}' is left out: {why}." for each in extensions if (why := clash_of(each))
        ]
        adds = [{"sort": each.SORT, "name": each.name} for each in extensions if not clash_of(each)]
        summaries.append({**origin._asdict(), "adds": adds, "faults": faults})
    return summaries
