"""Runs surveys, searches and impact reports on the test library."""

from tests.support.libraries import encounter, hook, recipe
from undercroft.survey.scope import Scope
from undercroft.survey.tally import Survey
from undercroft.survey.work.workers import ThisProcess

VARIED = {
    **recipe(usage=[30, 70], mix={"reward": 1, "danger": 1}, events_per_run=[1, 1]),
    "quadrants/second": hook({(12, 2): ","}),
    "quadrants/third": hook({(13, 2): ","}),
    "quadrants/fourth": hook({(14, 2): ","}),
    "quadrants/fifth": hook({(15, 2): ","}, weight=3),
    "encounters/post": encounter("g.g\n...", category="danger", max_per_map=0),
    "encounters/hoard": encounter("***\n...", weight=4, depth=[2, 5]),
    "events/spill": {"changes": [{"op": "add", "thing": "gem", "count": 2}]},
}


def finish(study, workers=None):
    for _ in study.run(workers or ThisProcess()):
        pass
    return study.result()


def survey_of(library, seeds, depth=None, **extra):
    snapshot = library._snapshot
    return Survey(snapshot, Scope.of(snapshot, "keep", range(1, seeds + 1), depth), **extra)


def surveyed(library, seeds, depth=None, **extra):
    return finish(survey_of(library, seeds, depth, **extra))
