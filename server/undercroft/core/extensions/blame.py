"""Errors that name the plug-in at fault, or the one that is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from undercroft.core.extensions.foreign_errors import described
from undercroft.core.extensions.registry import Extension, clash_of, installed, plugins
from undercroft.core.problems import ContentError, did_you_mean

PLUGIN_FAILED = "plugin-failed"
MEND_THE_PLUGIN = "Mend the plug-in, or tell its makers."


def culprit(extension: Extension) -> str:
    whose = f" of the plug-in '{extension.plugin.name}'" if extension.plugin else ""
    return f"{extension.SORT} '{extension.name}'{whose}"


@contextmanager
def blaming(extension: Extension | None) -> Iterator[None]:
    """Turn whatever a plug-in's extension raises into a `ContentError`. A built-in one's errors pass through."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if extension is None or extension.plugin is None:
            raise
        message = f"The {culprit(extension)} raised {described(error)}."
        raise ContentError(PLUGIN_FAILED, message) from error


def why_missing(sort: type[Extension], name: str) -> str:
    """Advice for a user who named an extension that is not installed."""
    for plugin in plugins():
        for each in plugin.extensions:
            if (each.SORT, each.name) == (sort.SORT, name):
                return f"The plug-in '{plugin.origin.name}' has one, but {clash_of(each)}. Uninstall one, or rename it."
    if failed := [each for each in plugins() if each.failure]:
        likeliest = next((each for each in failed if each.origin.name == name), failed[0])
        advice = f"The plug-in '{likeliest.origin.name}' may have it, but could not be loaded: {likeliest.failure}."
    else:
        advice = f"Install the plug-in that has the {sort.SORT} '{name}'."
    known = installed(sort)
    if guess := did_you_mean(name, known, " ").strip():
        return f"{guess} If not: {advice[0].lower()}{advice[1:]}"
    return f"{advice} {did_you_mean(name, known)}" if known else advice
